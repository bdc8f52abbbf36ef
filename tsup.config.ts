import { mkdirSync, rmSync } from "node:fs";
import { defineConfig, type Options } from "tsup";
import { compileSchemas } from "./src/build/compile-schemas.js";
import { indexedTokenizer, licences, STAND_INS } from "./src/build/inlining.js";
import { linkBinary } from "./src/build/link-binary.js";
import { lookingUp, precompute } from "./src/build/precompute.js";

export default defineConfig(async (): Promise<Options[]> => {
  rmSync("dist", { recursive: true, force: true });
  mkdirSync("dist");
  await compileSchemas();
  await precompute("dist/precomputed.json", STAND_INS);
  const common: Options = { format: "esm", target: "node20", loader: { ".njk": "text" }, removeNodeProtocol: false };
  return [
    {
      ...common,
      entry: { index: "src/index.ts", project: "src/project/index.ts", tokenizer: "src/tokenizer.ts" },
      dts: true,
      noExternal: [/^nunjucks\//, /^ajv\/dist\/runtime\//],
      esbuildPlugins: STAND_INS,
    },
    {
      ...common,
      entry: { cli: "src/cli/main.ts" },
      outDir: "dist/modules",
      // Inlined, a library is one file to load and not dozens.
      noExternal: [
        /^(nunjucks|cosmiconfig|js-yaml|picomatch|leven|ignore|@noble\/hashes|ajv\/dist\/runtime)\b/,
        /^(markdown-it|markdown-table|string-width|gpt-tokenizer|import-meta-resolve)\b/,
      ],
      external: ["./precomputed.json"],
      esbuildPlugins: [...STAND_INS, lookingUp, indexedTokenizer, licences],
      onSuccess: () => linkBinary("dist/modules"),
    },
  ];
});
