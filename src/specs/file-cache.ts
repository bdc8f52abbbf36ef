import { settledStampOf, statOf } from "../files/paths.js";
import { noteRead } from "../files/reads.js";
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
  let current = new Map<string, { stamp: string | undefined; spec: SpecFile }>();
  let earlier: typeof current = new Map();
  return {
    read(root, file) {
      const known = current.get(file) ?? earlier.get(file);
      noteRead(`${root}/${file}`, "spec");
      const stamp = settledStampOf(statOf(`${root}/${file}`));
      const fresh = stamp && known?.stamp === stamp ? known.spec : readSpecFile(root, file);
      const spec = known && (known.spec === fresh || known.spec.bytes.equals(fresh.bytes)) ? known.spec : fresh;
      current.set(file, { stamp, spec });
      return spec;
    },
    sweep() {
      [current, earlier] = [new Map(), current];
    },
  };
}
