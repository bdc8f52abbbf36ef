import { runGit } from "./run.js";

export interface Commit {
  readonly hash: string;
  /** From the folder that was asked about. */
  readonly files: readonly string[];
}

/** The latest commits that changed anything in a folder, the newest first. With no git or no commit, there are none. */
export function latestCommits(folder: string, count: number): Commit[] {
  // To find renames would read the files, which a partial clone has to fetch.
  const how = ["--no-merges", "--no-renames", "--no-color", "--name-only", "--relative", "-z", "--format=%x01%H %P"];
  const { output } = runGit(folder, ["log", `--max-count=${count}`, ...how, "HEAD", "--"]);
  return `${output ?? ""}`.split("\x01").flatMap((entry) => {
    const [head = "", ...files] = entry.split(/\0\n?/);
    const [hash = "", parent] = head.split(" ");
    // The first commit of a history, or of a shallow clone, seems to have changed every file.
    return parent ? { hash, files: files.filter(Boolean) } : [];
  });
}

/** Empty where no branch is checked out. */
export const branchOf = (folder: string): string =>
  `${runGit(folder, ["symbolic-ref", "--quiet", "--short", "HEAD"]).output ?? ""}`.trim();

export const isShallow = (folder: string): boolean =>
  `${runGit(folder, ["rev-parse", "--is-shallow-repository"]).output}`.trim() === "true";
