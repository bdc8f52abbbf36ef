import { chmodSync, rmSync } from "node:fs";
import { basename, isAbsolute } from "node:path";
import { transform } from "esbuild";
import { type Plugin, rollup } from "rollup";
import { PURE } from "./precompute.js";

const asCommonJs: Plugin = {
  name: "as-common-js",
  // All but a project's plugins is required: an `import()` would start the slower loader of ES modules.
  renderDynamicImport({ targetModuleId }) {
    if (!targetModuleId) return null;
    return basename(targetModuleId).replace(/-\w+\.js$/, "") in PURE
      ? { left: "require(", right: ")" }
      : { left: "Promise.resolve().then(() => require(", right: "))" };
  },
  renderChunk: async (code) => (await transform(code, { minify: true, format: "cjs" })).code,
};

/**
 * Turns the binary's ES modules into minified CommonJS, which Node loads fastest. Node parses all of a file, so the
 * first holds just what every command needs. esbuild cannot split CommonJS, and Rollup can.
 */
export async function linkBinary(modules: string): Promise<void> {
  const bundle = await rollup({ input: `${modules}/cli.js`, external: (id) => !id.startsWith(".") && !isAbsolute(id) });
  await bundle.write({
    dir: "dist",
    format: "cjs",
    entryFileNames: "cli.cjs",
    chunkFileNames: "cli-[name].cjs",
    hoistTransitiveImports: false,
    externalLiveBindings: false,
    generatedCode: "es2015",
    plugins: [asCommonJs],
  });
  chmodSync("dist/cli.cjs", 0o755);
  rmSync(modules, { recursive: true });
}
