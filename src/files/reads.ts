// Who needs to know what a run reads: `--output`, so as not to destroy it, and a server, to see it change.

/** All the files of a tree are read as `spec`, an earlier prompt among them, and so are its folders and git's lists. */
export type Use = "input" | "spec";

type Listener = (path: string, use: Use) => void;

const listeners = new Set<Listener>();

export function noteRead(path: string, use: Use): void {
  for (const listener of listeners) listener(path, use);
}

/** Gives a function that ends the listening. */
export function onRead(listener: Listener): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}
