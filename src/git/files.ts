import { resolve } from "node:path";
import { type GitResult, runGit } from "./run.js";

/** The files in and below a folder that are tracked, or new and not ignored. Another repository there is one entry. */
export const listFiles = (folder: string): GitResult =>
  runGit(folder, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);

/** True where a rule ignores the folder, or any file that it could hold. */
export const ignoresAllOf = (folder: string): boolean =>
  runGit(folder, ["check-ignore", "--quiet", "--", "\u{FFFD}"]).output !== undefined;

/** True for a second checkout of some repository, as `git worktree add` makes one. */
export function isLinkedWorktree(folder: string): boolean {
  const [own, shared] =
    runGit(folder, ["rev-parse", "--git-dir", "--git-common-dir"]).output?.toString().split("\n") ?? [];
  return own !== undefined && shared !== undefined && resolve(folder, own) !== resolve(folder, shared);
}
