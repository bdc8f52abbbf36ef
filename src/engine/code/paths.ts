// The files that a text names, by their path or by its end.
import { posix, resolve } from "node:path";
import { groupBy } from "../../core/base/data.js";
import { foldersAbove, nameOf } from "../../core/base/names.js";
import { statOf } from "../../core/files/paths.js";
import type { Tree } from "../tree/tree.js";

/** The file at a path that starts at the root, or at a folder above the spec that names it. */
export function fileAt({ settings }: Tree, path: string, from = ""): string | undefined {
  return ["", ...foldersAbove(from)]
    .map((base) => posix.join(base, path))
    .find((file) => statOf(resolve(settings.root, file))?.isFile());
}

/** Gives the files whose path is this one, or else ends as it does. */
export function pathFinder(files: readonly string[]): (path: string) => readonly string[] {
  const byName = groupBy(files, (file) => [nameOf(file)]);
  return (written) => {
    const path = written.replace(/^(?:[.~@]{0,3}\/)+/, "");
    const alike = (byName.get(nameOf(path)) ?? []).filter((file) => file === path || file.endsWith(`/${path}`));
    return alike.includes(path) ? [path] : alike;
  };
}

/** What looks like a folder's path, as in "under `src/pay/`". */
export const foldersIn = (text: string): string[] =>
  text.match(/(?<![\w./-])(?:[\w@.-]{1,60}\/){1,12}[\w-]{1,60}(?=\/?(?:[\s`)、。]|\*|$))/g) ?? [];
