import picomatch from "picomatch/posix.js";

/** The source of the regular expression for a glob. */
export function globPattern(glob: string): string {
  return picomatch.makeRe(glob, { dot: true }).source;
}
