import { type FileStamp, noteRead } from "../../core/files/reads.js";
import { stampOf } from "../../core/files/watch.js";
import type { KeptWalk } from "../io/kept-walk.js";
import type { Masking } from "../privacy/text-file.js";
import { readSpecFile, type Spec, type SpecFile } from "./spec.js";

/** What a long-lived program keeps between requests. All that was parsed from a file is kept for as long as the file is. */
export interface FileCache {
  /** The file as it is now: the same object as before, unless it has changed or is masked in another way. */
  read(root: string, file: string, masking: Masking): SpecFile;
  /** Forgets the files that were not read since the last call of this. */
  sweep(): void;
  walk?: KeptWalk;
  /** The last specs, with the files that they were made from. */
  identified?: { readonly files: readonly SpecFile[]; readonly specs: Spec[] };
}

const masksAlike = (a: Masking, b: Masking) =>
  (a.secrets === "allow") === (b.secrets === "allow") && a.secretPatterns === b.secretPatterns;

export function createFileCache(): FileCache {
  let current = new Map<string, { stamp: FileStamp; spec: SpecFile }>();
  let earlier: typeof current = new Map();
  return {
    read(root, file, masking) {
      const path = `${root}/${file}`;
      const known = current.get(file) ?? earlier.get(file);
      noteRead(path, "spec");
      const isCurrent = known && masksAlike(known.spec.content.masking, masking) && !known.stamp.hasChanged();
      const entry = isCurrent ? known : { stamp: stampOf(path), spec: readSpecFile(root, file, masking) };
      current.set(file, entry);
      return entry.spec;
    },
    sweep() {
      earlier = current;
      current = new Map();
    },
  };
}
