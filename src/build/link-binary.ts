import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { isAbsolute } from "node:path";
import { transform } from "esbuild";
import { type Plugin, rollup } from "rollup";

const BOOT = { loader: "ts", format: "cjs", minify: true } as const;

const asCommonJs: Plugin = {
  name: "as-common-js",
  // All but a project's plugins is required: an `import()` would start the slower loader of ES modules.
  renderDynamicImport: ({ targetModuleId }) =>
    targetModuleId ? { left: "Promise.resolve().then(() => require(", right: "))" } : { left: "import(", right: ")" },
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
    entryFileNames: "cli-main.cjs",
    chunkFileNames: "cli-[name].cjs",
    hoistTransitiveImports: false,
    externalLiveBindings: false,
    generatedCode: "es2015",
    plugins: [asCommonJs],
  });
  rmSync(modules, { recursive: true });
  writeFileSync("dist/cli.cjs", (await transform(readFileSync("src/shells/cli/boot.ts", "utf8"), BOOT)).code, {
    mode: 0o755,
  });
}
