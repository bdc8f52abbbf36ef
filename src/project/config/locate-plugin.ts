import { realpathSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { type DataMap, isMap } from "../../core/base/data.js";
import { IoriPromptError, lines } from "../../core/base/error.js";
import { pathFrom, statOf, typedPath, upToGitRoot, upward } from "../../core/files/paths.js";
import { readJson } from "../../core/files/read.js";

/** A plugin on the disk. Its `path` has no link in it, so that a pack is the same however it was named. */
export interface Located {
  readonly path: string;
  /** What messages call it. */
  readonly name: string;
  /** The package.json of a pack. */
  readonly manifest?: DataMap;
  /** What to import, for an installed package. */
  readonly specifier?: string;
}

const PACK_NAME = /^(@[^/]+\/)?iori-preset-/;

function manifestIn(folder: string, name: string): DataMap | undefined {
  const path = join(folder, "package.json");
  const manifest = statOf(path) && readJson(path, name);
  return isMap(manifest) ? manifest : undefined;
}

/** `asker` is the file that names the plugin, and `base` is where that starts its paths. */
export function locatePlugin(use: string, root: string, asker: string, base = root, what = "plugin"): Located {
  if (/^\.\.?([/\\]|$)/.test(use) || isAbsolute(use)) {
    const path = resolve(base, typedPath(use));
    const name = pathFrom(root, path) || ".";
    if (statOf(path)) return { path: realpathSync(path), name, manifest: manifestIn(path, `${name}/package.json`) };
    throw new IoriPromptError(
      "PLUGIN_NOT_FOUND",
      lines(`${asker} names the ${what} ${use}, which does not exist`, `Looked for ${path}.`),
    );
  }
  // Node's own lookup cannot find a data-only pack, which has nothing to import, and `exports` may hide a manifest.
  const packageName = use.split("/", use.startsWith("@") ? 2 : 1).join("/");
  for (const parent of upward(base)) {
    const folder = join(parent, "node_modules", packageName);
    const manifest = manifestIn(folder, `${packageName}/package.json`);
    if (manifest) return { path: realpathSync(folder), name: use, manifest, specifier: use };
  }
  const fix = statOf(resolve(base, use))
    ? `For the local path, write ./${use}`
    : `Install it: npm install --save-dev ${packageName}`;
  throw new IoriPromptError(
    "PLUGIN_NOT_FOUND",
    lines(
      `${asker} names the ${what === "plugin" ? "pack" : what} ${use}, which is not installed`,
      `Looked in node_modules from ${base} upward.`,
      fix,
    ),
  );
}

/** The packs among the direct dependencies of the nearest package.json. */
export function discoverPacks(root: string): { names: string[]; asker: string } {
  const folder = [...upToGitRoot(root)].find((parent) => statOf(join(parent, "package.json"))) ?? root;
  const asker = pathFrom(root, join(folder, "package.json"));
  const { dependencies, devDependencies } = manifestIn(folder, asker) ?? {};
  const names = Object.keys({ ...(dependencies as DataMap), ...(devDependencies as DataMap) });
  return { names: names.filter((name) => PACK_NAME.test(name)).sort(), asker };
}

/** A pack resolves from the config that names it, as an `import` there would, wherever we are installed. */
export async function entryOf({ path, manifest, specifier }: Located, root: string): Promise<string> {
  if (!manifest) return pathToFileURL(path).href;
  if (!specifier && !manifest.exports) return pathToFileURL(resolve(path, `${manifest.main ?? "index.js"}`)).href;
  const { resolve: resolveImport } = await import("import-meta-resolve");
  return resolveImport(
    specifier ?? `${manifest.name}`,
    pathToFileURL(join(specifier ? root : path, "package.json")).href,
  );
}
