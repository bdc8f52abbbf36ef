import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { lines, messageOf } from "../base/error.js";
import { statOf, upward } from "./paths.js";
import { noteRead, onRead } from "./reads.js";

type Module = { default?: unknown };
type Importer = (url: string) => Promise<Module>;

export const isTypeScript = (url: string): boolean => /\.[cm]?ts$/.test(url);

/** jiti loads parts of itself by their paths, and a program's bundler leaves those behind. */
function explainBundled(cause: unknown): never {
  if (
    !/babel\.cjs|Dynamic require of|find (?:package|module) '(?:jiti|[^']*jiti\.cjs)'|argument 'filename' must be/.test(
      messageOf(cause),
    )
  )
    throw cause;
  const hint =
    'In a bundled program, mark "jiti" as external and install it. Or write this file in JavaScript or YAML.';
  throw new Error(lines("TypeScript is compiled by jiti, which cannot be loaded here", hint), { cause });
}

/** By jiti on every version of Node, so that a file means the same on all. What it compiles is kept among the packages. */
export async function importTypeScript(url: string, keepsCompiled = true): Promise<Module> {
  const { createJiti } = await import("jiti").catch(explainBundled);
  const packages = [...upward(dirname(fileURLToPath(url)))]
    .map((folder) => join(folder, "node_modules"))
    .find((path) => statOf(path));
  const fsCache = keepsCompiled && packages ? join(packages, ".cache/jiti") : false;
  return createJiti(url, { fsCache, interopDefault: false }).import<Module>(url).catch(explainBundled);
}

let importer: Importer = (url) => (isTypeScript(url) ? importTypeScript(url) : import(url));

/** Node tells the place of a syntax error only where nothing catches it, or where it is asked to check the file. */
async function withPlace(error: SyntaxError, paths: ReadonlySet<string>): Promise<SyntaxError> {
  const { spawnSync } = await import("node:child_process");
  for (const path of [...paths].filter((each) => /\.m?js$/.test(each))) {
    const place = /^.+:\d+$/m.exec(
      spawnSync(process.execPath, ["--check", path], { encoding: "utf8" }).stderr ?? "",
    )?.[0];
    if (place) return Object.assign(error, { message: lines(error.message, place) });
  }
  return error;
}

/** Imports a project's config or plugin. */
export async function importModule(url: string): Promise<Module> {
  const paths = new Set<string>();
  const stop = onRead((path) => paths.add(path));
  if (url.startsWith("file:")) noteRead(fileURLToPath(url), "input");
  try {
    return await importer(url).finally(stop);
  } catch (error) {
    throw error instanceof SyntaxError && !error.message.includes("\n") ? await withPlace(error, paths) : error;
  }
}

/** For a process that must see edits. It holds for the whole process, as Node's own cache of modules does. */
export function importWith(other: Importer): void {
  importer = other;
}
