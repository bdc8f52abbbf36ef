import { resolve } from "node:path";
import { groupBy } from "../../core/base/data.js";
import { IoriPromptError, lines } from "../../core/base/error.js";
import { checkGlob } from "../../core/base/glob.js";
import { enforce } from "../../core/base/limits.js";
import { listOf } from "../../core/base/near-match.js";
import { isInside, pathFrom, statOf, typedPath } from "../../core/files/paths.js";
import { privateAmong } from "./private-files.js";
import type { Reach } from "./reach.js";
import { reasonToWithhold } from "./reach.js";

/** What a path or a glob names. */
export interface Expansion {
  readonly paths: readonly string[];
  /** It is one file's path, and so was meant whatever that file is. */
  readonly isSingle: boolean;
}

/** As much of the pattern as is a folder is a path, so that the brackets of `app/(shop)/*.tsx` are no pattern. */
function splitAtGlob(pattern: string, base: string): { cwd: string; glob: string } {
  const parts = typedPath(pattern).split("/");
  let count = parts.length;
  const folderAt = () => resolve(base, `${parts.slice(0, count).join("/")}${count > 0 ? "/" : ""}`);
  while (count > 0 && !statOf(folderAt())?.isDirectory()) count--;
  return { cwd: folderAt(), glob: parts.slice(count).join("/") || "**" };
}

/** The files that a path or glob names, from the first of the bases that has any. */
export async function expand(pattern: string, bases: readonly string[]): Promise<Expansion> {
  checkGlob(pattern);
  for (const base of bases) {
    if (statOf(resolve(base, pattern))?.isDirectory() === false)
      return { paths: [resolve(base, pattern)], isSingle: true };
    const { glob: findFiles } = await import("tinyglobby");
    const { cwd, glob } = splitAtGlob(pattern, base);
    const ignore = ["**/node_modules/**", "**/.git/**"];
    const paths = await findFiles(glob, { cwd, dot: true, followSymbolicLinks: false, ignore });
    enforce("tree", paths.length, `"${pattern}"`);
    if (paths.length > 0) return { paths: paths.map((path) => resolve(cwd, path)).sort(), isSingle: false };
  }
  return { paths: [], isSingle: false };
}

/** The same for a pattern that was asked for, which must name a file. */
export async function expandAsked(pattern: string, bases: readonly string[]): Promise<Expansion> {
  const expansion = await expand(pattern, bases);
  if (expansion.paths.length > 0) return expansion;
  throw new IoriPromptError(
    "FILE_UNREADABLE",
    lines(`no file matches "${pattern}"`, `Looked in ${bases.join(" and ")}.`),
  );
}

/**
 * Leaves out the files that are private, that git ignores, or that a symbolic link brings from outside, with a warning. A path that plainly
 * leads out of the project was meant.
 */
export function withoutWithheld(paths: readonly string[], pattern: string, reach: Reach): string[] {
  const privateFiles = privateAmong(
    reach.root,
    paths.map((path) => pathFrom(reach.root, path)),
  );
  const reasonOf = (path: string) => {
    const withheld = reasonToWithhold(reach, path);
    if (withheld === "outside" && !reach.confined && !isInside(reach.root, path))
      return reach.isIgnored(path) ? "ignored" : "";
    return withheld === "outside"
      ? "outside the project"
      : (withheld ?? (privateFiles.has(pathFrom(reach.root, path)) ? "private" : ""));
  };
  const byReason = groupBy(paths, (path) => [reasonOf(path)]);
  for (const [reason, some] of byReason) if (reason) warnOfSkipped(some, pattern, reason, reach);
  return byReason.get("") ?? [];
}

export function warnOfSkipped(paths: readonly string[], pattern: string, reason: string, { root, warn }: Reach): void {
  warn(
    `skipped in "${pattern}", as ${reason}: ${listOf(
      paths.map((path) => pathFrom(root, path)),
      5,
    )}`,
  );
}
