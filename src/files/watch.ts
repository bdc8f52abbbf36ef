import { remember } from "../base/data.js";
import { stampOf, statOf } from "./paths.js";

/** Some files and folders, each as it was when it was added. To look works on every file system, and survives an editor's way of saving. */
export interface Watch {
  add(path: string): void;
  paths(): string[];
  hasChanged(): boolean;
  /** Forgets them all, and gives their paths. */
  clear(): string[];
}

export function createWatch(): Watch {
  const stamps = new Map<string, string>();
  const paths = () => [...stamps.keys()];
  return {
    add: (path) => void remember(stamps, path, () => stampOf(statOf(path))),
    paths,
    hasChanged: () => [...stamps].some(([path, stamp]) => stampOf(statOf(path)) !== stamp),
    clear() {
      const all = paths();
      stamps.clear();
      return all;
    },
  };
}
