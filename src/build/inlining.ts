import { cpSync, readdirSync } from "node:fs";
import type { Plugin } from "esbuild";

/** Stands in for modules that an inlined package requires for a feature that we never use. */
function unused(name: string, filter: RegExp): Plugin {
  return {
    name: `unused-in-${name}`,
    setup(build) {
      build.onResolve({ filter }, ({ importer }) =>
        importer.replaceAll("\\", "/").includes(`node_modules/${name}/`) ? { path: "unused", namespace: name } : undefined,
      );
      build.onLoad({ filter: /./, namespace: name }, () => ({ contents: "module.exports = function () {};" }));
    },
  };
}

/** `events` would break a user's bundler, and the others would slow the start. */
export const STAND_INS = [
  unused("nunjucks", /^events$/),
  unused("commander", /^node:child_process$/),
  unused("cosmiconfig", /^(\.\/loaders|env-paths|os)$/),
];

/** Ships the licence of each package that is inlined. The binary inlines all that the library does. */
export const licences: Plugin = {
  name: "licences",
  setup(build) {
    build.onEnd(({ metafile }) => {
      const folders = Object.keys(metafile?.inputs ?? {}).flatMap(
        (file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? [],
      );
      for (const folder of new Set(folders)) {
        const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
        cpSync(`${folder}/${file}`, `dist/licenses/${folder.split("node_modules/").pop()}.txt`);
      }
    });
  },
};
