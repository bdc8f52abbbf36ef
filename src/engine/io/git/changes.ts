// What differs from a base branch.

import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { toList } from "../../../core/base/data.js";
import { attempt, IoriPromptError, lines } from "../../../core/base/error.js";
import { suggest } from "../../../core/base/near-match.js";
import { newFiles, prefixOf } from "./files.js";
import { hintOfPartial, isShallow } from "./history.js";
import { runGit } from "./run.js";

const textOf = (folder: string, ...args: string[]) => runGit(folder, args).output?.toString().trim();
const usage = (fault: string, ...hints: (string | false | undefined)[]) =>
  new IoriPromptError("USAGE", lines(fault, ...hints));

/** The commit at which the checked-out branch left `base`. */
export function mergeBaseWith(folder: string, base: string): string {
  if (base.startsWith("-")) throw usage(`the base "${base}" begins with a dash, and no branch or commit does`);
  const found = runGit(folder, ["rev-parse", "--git-dir"]);
  if (found.failure) throw usage(`a base needs git: ${found.reason}`, "Give the changes as a diff instead.");
  const ofShallow = () =>
    isShallow(folder) &&
    'This clone is shallow. Run "git fetch --unshallow", or in GitHub Actions check out with "fetch-depth: 0".';
  const commit = textOf(folder, "rev-parse", "--quiet", "--verify", `${base}^{commit}`);
  if (!commit) {
    const known =
      textOf(folder, "for-each-ref", "--format=%(refname:short)", "refs/heads", "refs/remotes")?.split("\n") ?? [];
    const remote = known.find((name) => name.endsWith(`/${base}`));
    const hint = remote ? `Did you mean "${remote}"?` : known[0] && suggest(base, known);
    throw usage(`git knows no branch or commit "${base}"`, hint, ofShallow());
  }
  // In the middle of a merge, the files already have the other side's work, which is no change of this branch.
  const merging = toList(textOf(folder, "rev-parse", "--quiet", "--verify", "MERGE_HEAD"));
  const start = textOf(folder, "merge-base", commit, "HEAD", ...merging);
  if (!start) throw usage(`"${base}" and HEAD have no commit in common`, ofShallow());
  return start;
}

/** To read a changed file, git would run the filters that a repository's config names. */
export function withoutFilters(folder: string): string[] {
  const keys = textOf(folder, "config", "--name-only", "--get-regexp", "^filter\\.")?.split("\n") ?? [];
  return keys.flatMap((key) => ["-c", `${key}=`]);
}

/** With these, git's plumbing heeds no setting of colours or prefixes, and never writes the index, as `git diff` does. */
export const PLAIN_PATCH = ["--patch", "--find-renames", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"];

/** The diff from a commit to the tracked files as they are now. With `isKept`, only of that folder and what is below it. */
export function trackedChanges(folder: string, commit: string, isKept: boolean): Buffer {
  const result = runGit(folder, [
    ...withoutFilters(folder),
    "diff-index",
    ...PLAIN_PATCH,
    ...(isKept ? ["--relative"] : []),
    commit,
    "--",
  ]);
  if (result.failure) throw usage(`git cannot make the diff: ${result.reason}`, hintOfPartial(folder));
  return result.output;
}

/** The paths of the submodules that are checked out. */
export function submodulesOf(folder: string): string[] {
  const listed = existsSync(join(folder, ".gitmodules"))
    ? textOf(folder, "config", "--file", ".gitmodules", "--get-regexp", "\\.path$")
    : "";
  return (listed?.match(/(?<=\.path ).*/g) ?? []).filter(
    (path) => /[^./]/.test(path) && !path.includes("..") && existsSync(join(folder, path, ".git")),
  );
}

/** The submodules that have changes which are not committed. Git would ask them itself, but with their own filters on. */
export function editedSubmodules(folder: string): string[] {
  const isEdited = (path: string) =>
    newFiles(path).length > 0 ||
    attempt(
      () => trackedChanges(path, "HEAD", false),
      () => {},
    )?.length;
  return submodulesOf(folder).filter((path) => isEdited(join(folder, path)));
}

/** Writes the project's files at a commit into a temporary folder, and gives the project's root there. No filter runs. */
export function copyOfCommit(root: string, commit: string, folder: string): string {
  const index = { GIT_INDEX_FILE: join(folder, "index") };
  const steps = [
    ["-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false", "read-tree", commit],
    [...withoutFilters(root), "checkout-index", "--all", `--prefix=${join(folder, "files")}/`],
  ];
  for (const args of steps) {
    const result = runGit(root, args, undefined, index);
    if (result.failure) throw usage(`git cannot read the base: ${result.reason}`, hintOfPartial(root));
  }
  const copy = join(folder, "files", prefixOf(root));
  mkdirSync(copy, { recursive: true });
  return copy;
}
