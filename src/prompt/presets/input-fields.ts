import { type JsonSchema, toList } from "../../core/base/data.js";
import { propertiesOf } from "../../core/schema/inputs.js";
import { inputsRead } from "../templates/inputs.js";
import { inputContract, type ResolvedPreset } from "./resolve.js";

/** What a person may be asked for: the inputs that a preset declares or that its templates read, each with its schema. */
export function inputsOf(preset: ResolvedPreset): Record<string, JsonSchema> {
  const read = inputsRead(inputContract(preset));
  return {
    ...Object.fromEntries(read.map((name) => [name, {}])),
    ...(propertiesOf(preset.inputSchema) as Record<string, JsonSchema>),
  };
}

/** The value that an input has where the caller gives none. */
export const presetValueOf = (preset: ResolvedPreset, name: string): unknown =>
  Object.hasOwn(preset.inputs, name) ? preset.inputs[name] : inputsOf(preset)[name]?.default;

export const isRequiredInput = (preset: ResolvedPreset, name: string): boolean =>
  toList(preset.inputSchema?.required).includes(name) && presetValueOf(preset, name) === undefined;
