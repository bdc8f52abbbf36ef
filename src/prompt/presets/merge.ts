import { type DataMap, isMap, mergeDeep, present, toList } from "../../core/base/data.js";
import { withChecksOfBoth } from "../../core/schema/standard.js";
import type { Fields, Layer } from "./layer.js";

type Merge = (parent: DataMap, child: DataMap) => DataMap;

const byKey: Merge = (parent, child) => ({ ...parent, ...child });

export const mergeParams: Merge = (parent, child) => {
  const { provider_options: options } = child;
  return {
    ...parent,
    ...child,
    ...(isMap(options) && { provider_options: mergeDeep(parent.provider_options, options) }),
  };
};

/** The fields that merge where both layers give a map. Any other field is replaced. */
const MERGES: Readonly<Record<string, Merge>> = {
  params: mergeParams,
  partials: byKey,
  ordering: byKey,
  inputs: byKey,
  input_schema: (parent, child) => {
    const merged = byKey(parent, child);
    if (merged.properties) merged.properties = { ...(parent.properties as DataMap), ...(child.properties as DataMap) };
    if (merged.required) merged.required = [...new Set([...toList(parent.required), ...toList(child.required)])];
    return withChecksOfBoth(merged, parent, child);
  },
};

/** The layers as one set of fields, less those that `null` cleared. Templates resolve apart, by language. */
export function mergeLayers(layers: readonly Layer[]) {
  const merged: DataMap = {};
  for (const { fields, adjusts } of layers) {
    if (!adjusts) Object.assign(merged, { version: null, description: null });
    for (const [key, value] of Object.entries(fields)) {
      const [merge, parent] = [MERGES[key], merged[key]];
      merged[key] = merge && isMap(parent) && isMap(value) ? merge(parent, value) : value;
    }
  }
  return present(merged as Fields);
}
