// To check, parse and hash the built-in presets takes as long as all else that the binary does for a small prompt.
// The functions that do it are pure, so the build calls them once and the binary looks the results up. It loads a
// function's module only for arguments that the build did not see.
import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { runInThisContext } from "node:vm";
import { build, type Plugin } from "esbuild";

/** Each module exports one function, whose arguments and result are JSON. */
export const PURE: Readonly<Record<string, string>> = {
  "built-in-definitions": "builtInDefinitions",
  "field-faults": "fieldFaults",
  "glob-pattern": "globPattern",
  parse: "parse",
  sha256: "sha256Of",
};

/** Puts a module of `wrapper`'s writing in the place of each pure one. `real` is what it imports that one as. */
function wrapping(wrapper: (name: string, real: string) => string): Plugin {
  return {
    name: "precompute",
    setup(build) {
      const filter = new RegExp(`^\\./(${Object.keys(PURE).join("|")})\\.js$`);
      build.onResolve({ filter }, ({ path, importer, resolveDir }) =>
        importer.includes("node_modules")
          ? undefined
          : { path: path.slice(2, -3), namespace: "pure", pluginData: resolveDir },
      );
      build.onLoad({ filter: /./, namespace: "pure" }, ({ path, pluginData }) => ({
        contents: wrapper(PURE[path] as string, `"./${path}.ts"`),
        resolveDir: pluginData,
      }));
    },
  };
}

/** The linker turns this `import()` into a `require`, which returns at once. */
export const lookingUp = wrapping(
  (name, real) => `export const ${name} = (...args) =>
    require("./precomputed.json").${name}[JSON.stringify(args)] ?? import(${real}).${name}(...args);`,
);

const recording = wrapping(
  (name, real) => `import * as real from ${real};
    export const ${name} = record("${name}", real.${name});`,
);

const USE_THE_BUILT_INS = `import { buildPromptBundle, createRegistry } from "./src/index.ts";
  for (const preset of createRegistry().list()) {
    buildPromptBundle({ items: [] }, { preset, maxTokens: 0, countTokens: () => 0 });
  }`;

export async function precompute(file: string, plugins: Plugin[]): Promise<void> {
  const { outputFiles } = await build({
    stdin: { contents: USE_THE_BUILT_INS, resolveDir: resolve() },
    bundle: true,
    write: false,
    loader: { ".njk": "text" },
    plugins: [...plugins, recording],
  });
  const results: Record<string, Record<string, unknown>> = {};
  let depth = 0;
  const record = (name: string, real: (...args: unknown[]) => unknown) => {
    const known: Record<string, unknown> = {};
    results[name] = known;
    return (...args: unknown[]) => {
      depth++;
      const result = real(...args);
      // The binary never gets as far as a call inside one that it looks up.
      if (--depth === 0) known[JSON.stringify(args)] = result;
      return result;
    };
  };
  runInThisContext(`(record) => { ${outputFiles[0]?.text} }`)(record);
  // A node of a template's syntax tree inherits its `typename`.
  const plain = (_: string, value?: { typename?: string }) =>
    value?.typename ? { ...value, typename: value.typename } : value;
  // ASCII is the fastest to read.
  const escaped = (char: string) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
  writeFileSync(file, JSON.stringify(results, plain).replace(/[\u0080-\uffff]/g, escaped));
}
