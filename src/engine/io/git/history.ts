import { runGit, runGitAside } from "./run.js";

export interface Commit {
  readonly hash: string;
  /** From the folder that was asked about, and by the names that they have after the latest of the commits. */
  readonly files: readonly string[];
  /** The files that it moved are not among those. */
  readonly moved: readonly string[];
  /** The names that those had before it. */
  readonly movedFrom: readonly string[];
}

/** A commit that changes more files than this says less of each. */
const COMMIT_WEIGHT = 6;

/** How much a commit says of each of its files, from 0 to 1. */
export const weightOfCommit = ({ files }: Commit): number => Math.sqrt(Math.min(1, COMMIT_WEIGHT / files.length));

/** One run's settings. */
type Run = { readonly root: string };

const readAhead = new WeakMap<Run, { count: number; commits: Commit[] }>();

/** The latest commits that changed anything in the project, the newest first. With no git or no commit, there are none. */
export function latestCommits(run: Run, count: number): Commit[] {
  const known = readAhead.get(run);
  if (known && known.count >= count) return known.commits.slice(0, count);
  return commitsIn(runGit(run.root, logOf(latest(count))).output ?? exactly(run.root, latest(count)));
}

/** Sets git to read them now. The function that it gives waits for that, so that `latestCommits` need not ask in that run. */
export function commitsAhead({ root }: Run, count: number): (run: Run) => Promise<void> {
  const reading = commitsAside(root, latest(count));
  return async (run) => void readAhead.set(run, { count, commits: await reading });
}

const latest = (count: number) => [`--max-count=${count}`, "HEAD"];
const HOW = ["--no-merges", "--no-color", "--name-status", "--relative", "-z", "-l200", "--format=%x01%H %P"];
const logOf = (which: readonly string[], likeness = "-M70%") => ["log", ...HOW, likeness, ...which, "--"];

/** To find a file that was moved and edited, git reads it, which it cannot do in a partial clone. */
const exactly = (folder: string, which: readonly string[], input?: string) =>
  runGit(folder, logOf(which, "-M100%"), input).output;

const commitsAside = async (folder: string, which: readonly string[], input?: string) =>
  commitsIn((await runGitAside(folder, logOf(which), input)) ?? exactly(folder, which, input));

function commitsIn(output: Buffer | undefined): Commit[] {
  const later = new Map<string, string>();
  return `${output ?? ""}`.split("\x01").flatMap((entry) => {
    const [head = "", ...fields] = entry.split(/\0\n?/);
    const [hash = "", parent] = head.split(" ");
    const [files, moved, movedFrom] = [[] as string[], [] as string[], [] as string[]];
    for (let at = 0; at + 1 < fields.length; at += 2) {
      const old = fields[at]?.[0] === "R" ? fields[++at] : undefined;
      const file = later.get(fields[at + 1] as string) ?? (fields[at + 1] as string);
      if (old && movedFrom.push(old)) later.set(old, file);
      (old ? moved : files).push(file);
    }
    // The first commit of a history, or of a shallow clone, seems to have changed every file.
    return parent ? { hash, files, moved, movedFrom } : [];
  });
}

/** Empty where no branch is checked out, unless GitHub Actions says which it was. */
export const branchOf = (folder: string): string =>
  `${runGit(folder, ["symbolic-ref", "--quiet", "--short", "HEAD"]).output ?? process.env.GITHUB_HEAD_REF ?? ""}`.trim();

/** Where a clone lacks old files, what to do about it. */
export const hintOfPartial = (folder: string): string | undefined =>
  runGit(folder, ["config", "--get-regexp", "^remote\\..*\\.promisor$"]).output &&
  'This is a partial clone, and we never fetch what it lacks. Clone with no --filter, or run "git fetch --refetch --no-filter".';

export const isShallow = (folder: string): boolean =>
  `${runGit(folder, ["rev-parse", "--is-shallow-repository"]).output}`.trim() === "true";

/** A commit, with its diff of some files. */
export interface Patch {
  readonly hash: string;
  readonly diff: string;
}

/** Every commit that changed one of these files, the newest first, back to where none of them was there. Undefined with no git or no commit. */
export async function patchesOf(folder: string, files: readonly string[]): Promise<Patch[] | undefined> {
  const how = [
    "--no-merges",
    "--no-renames",
    "--remove-empty",
    "--no-color",
    "--no-ext-diff",
    "--no-textconv",
    "--relative",
    "--unified=0",
  ];
  const form = ["--src-prefix=a/", "--dst-prefix=b/", "--format=%x01%H %P", "--stdin"];
  const output = await runGitAside(
    folder,
    ["--literal-pathspecs", "log", ...how, ...form],
    ["HEAD", "--", ...files, ""].join("\n"),
  );
  return output
    ?.toString()
    .split("\x01")
    .flatMap((entry) => {
      const [head = ""] = entry.split("\n", 1);
      const [hash = "", parent] = head.split(" ");
      return parent ? { hash, diff: entry.slice(head.length) } : [];
    });
}

export const commitsAt = async (folder: string, hashes: readonly string[]): Promise<Commit[]> =>
  hashes.length > 0 ? commitsAside(folder, ["--no-walk", "--stdin"], `${hashes.join("\n")}\n`) : [];
