import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { statOf, upward } from "../files/paths.js";
import { noteRead } from "../files/reads.js";

type Module = { default?: unknown };
type Importer = (url: string) => Promise<Module>;

export const isTypeScript = (url: string): boolean => /\.[cm]?ts$/.test(url);

/** By jiti on every version of Node, so that a file means the same on all. What it compiles is kept among the packages. */
export async function importTypeScript(url: string, keepsCompiled = true): Promise<Module> {
  const { createJiti } = await import("jiti");
  const packages = [...upward(dirname(fileURLToPath(url)))]
    .map((folder) => join(folder, "node_modules"))
    .find((path) => statOf(path));
  const fsCache = keepsCompiled && packages ? join(packages, ".cache/jiti") : false;
  return createJiti(url, { fsCache, interopDefault: false }).import(url);
}

let importer: Importer = (url) => (isTypeScript(url) ? importTypeScript(url) : import(url));

/** Imports a project's config or plugin. */
export function importModule(url: string): Promise<Module> {
  if (url.startsWith("file:")) noteRead(fileURLToPath(url), "input");
  return importer(url);
}

/** For a process that must see edits. It holds for the whole process, as Node's own cache of modules does. */
export function importWith(other: Importer): void {
  importer = other;
}
