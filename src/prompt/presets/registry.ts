import { byText, remember } from "../../core/base/data.js";
import { attempt, IoriPromptError, lines, raise } from "../../core/base/error.js";
import { suggest } from "../../core/base/near-match.js";
import { BUILT_IN, type Layer, pluginLayer } from "./layer.js";
import type { Example, Localized, PresetPlugin } from "./plugin.js";
import { isResolved, type ResolvedPreset, resolveLayers, withOwnChanges } from "./resolve.js";
import { isStored, type StoredPreset, storedLayers } from "./stored.js";

/** What a registry takes: a plugin with any inputs, or an entry of `presets --export`. */
export type PresetDefinition =
  | PresetPlugin
  // With no second signature for its templates, a plugin that is written in place gets the types of their variables.
  | (Omit<PresetPlugin<object>, "systemTemplate" | "userTemplate" | "examples"> & {
      [Key in "systemTemplate" | "userTemplate"]?: Localized<string | CallableFunction> | null;
    } & { examples?: Localized<readonly Record<keyof Example, Localized<string | CallableFunction>>[]> | null })
  | StoredPreset;

/** An immutable set of presets. */
export interface Registry {
  /** Throws `PRESET_NOT_FOUND`, with the near match, for a name that it lacks. */
  get(name: string): ResolvedPreset;
  /** All of them, by name. */
  list(): ResolvedPreset[];
  /** A new registry with these too. */
  with(plugins: readonly PresetDefinition[]): Registry;
}

/** A registry of our making. A caller's may be any object of the public type, so no public function counts on this. */
export interface OwnRegistry extends Registry {
  readonly definitions: ReadonlyMap<string, Definition>;
}

export interface Definition {
  /** A definition and its adjustments or, for a `whole` one, its ancestors too. */
  readonly layers: readonly Layer[];
  readonly whole?: boolean;
  /** It is an untouched built-in, and so cannot be broken. */
  readonly waitsForUse?: true;
}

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

const labelOf = (definition: Definition) => `preset ${nameOf(definition)} (${originOf(definition)})`;

function unknownParent(definition: Definition, parentName: string, names: Iterable<string>): IoriPromptError {
  const headline = `${labelOf(definition)} extends the unknown preset "${parentName}"`;
  return new IoriPromptError("PRESET_NOT_FOUND", lines(headline, suggest(parentName, names)));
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
  if (!parent) throw unknownParent(definition, parentName, all.keys());
  const trail = [...below, definition];
  if (trail.includes(parent)) {
    const cycle = [...trail.slice(trail.indexOf(parent)), parent].map(nameOf).join(" → ");
    throw new IoriPromptError("EXTENDS_CYCLE", lines(`${labelOf(definition)} is in a cycle of extends`, cycle));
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
): OwnRegistry {
  const definitions = new Map(all);
  const resolved = new Map<string, ResolvedPreset>();
  for (const [name, definition] of all) {
    if (definition.waitsForUse) continue;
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

/** The layers of a definition's parent, from a registry that may be the caller's own. */
function inheritedLayers(definition: Definition, registry: Registry): readonly Layer[] {
  const parentName = definition.layers[0]?.fields.extends;
  if (definition.whole || !parentName) return [];
  try {
    return resolvePreset(parentName, registry).layers;
  } catch (error) {
    if (!(error instanceof IoriPromptError) || error.code !== "PRESET_NOT_FOUND") throw error;
    throw unknownParent(
      definition,
      parentName,
      registry.list().map(({ name }) => name),
    );
  }
}

/** A preset that is given as an object for its types is still the one that the config adjusts, and that its pack versions. */
function asRegistered(definition: Definition, registry: Registry): readonly Layer[] {
  const [own] = definition.layers as [Layer];
  const registered = (registry as Partial<OwnRegistry>).definitions?.get(own.name);
  if (!registered || definition.whole) return definition.layers;
  const start = registered.layers.findLastIndex(({ adjusts }) => !adjusts);
  const version = own.fields.version ?? registered.layers[start]?.pack?.version;
  return [{ ...own, fields: { ...own.fields, ...(version && { version }) } }, ...registered.layers.slice(start + 1)];
}

/** A preset by name, or a plugin that is used once and may extend the registry's presets. */
export function resolvePreset(asked: string | PresetDefinition | ResolvedPreset, registry: Registry): ResolvedPreset {
  const preset = typeof asked === "string" ? registry.get(asked) : asked;
  if (isResolved(preset)) return withOwnChanges(preset);
  const definition = toDefinition(preset);
  return resolveLayers([...inheritedLayers(definition, registry), ...asRegistered(definition, registry)], raise);
}
