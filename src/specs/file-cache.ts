import { stampOf, statOf } from "../files/paths.js";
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

/** A file that is this young may change again with no change of its times, so its bytes are compared. */
const SETTLED_MS = 2500;

export function createFileCache(): FileCache {
  let current = new Map<string, { stamp: string | undefined; spec: SpecFile }>();
  let earlier: typeof current = new Map();
  return {
    read(root, file) {
      const known = current.get(file) ?? earlier.get(file);
      noteRead(`${root}/${file}`, "spec");
      const stat = statOf(`${root}/${file}`);
      const stamp = stat && Date.now() - stat.ctimeMs > SETTLED_MS ? stampOf(stat) : undefined;
      const fresh = stamp !== undefined && known?.stamp === stamp ? known.spec : readSpecFile(root, file);
      const spec = known && (known.spec === fresh || known.spec.bytes.equals(fresh.bytes)) ? known.spec : fresh;
      current.set(file, { stamp, spec });
      return spec;
    },
    sweep() {
      [current, earlier] = [new Map(), current];
    },
  };
}
