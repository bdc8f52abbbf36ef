// The library, built so that its numbers can be changed while it runs.
import { readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";

const ROOT = join(import.meta.dirname, "../..");
const CONSTANT = /^(export )?const ([A-Z_]+) = (?=\{|[\d_.]+;)/gm;

const TUNABLE = /src[\\/](?:engine|core[\\/]select|project)[\\/].*\.ts$/;

/** A tuned number multiplies a score, adds to one or is a line that one must reach. It is in a constant whose name says so. */
export const isTuned = (name) => /WEIGHT|SCORE|SHARE/.test(name);

const exposed = {
  name: "exposed",
  setup({ onLoad }) {
    onLoad({ filter: TUNABLE }, async ({ path }) => {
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
  const modules = readdirSync(join(ROOT, "src"), { recursive: true }).filter(
    (path) => TUNABLE.test(join("src", path)) && !path.endsWith(".d.ts"),
  );
  const contents = [
    'export { loadProject } from "./project/index.ts";',
    ...modules.map((path) => `import ${JSON.stringify(`./${path}`)};`),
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
