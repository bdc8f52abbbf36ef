import { byText, isMap } from "../../core/base/data.js";
import type { Layer } from "./layer.js";
import { mergeLayers } from "./merge.js";
import type { ResolvedPreset } from "./resolve.js";

/** One field of a resolved preset, or one member of a field that merges, with the layer that set it. */
export interface FieldOrigin {
  readonly key: string;
  readonly value: unknown;
  readonly preset: string;
  readonly origin: string;
}

export function fieldsOf({ layers }: ResolvedPreset): FieldOrigin[] {
  const { name: _, ...merged } = mergeLayers(layers);
  return Object.entries(merged)
    .sort(([a], [b]) => byText(a, b))
    .flatMap(([field, value]) => {
      const own = (layer: Layer) => (layer.fields as Record<string, unknown>)[field];
      const setters = layers.filter((layer) => own(layer) !== undefined);
      const from = (layer: Layer, key: string, shown: unknown) => ({
        key,
        value: shown,
        preset: layer.name,
        origin: layer.files?.[key] ?? layer.origin,
      });
      const last = setters.at(-1) as Layer;
      if (!isMap(value) || field.endsWith("_schema") || field === "examples") return from(last, field, value);
      // A template's languages come from the last layer that replaced it, and from the adjustments over that.
      const start = field.endsWith("_template")
        ? setters.findLastIndex((layer) => !layer.adjusts || !isMap(own(layer)))
        : -1;
      const members = new Map<string, FieldOrigin>();
      for (const layer of setters.slice(Math.max(start, 0))) {
        const given = own(layer);
        for (const [member, shown] of isMap(given) ? Object.entries(given) : [])
          members.set(member, from(layer, `${field}.${member}`, shown));
        if (!isMap(given)) members.clear();
        if (!isMap(given) && given !== null && start >= 0) members.set("", from(layer, field, given));
      }
      return [...members.values()];
    });
}
