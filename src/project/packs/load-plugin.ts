import { dirname, join, resolve } from "node:path";
import { type DataMap, isMap, present } from "../../core/base/data.js";
import { attempt, IoriPromptError, lines } from "../../core/base/error.js";
import { VERSION } from "../../core/base/version.js";
import { importModule } from "../../core/files/import-module.js";
import { statOf } from "../../core/files/paths.js";
import { describeValue } from "../../core/schema/faults.js";
import { type Layer, pluginLayer } from "../../prompt/presets/layer.js";
import type { OnFault } from "../../prompt/presets/template-stack.js";
import { whyNotLoaded } from "../config/load-failure.js";
import { entryOf, type Located } from "../config/locate-plugin.js";
import { type Parts, unpack } from "./pack-parts.js";
import { readPresetFolders } from "./preset-folder.js";

export const DATA_KEY = "iori-prompt-presets";

const failed = ({ name }: Pick<Located, "name">, fault: string, hint?: string, cause?: unknown) =>
  new IoriPromptError(
    "PLUGIN_FAILED",
    lines(`the plugin ${name} ${fault}`, hint),
    cause === undefined ? {} : { cause },
  );

async function checkPeerRange(plugin: Located): Promise<void> {
  const range = (plugin.manifest?.peerDependencies as DataMap | undefined)?.["iori-prompt"];
  if (typeof range !== "string") return;
  const { satisfies, validRange } = await import("semver");
  // A range such as `workspace:*` is the package manager's affair.
  if (validRange(range) && !satisfies(VERSION, range, { includePrerelease: true })) {
    throw failed(plugin, `needs iori-prompt ${range}, and this is ${VERSION}`, "Update one of the two.");
  }
}

/** What a module exports, or what its function gives for some options. */
export async function exportsOf(
  plugin: Pick<Located, "name">,
  load: () => Promise<unknown>,
  options?: DataMap,
): Promise<unknown[]> {
  let exported: unknown;
  try {
    exported = await load();
    // CommonJS that was transpiled from `export default`.
    if (isMap(exported) && "default" in exported) exported = exported.default;
    if (typeof exported === "function") exported = await exported(structuredClone(options ?? {}));
    else if (options) throw new Error("it is given options, and does not export a function that could take them");
  } catch (cause) {
    const [reason, hint] = whyNotLoaded(cause);
    throw failed(plugin, `failed to load: ${reason}`, hint, cause);
  }
  if (Array.isArray(exported) || isMap(exported)) return [exported].flat();
  const hint =
    "Its default export must be a preset, a list of presets, a pack, or a function that returns one of those.";
  throw failed(plugin, exported === undefined ? "exports no preset" : `exports ${describeValue(exported)}`, hint);
}

/** The presets of a folder, a module or a pack, whose other parts go into `parts`. None of a data-only pack's code is run. */
export async function loadPlugin(
  plugin: Located,
  options: DataMap | undefined,
  root: string,
  onFault: OnFault,
  parts: Parts,
): Promise<Layer[]> {
  const { path, name, manifest } = plugin;
  await checkPeerRange(plugin);
  const version = typeof manifest?.version === "string" ? manifest.version : undefined;
  const pack = { name: `${manifest?.name ?? name}`, ...present({ version, options }) };
  const dataFolder = manifest?.[DATA_KEY];
  const hasCode =
    plugin.specifier ||
    manifest?.main ||
    manifest?.exports ||
    statOf(path)?.isFile() ||
    (manifest && statOf(join(path, "index.js")));
  if (dataFolder === undefined && hasCode) {
    const presets = unpack(
      await exportsOf(plugin, async () => (await importModule(await entryOf(plugin, root))).default, options),
      name,
      parts,
    );
    const source = { origin: name, pack, folder: manifest ? path : dirname(path) };
    return presets.flatMap((preset) => attempt(() => pluginLayer(preset, source), onFault) ?? []);
  }
  if (options)
    throw failed(
      plugin,
      "is given options, and has no code that could take them",
      "Adjust its presets under prompt.presets.",
    );
  if (dataFolder === undefined) return readPresetFolders(plugin, undefined, onFault);
  if (typeof dataFolder !== "string")
    throw failed(plugin, `has ${describeValue(dataFolder)} as "${DATA_KEY}", and not a folder's path`);
  return readPresetFolders(
    { path: resolve(path, dataFolder), name: join(name, dataFolder).replaceAll("\\", "/") },
    pack,
    onFault,
  );
}
