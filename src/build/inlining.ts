import { cpSync, readdirSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import type { Plugin } from "esbuild";
import { writeIndex } from "./token-index.js";

/** Stands in for modules that an inlined package requires for a feature that we never use. */
function unused(name: string, filter: RegExp): Plugin {
  return {
    name: `unused-in-${name}`,
    setup(build) {
      build.onResolve({ filter }, ({ importer }) =>
        importer.replaceAll("\\", "/").includes(`node_modules/${name}/`)
          ? { path: "unused", namespace: name }
          : undefined,
      );
      build.onLoad({ filter: /./, namespace: name }, () => ({ contents: "module.exports = function () {};" }));
    },
  };
}

/** `events` would break a user's bundler, and the others would slow the start. */
export const STAND_INS = [
  // The reader of Google's key files, whose rule we leave out.
  unused("@secretlint/secretlint-rule-preset-recommend", /^\.\/index-BD/),
  unused("nunjucks", /^events$/),
  unused("cosmiconfig", /^(\.\/loaders|env-paths|os)$/),
];

/** Writes the files that indexed-o200k.ts reads, and puts that module in its place. */
export const indexedTokenizer: Plugin = {
  name: "indexed-tokenizer",
  async setup(build) {
    const { default: ranks } = await import("gpt-tokenizer/bpeRanks/o200k_base");
    const standsForBytes = (token: unknown) => typeof token !== "string" || Buffer.byteLength(token) === 1;
    writeFileSync("dist/o200k.json", JSON.stringify([...ranks.entries()].filter(([, token]) => standsForBytes(token))));
    writeFileSync("dist/o200k.bin", writeIndex(ranks.map((token) => (standsForBytes(token) ? "" : `${token}`))));
    build.onResolve({ filter: /^gpt-tokenizer\/encoding\// }, () => ({ path: resolve("src/build/indexed-o200k.ts") }));
  },
};

/** Ships the licence of each package that is inlined. */
export const licences: Plugin = {
  name: "licences",
  setup(build) {
    build.onEnd(({ metafile }) => {
      const folders = Object.keys(metafile?.inputs ?? {}).flatMap(
        (file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? [],
      );
      for (const folder of new Set(folders)) {
        const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
        if (!file) throw new Error(`${folder} is inlined, and has no licence file to ship`);
        cpSync(`${folder}/${file}`, `dist/licenses/${folder.split("node_modules/").pop()}.txt`);
      }
    });
  },
};
