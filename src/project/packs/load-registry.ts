import type { DataMap } from "../../core/base/data.js";
import { attempt, IoriPromptError, lines, type OnWarning } from "../../core/base/error.js";
import { didYouMean } from "../../core/base/near-match.js";
import type { PresetData } from "../../core/generated/config.js";
import { keyPath } from "../../core/schema/faults.js";
import { builtIns } from "../../prompt/presets/built-ins.js";
import { TEMPLATE_KEYS, toLayer } from "../../prompt/presets/layer.js";
import {
  buildRegistry,
  type Definition,
  define,
  type OwnRegistry,
  type PresetDefinition,
  toDefinition,
} from "../../prompt/presets/registry.js";
import type { ResolvedPreset } from "../../prompt/presets/resolve.js";
import type { OnFault } from "../../prompt/presets/template-stack.js";
import type { ConfigFile, FoundConfig } from "../config/find-config.js";
import { discoverPacks, type Located, locatePlugin } from "../config/locate-plugin.js";
import { noParts, type Parts, unpack } from "./pack-parts.js";

/** Is told of a fault that would stop the load. Where it returns, the load goes on. `partly` is the broken preset. */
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
function applyEntry(
  definitions: Map<string, Definition>,
  name: string,
  data: PresetData,
  { name: file, installed }: ConfigFile,
): void {
  const origin = `${file}, ${keyPath(`/prompt/presets/${name}`)}`;
  const invalid = (fault: string, hint?: string) =>
    new IoriPromptError("CONFIG_INVALID", lines(`${origin} ${fault}`, hint));
  if (data.name !== undefined && data.name !== name)
    throw invalid(`has another name, "${data.name}"`, "The key is the name.");
  const layer = toLayer({ ...data, name }, { origin, installed });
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
  readonly parts: Parts;
}

/** A plugin to load. `asker` is what messages call the place that names it. */
interface Wanted {
  readonly use: string;
  readonly options?: DataMap;
  readonly asker: string;
  readonly isListed: boolean;
  /** Where its path or its package is looked for. */
  readonly base: string;
  /** The installed package whose config names it. */
  readonly installed?: string;
}

/** Where several configs list one package, the last says with which options. */
function listedPlugins({ files }: FoundConfig): Wanted[] {
  const useOf = (entry: string | { use: string }) => (typeof entry === "string" ? entry : entry.use);
  return files.flatMap(({ name: file, data, inline, base, installed }, place) => {
    const later = files.slice(place + 1).flatMap((each) => each.data.prompt?.plugins?.map(useOf) ?? []);
    return (data.prompt?.plugins ?? []).flatMap((entry, index) =>
      inline?.has(index) || (!useOf(entry).startsWith(".") && later.includes(useOf(entry)))
        ? []
        : {
            ...(typeof entry === "string" ? { use: entry } : entry),
            asker: `${file}, prompt.plugins[${index}]`,
            isListed: true,
            base,
            installed,
          },
    );
  });
}

/** What a config in code has as objects or functions. */
async function addInlinePlugins({ definitions, parts }: Collected, { config, onFault }: Loading): Promise<void> {
  for (const { name: file, inline = [] } of config.files) {
    for (const [index, given] of inline) {
      const name = `${file}, prompt.plugins[${index}]`;
      const { exportsOf } = await import("./load-plugin.js");
      const exported = await exportsOf({ name }, async () => given).catch(failing(onFault));
      for (const preset of attempt(() => unpack(exported, name, parts), onFault) ?? [])
        attempt(() => define(definitions, toDefinition(preset, name)), onFault);
    }
  }
}

const failing = (fail: OnFault) => (error: unknown) => {
  if (!(error instanceof IoriPromptError)) throw error;
  fail(error);
  return [];
};

function discoveredPacks({ config, discover, warn }: Loading): Wanted[] {
  if (!discover || config.data.prompt?.discover === false) return [];
  const packs = attempt(
    () => discoverPacks(config.root),
    ({ message }) => warn(message),
  );
  return packs?.names.map((use) => ({ use, asker: packs.asker, isListed: false, base: config.root })) ?? [];
}

const skipping =
  (warn: OnWarning): OnFault =>
  ({ message }) =>
    warn(`skipped a discovered pack: ${message}`);

async function layersOf(plugin: Located, { options, asker, isListed, base }: Wanted, parts: Parts, fail: OnFault) {
  const { loadPlugin } = await import("./load-plugin.js");
  const withAsker = (error: IoriPromptError) =>
    isListed && error.code === "PLUGIN_FAILED"
      ? new IoriPromptError(error.code, lines(error.message, `Listed in ${asker}.`), { cause: error.cause })
      : error;
  return loadPlugin(plugin, options, base, fail, isListed ? parts : noParts()).catch(
    failing((error) => fail(withAsker(error))),
  );
}

async function addPlugin({ definitions, loaded, discovered, parts }: Collected, wanted: Wanted, loading: Loading) {
  const { use, options, asker, isListed, base } = wanted;
  const { config, onFault, warn } = loading;
  const fail = isListed ? onFault : skipping(warn);
  const plugin: Located | undefined = attempt(() => locatePlugin(use, config.root, asker, base), fail);
  const how = JSON.stringify([options, plugin?.specifier === plugin?.manifest?.name ? undefined : plugin?.specifier]);
  if (!plugin || (isListed ? loaded.get(plugin.path) === how : loaded.has(plugin.path))) return;
  loaded.set(plugin.path, how);
  const installed = plugin.specifier ?? wanted.installed;
  for (const layer of await layersOf(plugin, wanted, parts, fail)) {
    if (!isListed) discovered.add(layer.name);
    attempt(
      () => define(definitions, { layers: [{ ...layer, installed }] }),
      (error) => (error.code === "PRESET_DUPLICATE" ? onFault : fail)(error),
    );
  }
}

function addConfigEntries({ definitions, discovered }: Collected, { config, onFault }: Loading): void {
  const entries = config.files.flatMap((file) =>
    Object.entries(file.data.prompt?.presets ?? {}).map((each) => [...each, file] as const),
  );
  for (const [name, entry, file] of entries) {
    discovered.delete(name);
    attempt(
      () => applyEntry(definitions, name, entry, file),
      (error) => onFault(error, name),
    );
  }
}

/** The built-ins, the program's presets, the listed and discovered plugins, and last the config's own entries. */
export async function loadRegistry(loading: Loading): Promise<{ registry: OwnRegistry; parts: Parts }> {
  const { config, plugins, onFault, warn } = loading;
  const collected: Collected = {
    definitions: new Map(builtIns.definitions),
    loaded: new Map(),
    discovered: new Set(),
    parts: noParts(),
  };
  for (const plugin of plugins) define(collected.definitions, toDefinition(plugin));
  await addInlinePlugins(collected, loading);
  for (const wanted of listedPlugins(config)) await addPlugin(collected, wanted, loading);
  for (const wanted of discoveredPacks(loading)) await addPlugin(collected, wanted, loading);
  addConfigEntries(collected, loading);
  const registry = buildRegistry(collected.definitions, (faults, name, partly) => {
    for (const fault of faults) {
      if (collected.discovered.has(name)) skipping(warn)(fault);
      else onFault(fault, name, partly);
    }
  });
  return { registry, parts: collected.parts };
}
