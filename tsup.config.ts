import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import type { Plugin } from "esbuild";
import { defineConfig, type Options } from "tsup";
import { compileSchemas } from "./schemas/compile.js";

/** The parser of Nunjucks requires `events` for a class that it never uses, which would break a user's bundler. */
const withoutEvents: Plugin = {
  name: "without-events",
  setup(build) {
    build.onResolve({ filter: /^events$/ }, ({ importer }) =>
      importer.includes("nunjucks") ? { path: "events", namespace: "empty-class" } : undefined,
    );
    build.onLoad({ filter: /./, namespace: "empty-class" }, () => ({ contents: "module.exports = function () {};" }));
  },
};

/** Ships the licence of each package that is inlined. The binary inlines all that the library does. */
const licences: Plugin = {
  name: "licences",
  setup(build) {
    build.onEnd(({ metafile }) => {
      const folders = Object.keys(metafile?.inputs ?? {}).flatMap(
        (file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? [],
      );
      const notices = [...new Set(folders)].sort().map((folder) => {
        const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
        return `# ${folder.split("node_modules/").pop()}\n\n${readFileSync(`${folder}/${file}`, "utf8")}`;
      });
      writeFileSync("dist/THIRD_PARTY_LICENSES.txt", notices.join("\n"));
    });
  },
};

export default defineConfig(async (): Promise<Options[]> => {
  rmSync("dist", { recursive: true, force: true });
  mkdirSync("dist");
  await compileSchemas();
  const common: Options = { target: "node20", loader: { ".njk": "text" }, removeNodeProtocol: false };
  return [
    {
      ...common,
      entry: { index: "src/index.ts", project: "src/project/index.ts", tokenizer: "src/tokenizer.ts" },
      format: "esm",
      dts: true,
      noExternal: [/^nunjucks\//, /^ajv\/dist\/runtime\//],
      esbuildPlugins: [withoutEvents],
    },
    {
      // One CommonJS file with the libraries of its start-up path inside: Node loads that fastest.
      ...common,
      entry: { cli: "src/cli/main.ts" },
      format: "cjs",
      noExternal: [
        /^(nunjucks|commander|cosmiconfig|js-yaml|picomatch|leven|@noble\/hashes|ajv\/dist\/runtime)\b/,
        // These are, or import, ES modules, which not every Node can `require`.
        /^(markdown-it|markdown-table|string-width)$/,
      ],
      // What the default loaders of cosmiconfig would require. We replace them all.
      external: ["typescript", "import-fresh", "parse-json"],
      esbuildPlugins: [withoutEvents, licences],
    },
  ];
});
