import { noteRead, type Snapshot } from "../../core/files/reads.js";
import { snapshotOf } from "../../core/files/watch.js";
import type { SpecFile } from "./spec.js";
import { readSpecFile } from "./spec.js";

/** The files that a long-lived program has read. All that is parsed from a file hangs on its bytes, and goes with them. */
export interface FileCache {
  /** The file as it is now: the same object as before, unless it has changed. */
  read(root: string, file: string): SpecFile;
  /** Forgets the files that were not read since the last call of this. */
  sweep(): void;
}

export function createFileCache(): FileCache {
  let current = new Map<string, { snapshot: Snapshot; spec: SpecFile }>();
  let earlier: typeof current = new Map();
  return {
    read(root, file) {
      const path = `${root}/${file}`;
      const known = current.get(file) ?? earlier.get(file);
      noteRead(path, "spec");
      const entry =
        known && !known.snapshot.hasChanged() ? known : { snapshot: snapshotOf(path), spec: readSpecFile(root, file) };
      current.set(file, entry);
      return entry.spec;
    },
    sweep() {
      earlier = current;
      current = new Map();
    },
  };
}
