// Who needs to know what a run reads: `--output`, so as not to destroy it, and a server, to see it change.

/** All the files of a tree are read as `spec`, an earlier prompt among them, and so are its folders and ignore files. */
export type Use = "input" | "spec";

/** Something as it was at one moment. */
export interface FileStamp {
  hasChanged(): boolean;
}

/** A `snapshot` comes with what is no plain file, such as an answer of git's. */
type Listener = (path: string, use: Use, stamp?: FileStamp) => void;

const listeners = new Set<Listener>();

export function noteRead(path: string, use: Use, stamp?: FileStamp): void {
  for (const listener of listeners) listener(path, use, stamp);
}

/** Gives a function that ends the listening. */
export function onRead(listener: Listener): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}
