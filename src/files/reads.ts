// The command line records what a run reads, so that `--output` cannot destroy it. A program that imports us records nothing.

import { statOf } from "./paths.js";

/** All the files of a tree are read as `spec`, an earlier prompt among them. */
export type Use = "input" | "spec";

let onRead: ((path: string, use: Use) => void) | undefined;

export const noteRead = (path: string, use: Use): void => onRead?.(path, use);

/** Gives a function that says how a file has been read since this call, under any of its names. */
export function watchReadsOf(target: string): () => Use | undefined {
  const wanted = statOf(target);
  let seen: Use | undefined;
  onRead = (path, use) => {
    const stat = wanted?.isFile() ? statOf(path) : undefined;
    if (stat && stat.ino === wanted?.ino && stat.dev === wanted.dev && seen !== "input") seen = use;
  };
  return () => seen;
}
