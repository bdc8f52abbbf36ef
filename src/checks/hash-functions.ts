import { hashOf, isMap, type JsonSchema, mapValues, toList } from "../base/data.js";
import { attempt } from "../base/error.js";
import { cleanText } from "../base/text.js";
import { renderInstructions } from "../bundle/instructions.js";
import { readContext } from "../contracts/read-context.js";
import { type ResolvedPreset, trialLanguages } from "../presets/resolve.js";
import { propertiesOf } from "../schema/inputs.js";

const sourcesIn = (value: unknown): string[] =>
  typeof value === "function"
    ? [cleanText(String(value))]
    : typeof value === "object" && value
      ? Object.values(value).flatMap(sourcesIn)
      : [];

/** Some value of the shape that a schema asks for. */
function sampleOf(schema: unknown): unknown {
  if (!isMap(schema)) return "sample";
  const stated = schema.default ?? schema.const ?? toList(schema.enum)[0];
  const [branch] = toList(schema.anyOf ?? schema.oneOf);
  if (stated !== undefined || branch) return stated ?? sampleOf(branch);
  const [type] = toList(schema.type);
  if (type === "array") return [sampleOf(schema.items)];
  if (type === "object" || schema.properties) return mapValues(propertiesOf(schema as JsonSchema), sampleOf);
  return type === "boolean" ? true : type === "number" || type === "integer" ? 1 : "sample";
}

const SAMPLE_SPEC = { id: "SPEC", file: "spec.md", kind: "", scope: "", role: "other", sections: [] };

/**
 * A function's source misses the constants and helpers that it uses. What it gives for one sample has those, and misses
 * the branches that the sample does not take. So both are hashed.
 */
export function hashOfFunctions(preset: ResolvedPreset): string {
  const { seedIds, items, work } = readContext({ items: [SAMPLE_SPEC] });
  const inputs = { ...mapValues(propertiesOf(preset.inputSchema), sampleOf), ...preset.inputs };
  const environment = { now: 0, cwd: "/project" };
  const texts = trialLanguages(preset).map((language) =>
    attempt(
      () => renderInstructions(preset, { preset: preset.name, language, seedIds, inputs, items, work }, environment),
      () => {},
    ),
  );
  return hashOf([sourcesIn(preset.layers.map(({ fields }) => fields)), texts]);
}
