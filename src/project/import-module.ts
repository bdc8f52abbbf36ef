import { fileURLToPath } from "node:url";
import { noteRead } from "../files/reads.js";

type Module = { default?: unknown };
type Importer = (url: string) => Promise<Module>;

let importer: Importer = (url) => import(url);

/** Imports a project's config or plugin. */
export function importModule(url: string): Promise<Module> {
  if (url.startsWith("file:")) noteRead(fileURLToPath(url), "input");
  return importer(url);
}

/** For a process that must see edits. It holds for the whole process, as Node's own cache of modules does. */
export function importWith(other: Importer): void {
  importer = other;
}
