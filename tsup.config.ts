import { mkdirSync, rmSync } from "node:fs";
import { defineConfig, type Options } from "tsup";
import { compileSchemas } from "./src/build/compile-schemas.js";
import { indexedTokenizer, licences, STAND_INS } from "./src/build/inlining.js";
import { linkBinary } from "./src/build/link-binary.js";

export default defineConfig(async (): Promise<Options[]> => {
  rmSync("dist", { recursive: true, force: true });
  mkdirSync("dist");
  await compileSchemas();
  const common: Options = {
    format: "esm",
    target: "node20",
    loader: { ".njk": "text", ".css": "text", ".html": "text" },
    removeNodeProtocol: false,
  };
  return [
    {
      ...common,
      entry: { index: "src/index.ts", project: "src/project/index.ts", tokenizer: "src/tokenizer.ts" },
      dts: true,
      // tsup inlines all that is no dependency of the package: Nunjucks's parser, one encoding of the tokenizer, and bits of ajv.
      esbuildPlugins: [...STAND_INS, licences],
    },
    {
      ...common,
      entry: { cli: "src/shells/cli/main.ts" },
      outDir: "dist/modules",
      // Inlined, a library is one file to load and not dozens.
      noExternal: [
        /^(cosmiconfig|js-yaml|picomatch|leven|stemmer|smol-toml|ignore|@noble\/hashes)\b/,
        /^(markdown-it|import-meta-resolve)\b/,
      ],
      esbuildPlugins: [...STAND_INS, indexedTokenizer, licences],
      onSuccess: () => linkBinary("dist/modules"),
    },
    {
      ...common,
      entry: { index: "plugins/formats/src/index.ts" },
      outDir: "plugins/formats/dist",
    },
    {
      entry: { preview: "src/shells/preview/page/main.ts" },
      format: "iife",
      platform: "browser",
      target: "es2022",
      minify: true,
    },
  ];
});
