import { type DataMap, isMap, type JsonSchema, own } from "../../core/base/data.js";
import { IoriPromptError, lines, raise } from "../../core/base/error.js";
import { suggest } from "../../core/base/near-match.js";
import { refuse } from "../../core/schema/faults.js";
import { propertiesOf } from "../../core/schema/inputs.js";
import { checkSchema } from "../../core/schema/user-schema.js";
import { toLayer } from "../presets/layer.js";
import { inputContract, type ResolvedPreset, resolveLayers } from "../presets/resolve.js";
import { inputsRead } from "../templates/inputs.js";

/** The schema of the input at a path such as `thresholds.Light`. A key that the preset does not know is an error. */
export function schemaAt(preset: ResolvedPreset, path: readonly string[]): JsonSchema | undefined {
  let schema = preset.inputSchema;
  let values: unknown = preset.inputs;
  for (const [depth, key] of path.entries()) {
    const read = depth === 0 && !schema ? inputsRead(inputContract(preset)) : [];
    const known = [...Object.keys({ ...propertiesOf(schema), ...(isMap(values) ? values : {}) }), ...read];
    const isOpen = schema?.additionalProperties || schema?.patternProperties || (depth > 0 && known.length === 0);
    if (!known.includes(key) && !isOpen) {
      const headline = `preset ${preset.name} has no input "${path.slice(0, depth + 1).join(".")}"`;
      throw new IoriPromptError("INPUT_INVALID", lines(headline, suggest(key, known)));
    }
    const next = own(propertiesOf(schema), key) ?? schema?.additionalProperties;
    schema = isMap(next) ? next : undefined;
    values = (isMap(values) ? own(values, key) : undefined) ?? schema?.default;
  }
  return schema;
}

function withValue(base: unknown, [key, ...rest]: readonly string[], value: unknown): unknown {
  if (key === undefined) return value;
  const map = isMap(base) ? base : {};
  return { ...map, [key]: withValue(own(map, key), rest, value) };
}

/**
 * The preset with one more layer, which holds the values of `store set`. They are kept by path, so that
 * `inputs.thresholds.Light` leaves the other thresholds as the active version has them.
 */
export function withOverrides(preset: ResolvedPreset, overrides: Readonly<DataMap>): ResolvedPreset {
  if (Object.keys(overrides).length === 0) return preset;
  const { name, inputSchema } = preset;
  let fields: DataMap = { name };
  for (const [key, value] of Object.entries(overrides)) {
    const [group, first, ...rest] = key.split(".");
    if (!first || (group !== "params" && group !== "inputs")) {
      throw new IoriPromptError("USAGE", lines(`cannot set "${key}"`, "A key is params.NAME or inputs.NAME."));
    }
    if (group === "inputs") schemaAt(preset, [first, ...rest]);
    const declared = own(propertiesOf(inputSchema), first) as JsonSchema | undefined;
    const inherited = group === "inputs" ? (own(preset.inputs, first) ?? declared?.default) : undefined;
    const current = own(fields[group] as DataMap, first) ?? inherited;
    fields = withValue(fields, [group, first], withValue(current, rest, value)) as DataMap;
  }
  const layer = toLayer(fields, { origin: "store set" });
  const inputs = structuredClone(layer.fields.inputs ?? {});
  const isSet = (path: string) => Object.hasOwn(layer.fields.inputs ?? {}, `${path.split("/")[1]}`);
  const faults = inputSchema ? checkSchema(inputSchema, inputs, "input", `preset ${name}`) : [];
  refuse(
    faults.filter(({ path }) => isSet(path)),
    "INPUT_INVALID",
    `wrong inputs for preset ${name}@${preset.version}`,
  );
  return resolveLayers([...preset.layers, { ...layer, adjusts: true }], raise);
}
