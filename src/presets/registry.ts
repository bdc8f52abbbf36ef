import { byText, remember } from "../contracts/data.js";
import { attempt, IoriPromptError, lines, raise } from "../contracts/error.js";
import { suggest } from "../contracts/near-match.js";
import { type Layer, pluginLayer } from "./layer.js";
import type { Localized, PresetPlugin } from "./plugin.js";
import { isResolved, type ResolvedPreset, resolveLayers } from "./resolve.js";
import { isStored, type StoredPreset, storedLayers } from "./stored.js";

/** What a registry takes: a plugin with any inputs, or an entry of `presets --export`. */
export type PresetDefinition =
  | PresetPlugin
  // With no second signature for its templates, a plugin that is written in place gets the types of their variables.
  | (Omit<PresetPlugin<object>, "systemTemplate" | "userTemplate"> & {
      [Key in "systemTemplate" | "userTemplate"]?: Localized<string | CallableFunction> | null;
    })
  | StoredPreset;

/** An immutable set of presets. */
export interface Registry {
  /** Throws `PRESET_NOT_FOUND`, with the near match, for a name that it lacks. */
  get(name: string): ResolvedPreset;
  /** All of them, by name. */
  list(): ResolvedPreset[];
  /** A new registry with these too. */
  with(plugins: readonly PresetDefinition[]): Registry;
  /** @internal */
  readonly definitions: ReadonlyMap<string, Definition>;
}

export interface Definition {
  /** A definition and its adjustments or, for a `whole` one, its ancestors too. */
  readonly layers: readonly Layer[];
  readonly whole?: boolean;
}

export const BUILT_IN = "built-in";

const nameOf = ({ layers }: Definition) => (layers.at(-1) as Layer).name;
const originOf = ({ layers }: Definition) => (layers[0] as Layer).origin;

export function toDefinition(plugin: unknown, origin = "program"): Definition {
  return isStored(plugin)
    ? { layers: storedLayers(plugin, "export"), whole: true }
    : { layers: [pluginLayer(plugin, { origin })] };
}

/** Adds a definition under its name. Only an export of a built-in may take a name that is taken. */
export function define(definitions: Map<string, Definition>, definition: Definition): void {
  const [name, origin] = [nameOf(definition), originOf(definition)];
  const other = definitions.get(name);
  if (other && !(definition.whole && originOf(other) === BUILT_IN)) {
    const hint = "Rename one. To change a preset, extend it, or adjust it under prompt.presets in the config.";
    throw new IoriPromptError(
      "PRESET_DUPLICATE",
      lines(`two presets are named ${name}`, originOf(other), origin, hint),
    );
  }
  if (!other && name.startsWith("default.") && origin !== BUILT_IN) {
    const hint = suggest(
      name,
      [...definitions.keys()].filter((known) => known.startsWith("default.")),
    );
    throw new IoriPromptError(
      "PRESET_INVALID",
      lines(`preset ${name} (${origin}): default.* is kept for the built-ins`, hint),
    );
  }
  definitions.set(name, definition);
}

/** The layers of a definition, after those of its ancestors. */
function lineage(
  definition: Definition,
  all: ReadonlyMap<string, Definition>,
  below: readonly Definition[] = [],
): readonly Layer[] {
  const parentName = definition.layers[0]?.fields.extends;
  if (definition.whole || !parentName) return definition.layers;
  const parent = all.get(parentName);
  const who = `preset ${nameOf(definition)} (${originOf(definition)})`;
  if (!parent) {
    const hint = suggest(parentName, all.keys());
    throw new IoriPromptError("PRESET_NOT_FOUND", lines(`${who} extends the unknown preset "${parentName}"`, hint));
  }
  const trail = [...below, definition];
  if (trail.includes(parent)) {
    const cycle = [...trail.slice(trail.indexOf(parent)), parent].map(nameOf).join(" → ");
    throw new IoriPromptError("EXTENDS_CYCLE", lines(`${who} is in a cycle of extends`, cycle));
  }
  return [...lineage(parent, all, trail), ...definition.layers];
}

/**
 * Resolves every preset now, so that a broken one fails at load; only untouched built-ins wait for their first use.
 * Where `onFault` returns, the registry goes without that preset. It is given what could be resolved of it.
 */
export function buildRegistry(
  all: ReadonlyMap<string, Definition>,
  onFaults: (faults: IoriPromptError[], name: string, partly?: ResolvedPreset) => void = ([first]) => raise(first),
): Registry {
  const definitions = new Map(all);
  const resolved = new Map<string, ResolvedPreset>();
  for (const [name, definition] of all) {
    if (definition.layers.every(({ origin }) => origin === BUILT_IN)) continue;
    const faults: IoriPromptError[] = [];
    const note = (fault: IoriPromptError) => faults.push(fault);
    const preset = attempt(() => resolveLayers(lineage(definition, all), note), note);
    if (preset && faults.length === 0) {
      resolved.set(name, preset);
    } else {
      onFaults(faults, name, preset);
      definitions.delete(name);
    }
  }

  const get = (name: string): ResolvedPreset => {
    const definition = definitions.get(name);
    if (!definition) {
      throw new IoriPromptError(
        "PRESET_NOT_FOUND",
        lines(`unknown preset "${name}"`, suggest(name, definitions.keys())),
      );
    }
    return remember(resolved, name, () => resolveLayers(lineage(definition, all), raise));
  };
  return Object.freeze({
    definitions,
    get,
    list: () => [...definitions.keys()].sort(byText).map(get),
    with: (plugins: readonly PresetDefinition[]) => {
      if (!Array.isArray(plugins)) throw new IoriPromptError("USAGE", "a registry takes a list of presets");
      const more = new Map(definitions);
      for (const plugin of plugins) define(more, toDefinition(plugin));
      return buildRegistry(more);
    },
  });
}

/** A preset by name, or a plugin that is used once and may extend the registry's presets. */
export function resolvePreset(preset: string | PresetDefinition | ResolvedPreset, registry: Registry): ResolvedPreset {
  if (typeof preset === "string") return registry.get(preset);
  if (isResolved(preset)) return preset;
  const definition = toDefinition(preset);
  return resolveLayers(lineage(definition, registry.definitions), raise);
}
