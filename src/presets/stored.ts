import { isMap } from "../base/data.js";
import { IoriPromptError, lines } from "../base/error.js";
import { type Layer, toLayer } from "./layer.js";
import { layerData, type ResolvedPreset } from "./resolve.js";

/** A preset as data, with all that it inherits: a version in a store, or one entry of `presets --export`. */
export interface StoredPreset {
  /** 1. A reader refuses a later format. */
  readonly format_version: number;
  readonly name: string;
  readonly version: string | null;
  /** Its furthest ancestor first. Each has the keys of a `preset.yaml`, and an adjustment has `adjusts: true`. */
  readonly layers: readonly object[];
}

export const FORMAT_VERSION = 1;

export const isStored = (value: unknown): boolean => isMap(value) && "format_version" in value;

export function toStored({ name, version, layers, hash }: ResolvedPreset): StoredPreset {
  if (hash !== null) return { format_version: FORMAT_VERSION, name, version, layers: layerData(layers) };
  const reason = "Only data can be stored: use Nunjucks templates, ordering rules and a built-in renderer.";
  throw new IoriPromptError("PRESET_INVALID", lines(`preset ${name} holds a function`, reason));
}

/** Refuses data of a format that this release does not know, rather than misread it. */
export function checkFormat(data: unknown, subject: string, code: "STORE_INVALID" | "CONFIG_INVALID") {
  const format = isMap(data) ? data.format_version : undefined;
  if (isMap(data) && format === FORMAT_VERSION) return data;
  const newer = typeof format === "number" && format > FORMAT_VERSION;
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
