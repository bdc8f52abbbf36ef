import type { DataMap } from "../contracts/data.js";
import { attempt, IoriPromptError, lines, type OnWarning } from "../contracts/error.js";
import { keyPath } from "../contracts/faults.js";
import type { PresetData } from "../contracts/generated/config.js";
import { didYouMean } from "../contracts/near-match.js";
import { builtIns } from "../presets/built-ins.js";
import { TEMPLATE_KEYS, toLayer } from "../presets/layer.js";
import {
  buildRegistry,
  type Definition,
  define,
  type PresetDefinition,
  type Registry,
  toDefinition,
} from "../presets/registry.js";
import type { ResolvedPreset } from "../presets/resolve.js";
import type { OnFault } from "../presets/template-stack.js";
import type { FoundConfig } from "./config.js";
import { discoverPacks, type Located, locatePlugin } from "./locate-plugin.js";

/** Hears of a fault that would stop the load. Where it returns, the load goes on. `partly` is the broken preset. */
export type OnLoadFault = (error: IoriPromptError, name?: string, partly?: ResolvedPreset) => void;

interface Loading {
  readonly config: FoundConfig;
  readonly plugins: readonly PresetDefinition[];
  readonly discover: boolean;
  readonly onFault: OnLoadFault;
  /** For a fault in a pack that was only discovered. */
  readonly warn: OnWarning;
}

/** An entry of `prompt.presets`: an adjustment where the name exists, and else a definition. */
function applyEntry(definitions: Map<string, Definition>, name: string, data: PresetData, file: string): void {
  const origin = `${file}, ${keyPath(`/prompt/presets/${name}`)}`;
  const invalid = (fault: string, hint?: string) =>
    new IoriPromptError("CONFIG_INVALID", lines(`${origin} ${fault}`, hint));
  if (data.name !== undefined && data.name !== name)
    throw invalid(`has another name, "${data.name}"`, "The key is the name.");
  const layer = toLayer({ ...data, name }, { origin });
  const existing = definitions.get(name);
  if (existing && data.extends !== undefined) {
    throw invalid(
      `adjusts the preset from ${existing.layers[0]?.origin}, and so cannot set extends`,
      "Give it a new name.",
    );
  }
  if (existing) {
    definitions.set(name, { ...existing, layers: [...existing.layers, { ...layer, adjusts: true }] });
    return;
  }
  const near = didYouMean(name, definitions.keys());
  // A template that quotes `parent` and has none was meant as an adjustment too.
  const quotesParent = TEMPLATE_KEYS.some((key) => /\{\{-?\s*parent\b/.test(JSON.stringify(data[key] ?? "")));
  if (!data.extends && (!data.user_template || (near && quotesParent))) {
    throw invalid(
      "adjusts a preset that does not exist",
      near ?? "To define a new one, give it extends or user_template.",
    );
  }
  define(definitions, { layers: [layer] });
}

/** The built-ins, the program's presets, the listed and discovered plugins, and last the config's own entries. */
export async function loadRegistry({ config, plugins, discover, onFault, warn }: Loading): Promise<Registry> {
  const { root, name: file, data } = config;
  const definitions = new Map(builtIns.definitions);
  for (const plugin of plugins) define(definitions, toDefinition(plugin));

  const loaded = new Map<string, string>();
  const discovered = new Set<string>();
  const skip: OnFault = ({ message }) => warn(`skipped a discovered pack: ${message}`);
  const load = async (use: string, options: DataMap | undefined, asker: string, isListed: boolean) => {
    const fail = isListed ? onFault : skip;
    const plugin: Located | undefined = attempt(() => locatePlugin(use, root, asker), fail);
    const how = JSON.stringify([options, plugin?.specifier === plugin?.manifest?.name ? undefined : plugin?.specifier]);
    if (!plugin || (isListed ? loaded.get(plugin.path) === how : loaded.has(plugin.path))) return;
    loaded.set(plugin.path, how);
    const { loadPlugin } = await import("./load-plugin.js");
    const layers = await loadPlugin(plugin, options, root, fail).catch((error) => {
      if (!(error instanceof IoriPromptError)) throw error;
      fail(
        isListed && error.code === "PLUGIN_FAILED"
          ? new IoriPromptError(error.code, lines(error.message, `Listed in ${asker}.`), { cause: error.cause })
          : error,
      );
      return [];
    });
    for (const layer of layers) {
      if (!isListed) discovered.add(layer.name);
      attempt(
        () => define(definitions, { layers: [layer] }),
        (error) => (error.code === "PRESET_DUPLICATE" ? onFault : fail)(error),
      );
    }
  };

  for (const [index, entry] of (data.prompt?.plugins ?? []).entries()) {
    const { use, options } = typeof entry === "string" ? { use: entry, options: undefined } : entry;
    await load(use, options, `${file}, prompt.plugins[${index}]`, true);
  }
  const packs =
    discover && data.prompt?.discover !== false
      ? attempt(
          () => discoverPacks(root),
          ({ message }) => warn(message),
        )
      : undefined;
  for (const name of packs?.names ?? []) await load(name, undefined, `${packs?.asker}`, false);

  for (const [name, entry] of Object.entries(data.prompt?.presets ?? {})) {
    discovered.delete(name);
    attempt(
      () => applyEntry(definitions, name, entry, file),
      (error) => onFault(error, name),
    );
  }
  return buildRegistry(definitions, (faults, name, partly) => {
    for (const fault of faults) {
      if (discovered.has(name)) skip(fault);
      else onFault(fault, name, partly);
    }
  });
}
