// The library, built so that its weights can be changed while it runs. A weight is a constant whose name has WEIGHT in it,
// or a number inside such a constant.
import { readFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";

const ROOT = join(import.meta.dirname, "../..");
const CONSTANT = /^(export )?const ([A-Z_]+) = (?=\{|[\d_.]+;)/gm;

const exposed = {
  name: "exposed",
  setup({ onLoad }) {
    onLoad({ filter: /src[\\/](?:engine|core[\\/]select|project)[\\/].*\.ts$/ }, async ({ path }) => {
      const text = await readFile(path, "utf8");
      const file = relative(ROOT, path).replace(/.*[\\/]|\.ts$/g, "");
      const handles = Array.from(
        text.matchAll(CONSTANT),
        ([, , name]) => `globalThis.expose("${file}.${name}", ${name}, (value) => { ${name} = value; });`,
      );
      return { contents: [text.replace(CONSTANT, "$1let $2 = "), ...handles].join("\n"), loader: "ts" };
    });
  },
};

/** Gives `loadProject`, and a map from each number's name to its value and its setter. */
export async function tunableLibrary() {
  const numbers = new Map();
  globalThis.expose = (name, value, set) => {
    if (typeof value === "number") numbers.set(name, { value, set });
    else if (value?.constructor === Object)
      for (const key of Object.keys(value)) globalThis.expose(`${name}.${key}`, value[key], (to) => (value[key] = to));
  };
  const outfile = join(ROOT, `node_modules/.cache/iori-tuning/${process.pid}.mjs`);
  const lazy = ["engine/queries/context/build-context", "engine/ranking/code/find-code", "engine/work/tasks-of-diff"];
  const contents = [
    'export { loadProject } from "./project/index.ts";',
    ...[...lazy, "engine/links/governing", "engine/links/likely"].map((path) => `import "./${path}.ts";`),
  ].join("\n");
  await build({
    stdin: { contents, resolveDir: join(ROOT, "src") },
    outfile,
    bundle: true,
    format: "esm",
    platform: "node",
    packages: "external",
    ignoreAnnotations: true,
    loader: { ".njk": "text", ".css": "text" },
    plugins: [exposed],
  });
  return { ...(await import(pathToFileURL(outfile))), numbers, outfile };
}
