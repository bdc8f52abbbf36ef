import { existsSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { remember } from "../../../core/base/data.js";
import { type GitResult, runGit } from "./run.js";

const LIST = ["ls-files", "-z", "-t", "--stage", "--cached", "--others", "--exclude-standard"];

/**
 * The files in and below a folder that are tracked, or new and not ignored. Another repository there is one entry. A new
 * one comes as `? path`, and a tracked one as a tag, its mode, its hash, its stage, a tab and its path.
 */
export const listFiles = (folder: string): GitResult => runGit(folder, LIST);

/** True where a rule ignores the folder, or any file that it could hold. */
export const ignoresAllOf = (folder: string): boolean =>
  runGit(folder, ["check-ignore", "--quiet", "--", "\u{FFFD}"]).output !== undefined;

/** True for a second checkout of some repository, as `git worktree add` makes one. */
export function isLinkedWorktree(folder: string): boolean {
  const [own, shared] =
    runGit(folder, ["rev-parse", "--git-dir", "--git-common-dir"]).output?.toString().split("\n") ?? [];
  return own !== undefined && shared !== undefined && resolve(folder, own) !== resolve(folder, shared);
}

/** The files in and below a folder that are new and not ignored. */
export const newFiles = (folder: string, paths: readonly string[] = []): string[] =>
  `${runGit(folder, ["--literal-pathspecs", "ls-files", "-z", "--others", "--exclude-standard", "--", ...paths]).output ?? ""}`
    .split("\0")
    .filter(Boolean);

/** The way from the top of the repository to a folder, with a last `/`. Empty at the top, and outside a repository. */
export const prefixOf = (folder: string): string =>
  `${runGit(folder, ["rev-parse", "--show-prefix"]).output ?? ""}`.replace(/\n$/, "");

/** For each of some files, those of the attributes that `.gitattributes` gives it: `set`, `unset` or a value. */
export function attributesOf(folder: string, files: readonly string[], names: readonly string[]) {
  const found = new Map<string, Record<string, string>>();
  // One path outside the repository would make git fail for all of them.
  const depth = files.some((file) => file.startsWith("../")) ? prefixOf(folder).split("/").length - 1 : 0;
  const inside = files.filter((file) => !file.startsWith("../".repeat(depth + 1)) && !isAbsolute(file));
  const input = inside.map((file) => `${file}\0`).join("");
  const fields =
    inside.length > 0
      ? `${runGit(folder, ["check-attr", "-z", "--stdin", "--all"], input).output ?? ""}`.split("\0")
      : [];
  for (let at = 0; at + 2 < fields.length; at += 3) {
    const [file, name, value] = fields.slice(at, at + 3) as [string, string, string];
    if (names.includes(name)) remember(found, file, () => ({}) as Record<string, string>)[name] = value;
  }
  return found;
}

/** Those of some files that git neither tracks nor would add. */
export const ignoredAmong = (folder: string, files: readonly string[]): string[] =>
  files.length === 0
    ? []
    : `${runGit(folder, ["check-ignore", "-z", "--stdin"], `${files.join("\0")}\0`).output ?? ""}`.split("\0");

/** The files that a sparse checkout leaves out, and the submodules that were never fetched. */
export function notCheckedOut(folder: string): string[] {
  const rows = runGit(folder, ["ls-files", "-z", "-t", "--stage"]).output?.toString().split("\0") ?? [];
  return rows.flatMap((row) => {
    const path = row.slice(row.indexOf("\t") + 1);
    return row[0] === "S" || (row.startsWith("160000", 2) && !existsSync(join(folder, path, ".git"))) ? path : [];
  });
}
