import type { DataMap } from "../base/data.js";
import { toList } from "../base/data.js";
import { attempt, IoriPromptError, lines, type OnWarning } from "../base/error.js";
import { didYouMean } from "../base/near-match.js";
import type { FoundConfig } from "../config/find-config.js";
import type { PresetData } from "../generated/config.js";
import { builtIns } from "../presets/built-ins.js";
import { TEMPLATE_KEYS, toLayer } from "../presets/layer.js";
import type { OwnRegistry } from "../presets/registry.js";
import { buildRegistry, type Definition, define, type PresetDefinition, toDefinition } from "../presets/registry.js";
import type { ResolvedPreset } from "../presets/resolve.js";
import type { OnFault } from "../presets/template-stack.js";
import { keyPath } from "../schema/faults.js";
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
    definitions.set(name, { whole: existing.whole, layers: [...existing.layers, { ...layer, adjusts: true }] });
    return;
  }
  const near = didYouMean(name, definitions.keys());
  // A template that quotes `parent` and has none was meant as an adjustment too.
  const quotesParent = TEMPLATE_KEYS.some((key) => /\{\{-?\s*parent\b/.test(JSON.stringify(data[key] ?? "")));
  // So was a lone system template under a name that is nearly another's, unless it says that it has no user template.
  const isWhole = data.user_template || (data.system_template && (!near || data.user_template === null));
  if (!data.extends && (!isWhole || (near && quotesParent))) {
    const hint = "To define a new one, give it extends or user_template, which may be null beside a system_template.";
    throw invalid("adjusts a preset that does not exist", near ? `${near} ${hint}` : hint);
  }
  define(definitions, { layers: [layer] });
}

/** The definitions so far, and what the later steps must know of them. */
interface Collected {
  readonly definitions: Map<string, Definition>;
  /** The path of each plugin that was loaded, with the options and the entry point that it was loaded with. */
  readonly loaded: Map<string, string>;
  /** The presets that nobody asked for. A fault in one is only a warning. */
  readonly discovered: Set<string>;
}

/** A plugin to load. `asker` is what messages call the place that names it. */
interface Wanted {
  readonly use: string;
  readonly options?: DataMap;
  readonly asker: string;
  readonly isListed: boolean;
}

function listedPlugins({ name: file, data, inline }: FoundConfig): Wanted[] {
  return (data.prompt?.plugins ?? []).flatMap((entry, index) =>
    inline?.has(index)
      ? []
      : {
          ...(typeof entry === "string" ? { use: entry } : entry),
          asker: `${file}, prompt.plugins[${index}]`,
          isListed: true,
        },
  );
}

function addInlinePresets({ definitions }: Collected, { config, onFault }: Loading): void {
  for (const [index, presets] of config.inline ?? []) {
    const origin = `${config.name}, prompt.plugins[${index}]`;
    for (const preset of toList(presets)) attempt(() => define(definitions, toDefinition(preset, origin)), onFault);
  }
}

function discoveredPacks({ config, discover, warn }: Loading): Wanted[] {
  if (!discover || config.data.prompt?.discover === false) return [];
  const packs = attempt(
    () => discoverPacks(config.root),
    ({ message }) => warn(message),
  );
  return packs?.names.map((use) => ({ use, asker: packs.asker, isListed: false })) ?? [];
}

const skipping =
  (warn: OnWarning): OnFault =>
  ({ message }) =>
    warn(`skipped a discovered pack: ${message}`);

async function layersOf(plugin: Located, { options, asker, isListed }: Wanted, root: string, fail: OnFault) {
  const { loadPlugin } = await import("./load-plugin.js");
  return loadPlugin(plugin, options, root, fail).catch((error) => {
    if (!(error instanceof IoriPromptError)) throw error;
    fail(
      isListed && error.code === "PLUGIN_FAILED"
        ? new IoriPromptError(error.code, lines(error.message, `Listed in ${asker}.`), { cause: error.cause })
        : error,
    );
    return [];
  });
}

async function addPlugin({ definitions, loaded, discovered }: Collected, wanted: Wanted, loading: Loading) {
  const { use, options, asker, isListed } = wanted;
  const { config, onFault, warn } = loading;
  const fail = isListed ? onFault : skipping(warn);
  const plugin: Located | undefined = attempt(() => locatePlugin(use, config.root, asker), fail);
  const how = JSON.stringify([options, plugin?.specifier === plugin?.manifest?.name ? undefined : plugin?.specifier]);
  if (!plugin || (isListed ? loaded.get(plugin.path) === how : loaded.has(plugin.path))) return;
  loaded.set(plugin.path, how);
  for (const layer of await layersOf(plugin, wanted, config.root, fail)) {
    if (!isListed) discovered.add(layer.name);
    attempt(
      () => define(definitions, { layers: [layer] }),
      (error) => (error.code === "PRESET_DUPLICATE" ? onFault : fail)(error),
    );
  }
}

function addConfigEntries({ definitions, discovered }: Collected, { config, onFault }: Loading): void {
  for (const [name, entry] of Object.entries(config.data.prompt?.presets ?? {})) {
    discovered.delete(name);
    attempt(
      () => applyEntry(definitions, name, entry, config.name),
      (error) => onFault(error, name),
    );
  }
}

/** The built-ins, the program's presets, the listed and discovered plugins, and last the config's own entries. */
export async function loadRegistry(loading: Loading): Promise<OwnRegistry> {
  const { config, plugins, onFault, warn } = loading;
  const collected: Collected = { definitions: new Map(builtIns.definitions), loaded: new Map(), discovered: new Set() };
  for (const plugin of plugins) define(collected.definitions, toDefinition(plugin));
  addInlinePresets(collected, loading);
  for (const wanted of listedPlugins(config)) await addPlugin(collected, wanted, loading);
  for (const wanted of discoveredPacks(loading)) await addPlugin(collected, wanted, loading);
  addConfigEntries(collected, loading);
  return buildRegistry(collected.definitions, (faults, name, partly) => {
    for (const fault of faults) {
      if (collected.discovered.has(name)) skipping(warn)(fault);
      else onFault(fault, name, partly);
    }
  });
}
