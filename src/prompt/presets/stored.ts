import { isMap } from "../../core/base/data.js";
import { IoriPromptError, lines } from "../../core/base/error.js";
import { propertiesOf } from "../../core/schema/inputs.js";
import { type Layer, toLayer } from "./layer.js";
import { mergeLayers } from "./merge.js";
import { layerData, type ResolvedPreset, templatesOf } from "./resolve.js";

/** A preset as data, with all that it inherits: a version in a store, or one entry of `presets --export`. */
export interface StoredPreset {
  /** The earliest of 1, 2 and 3 that has all that it uses. A reader refuses a later format than it knows. */
  readonly format_version: number;
  readonly name: string;
  readonly version: string | null;
  /** Its furthest ancestor first. Each has the keys of a `preset.yaml`, and an adjustment has `adjusts: true`. */
  readonly layers: readonly object[];
}

/** Of a lock file, and of a store entry that uses nothing newer. */
export const FORMAT_VERSION = 1;
const SECOND_FORMAT = 2;
const NEWEST_FORMAT = 3;

const NEW_PARAMS = ["top_p", "stop", "reasoning_effort", "provider_options"];

/**
 * Format 2 has examples, presets with no user template, the params above, the `cited` renderer, the `wrap` filter, and
 * the variables `work`, `lines_shown` and `loop.revindex0`. Format 3 has the `compact` renderer.
 */
function formatOf(preset: ResolvedPreset): number {
  if (preset.layers.some(({ fields }) => fields.renderer === "compact")) return NEWEST_FORMAT;
  const inputs = { ...propertiesOf(preset.inputSchema), ...preset.inputs };
  const readsNew = templatesOf(preset).some(({ reads }) =>
    ["work", "lines_shown"].some((name) => reads.has(name) && !(name in inputs)),
  );
  // A reader parses every template of every layer, whether or not it would run.
  const namesNew = ({ fields: { renderer, system_template, user_template, partials, examples, params } }: Layer) =>
    renderer === "cited" ||
    examples !== undefined ||
    NEW_PARAMS.some((name) => name in (params ?? {})) ||
    /\|(?:\s|\\[nt])*wrap\s*\(|loop\.revindex0/.test(JSON.stringify([system_template, user_template, partials]));
  const isNew = readsNew || preset.layers.some(namesNew) || !mergeLayers(preset.layers).user_template;
  return isNew ? SECOND_FORMAT : FORMAT_VERSION;
}

/** The format of the values of `store set`, by their keys. */
export const formatOfValues = (keys: readonly string[]): number =>
  keys.some((key) => NEW_PARAMS.some((name) => `${key}.`.startsWith(`params.${name}.`)))
    ? SECOND_FORMAT
    : FORMAT_VERSION;

export const isStored = (value: unknown): boolean => isMap(value) && "format_version" in value;

export function toStored(preset: ResolvedPreset): StoredPreset {
  const { name, version, layers, hash } = preset;
  if (hash !== null) return { format_version: formatOf(preset), name, version, layers: layerData(layers) };
  const reason = "Only data can be stored: use Nunjucks templates, ordering rules and a built-in renderer.";
  throw new IoriPromptError("PRESET_INVALID", lines(`preset ${name} holds a function`, reason));
}

/** Refuses data of a format that this release does not know, rather than misread it. */
export function checkFormat(data: unknown, subject: string, code: "STORE_INVALID" | "CONFIG_INVALID") {
  const format = isMap(data) ? data.format_version : undefined;
  const newest = isMap(data) && ("layers" in data || "values" in data) ? NEWEST_FORMAT : FORMAT_VERSION;
  if (isMap(data) && Number.isInteger(format) && Number(format) >= FORMAT_VERSION && Number(format) <= newest)
    return data;
  const newer = typeof format === "number" && format > newest;
  const fault = newer
    ? `has format ${format}, which needs a newer iori-prompt`
    : "is corrupt: it has no known format_version";
  throw new IoriPromptError(code, `${subject} ${fault}`);
}

export function storedLayers(stored: unknown, origin: string): Layer[] {
  const { name, layers } = checkFormat(stored, `a stored preset (${origin})`, "STORE_INVALID");
  if (
    !Array.isArray(layers) ||
    !layers.every(isMap) ||
    !layers[0] ||
    layers[0].adjusts ||
    layers.at(-1)?.name !== name
  ) {
    throw new IoriPromptError(
      "STORE_INVALID",
      `a stored preset (${origin}) is corrupt: its layers do not make up its name`,
    );
  }
  return layers.map(({ adjusts, ...fields }) => ({ ...toLayer(fields, { origin }), adjusts: adjusts === true }));
}
