import { wordList } from "../../../core/base/text.js";
import { runGit } from "./run.js";

export interface Commit {
  readonly hash: string;
  /** From the folder that was asked about, and by the names that they have after the latest of the commits. */
  readonly files: readonly string[];
  /** The files that it moved are not among those. */
  readonly moved: readonly string[];
  /** The names that those had before it. */
  readonly movedFrom: readonly string[];
}

const HOW = ["--no-merges", "--no-color", "--name-status", "--relative", "-z", "-l200", "--format=%x01%H %P"];

function readCommits(folder: string, which: readonly string[], input?: string): Commit[] {
  const log = (likeness: string) => runGit(folder, ["log", ...HOW, likeness, ...which, "--"], input).output;
  // To find a file that was moved and edited, git reads it, which it cannot do in a partial clone.
  return commitsIn(log("-M70%") ?? log("-M100%"));
}

/** The latest commits that changed anything in a folder, the newest first. With no git or no commit, there are none. */
export const latestCommits = (folder: string, count: number): Commit[] =>
  readCommits(folder, [`--max-count=${count}`, "HEAD"]);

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
export function patchesOf(folder: string, files: readonly string[]): Patch[] | undefined {
  const how = wordList("--no-merges --no-renames --remove-empty --no-color --no-ext-diff --no-textconv --relative -U0");
  const form = ["--src-prefix=a/", "--dst-prefix=b/", "--format=%x01%H %P", "--stdin"];
  const { output } = runGit(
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

export const commitsAt = (folder: string, hashes: readonly string[]): Commit[] =>
  hashes.length > 0 ? readCommits(folder, ["--no-walk", "--stdin"], `${hashes.join("\n")}\n`) : [];
