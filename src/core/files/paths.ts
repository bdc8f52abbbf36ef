import { readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { byText } from "../base/data.js";
import { IoriPromptError } from "../base/error.js";
import { reasonOf } from "./read.js";

/** Follows links. Undefined for whatever cannot be reached: absent, a loop of links, a name too long. */
export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** A folder's entries, in the same order on every machine. */
export function folderEntries(folder: string, name: string) {
  try {
    return readdirSync(folder, { withFileTypes: true }).sort((a, b) => byText(a.name, b.name));
  } catch (cause) {
    throw new IoriPromptError("FILE_UNREADABLE", `cannot read the folder ${name}: ${reasonOf(cause)}`, { cause });
  }
}

/** A path as we print it: from `root`, with `/`. */
export function pathFrom(root: string, path: string): string {
  return relative(root, path).replaceAll(sep, "/");
}

/** A path as a user typed it, on any system, in the form that we compare. */
export function typedPath(path: string): string {
  return path.replaceAll("\\", "/").replace(/^(\.\/)+|(?<=[^/])\/$/g, "");
}

export function isInside(folder: string, path: string): boolean {
  const from = pathFrom(folder, path);
  return from !== ".." && !from.startsWith("../") && !isAbsolute(from);
}

/** A folder and those above it, nearest first. */
export function* upward(folder: string): Generator<string> {
  yield folder;
  if (dirname(folder) !== folder) yield* upward(dirname(folder));
}

/** The same, as far as the git root. */
export function* upToGitRoot(start: string): Generator<string> {
  for (const folder of upward(start)) {
    yield folder;
    if (statOf(join(folder, ".git"))) return;
  }
}

/** Where a path lands, through its links. Undefined if nothing is there, as when a file has just been deleted. */
export function realPathOf(path: string): string | undefined {
  try {
    return realpathSync(path);
  } catch {
    return undefined;
  }
}
