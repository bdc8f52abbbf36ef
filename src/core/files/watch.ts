// The one way to tell whether a file has changed. To look works on every file system, and survives an editor's way of saving.

import { readdirSync, readFileSync, type Stats } from "node:fs";
import { remember } from "../base/data.js";
import { statOf } from "./paths.js";
import type { FileStamp } from "./reads.js";

/** A file that is this young may change again with no change of its times. */
const SETTLED_MS = 2500;
/** No larger file is read. */
const MOST_BYTES = 8 * 1024 * 1024;

const identityOf = (stat: Stats | undefined) =>
  stat ? `${stat.ino} ${stat.size} ${stat.mtimeMs} ${stat.ctimeMs}` : "";
const isYoung = (stat: Stats | undefined) => stat !== undefined && Date.now() - stat.ctimeMs <= SETTLED_MS;

function contentOf(path: string, stat: Stats | undefined): string {
  try {
    if (stat?.isDirectory()) return readdirSync(path).join("/");
    return stat?.isFile() && stat.size <= MOST_BYTES ? readFileSync(path, "latin1") : "";
  } catch {
    return "";
  }
}

/** Of a file or a folder, by its size and times. While it is too young for those to be trusted, by its content too. */
export function stampOf(path: string): FileStamp {
  const first = statOf(path);
  const stamp = identityOf(first);
  let content = isYoung(first) ? contentOf(path, first) : undefined;
  return {
    hasChanged() {
      const stat = statOf(path);
      if (identityOf(stat) !== stamp) return true;
      if (content === undefined) return false;
      const hasSettled = !isYoung(stat);
      if (contentOf(path, stat) !== content) return true;
      if (hasSettled) content = undefined;
      return false;
    },
  };
}

/** Some files and folders, each as it was when it was added. */
export interface Watch extends FileStamp {
  add(path: string, stamp?: FileStamp): void;
  readonly stamps: ReadonlyMap<string, FileStamp>;
  /** Forgets them all, and gives their paths. */
  clear(): string[];
}

export function createWatch(): Watch {
  const stamps = new Map<string, FileStamp>();
  return {
    add: (path, stamp) => void remember(stamps, path, () => stamp ?? stampOf(path)),
    stamps,
    hasChanged: () => [...stamps.values()].some((stamp) => stamp.hasChanged()),
    clear() {
      const all = [...stamps.keys()];
      stamps.clear();
      return all;
    },
  };
}
