import { cpSync, readdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import type { Plugin } from "esbuild";
import { raise } from "../core/base/error.js";
import { KIND, writeIndex } from "../prompt/tokens/token-index.js";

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
export const STAND_INS = [unused("nunjucks", /^events$/), unused("cosmiconfig", /^(\.\/loaders|env-paths|os)$/)];

/** By the version of Unicode that the encoding is pinned to, whatever this Node's is. */
function kindFinder(): (character: string) => string {
  const ranges = createRequire(resolve("package.json"))("gpt-tokenizer/encodingParams/unicode16Data");
  const [letter, number, upper, lower] = ["LETTER", "NUMBER", "O200K_UPPER", "O200K_LOWER"].map(
    (name) =>
      new RegExp(
        `[${ranges[`UNICODE_16_${name}_RANGES`] ?? raise(new Error(`gpt-tokenizer has no ranges for ${name}`))}]`,
        "u",
      ),
  ) as [RegExp, RegExp, RegExp, RegExp];
  return (character) => {
    // The long s counts as one in `it's`.
    if (character < "\x80" || character === "ſ") return character.normalize("NFKC");
    if (upper.test(character))
      return !lower.test(character) ? KIND.upper : letter.test(character) ? KIND.caseless : KIND.mark;
    if (lower.test(character)) return KIND.lower;
    return number.test(character) ? KIND.number : /\p{White_Space}/u.test(character) ? KIND.space : KIND.other;
  };
}

/** Writes the file that indexed-o200k.ts reads, and puts that module in its place. */
export const indexedTokenizer: Plugin = {
  name: "indexed-tokenizer",
  async setup(build) {
    const { default: ranks } = await import("gpt-tokenizer/bpeRanks/o200k_base");
    const tokens = ranks.map((token) => Buffer.from(token));
    writeFileSync("dist/o200k.bin", writeIndex(tokens, kindFinder()));
    build.onResolve({ filter: /^gpt-tokenizer\/encoding\// }, () => ({
      path: resolve("src/prompt/tokens/indexed-o200k.ts"),
    }));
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
