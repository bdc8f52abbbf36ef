// Which files a text names, such as a task's.

import { posix, resolve } from "node:path";
import { groupBy, lazily, memoized } from "../../core/base/data.js";
import { folderOf, foldersAbove, nameOf } from "../../core/base/names.js";
import { statOf, typedPath } from "../../core/files/paths.js";
import { perSnapshot, type Snapshot } from "../tree/snapshot.js";

const PATH_LIKE = /(?<![\w./@:()[\]-])(?:[\w.@()[\]-]{1,100}\/){0,20}[\w.[\]-]{0,100}\.[a-z]\w{0,9}(?![\w/(])/gi;

/** What looks like a file's path, as in "in `src/pay.ts`" and "(app/(shop)/page.tsx)". */
function pathsIn(text: string): string[] {
  const paths = (text.replace(/\]\(/g, "] ").match(PATH_LIKE) ?? []).map((path) =>
    /^\([^)]*$|^\[[^\]]*$/.test(path) ? path.slice(1) : path,
  );
  return [...new Set(paths.map(typedPath))];
}

/** Whether some bytes have a file's name as a whole. `schema.ts` and `a.tsx` do not name `a.ts`. */
export function hasName(bytes: Buffer, name: string): boolean {
  const isWordy = (at: number) => /[\w-]/.test(String.fromCharCode(bytes[at] ?? 0));
  for (let at = name ? bytes.indexOf(name) : -1; at >= 0; at = bytes.indexOf(name, at + 1))
    if (!isWordy(at - 1) && !isWordy(at + Buffer.byteLength(name))) return true;
  return false;
}

export interface NamedFiles {
  /** As paths from the project root. */
  readonly found: readonly string[];
  /** As they are written. Some may be no paths at all, as `user.name` is none. */
  readonly missing: readonly string[];
  /** For each path that could mean several files, those files. */
  readonly unsure: readonly (readonly string[])[];
}

export type FileFinder = (text: string, from?: string) => NamedFiles;

/** Gives the file that a path leads to from a folder. Most paths that are tried lead into a folder that is not there. */
function fileLookup(root: string): (base: string, path: string) => string | undefined {
  const statAt = memoized(100_000, (path) => statOf(resolve(root, path)) ?? null);
  return (base, path) => {
    if (statAt(`${base || "."}/${path.split("/", 1)[0]}`) === null) return undefined;
    const file = posix.join(base, path);
    return statAt(folderOf(file)) !== null && statAt(file)?.isFile() ? file : undefined;
  };
}

const fileLookupOf = perSnapshot(({ settings }) => fileLookup(settings.root));

/** A path starts at the root or at a folder above the spec that has it. Else it is the end of the path of one of `files`. */
export function fileFinder(snapshot: Snapshot, files: readonly string[]): FileFinder {
  const byName = lazily(() => groupBy(files, (file) => [nameOf(file)]));
  const fileAt = fileLookupOf(snapshot);
  const meantBy = (written: string, from: string): readonly string[] => {
    const alike = byName().get(nameOf(written)) ?? [];
    if (alike.includes(written)) return [written];
    const whole = ["", ...foldersAbove(from)].map((base) => fileAt(base, written)).find(Boolean);
    const path = written.replace(/^(?:[.~@]{0,3}\/)+/, "");
    return whole ? [whole] : alike.filter((file) => `/${file}`.endsWith(`/${path}`));
  };
  return (text, from = "") => {
    const paths = pathsIn(text).map((path) => ({ path, meant: meantBy(path, from) }));
    return {
      found: [...new Set(paths.flatMap(({ meant }) => (meant.length === 1 ? meant : [])))],
      missing: paths.flatMap(({ path, meant }) => (meant.length === 0 ? path : [])),
      unsure: paths.flatMap(({ meant }) => (meant.length > 1 ? [meant] : [])),
    };
  };
}
