import { hashOf, isMap, type JsonSchema, mapValues, toList } from "../../core/base/data.js";
import { attempt } from "../../core/base/error.js";
import { cleanText } from "../../core/base/text.js";
import { withDefaults } from "../../core/contracts/with-defaults.js";
import { propertiesOf } from "../../core/schema/inputs.js";
import { renderInstructions } from "../../prompt/bundle/instructions.js";
import { framesOf, orderEntries } from "../../prompt/bundle/plugin-calls.js";
import { renderContext } from "../../prompt/bundle/render-context.js";
import { type ResolvedPreset, trialLanguages } from "../../prompt/presets/resolve.js";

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

const sampleInputs = (preset: ResolvedPreset) => ({
  ...mapValues(propertiesOf(preset.inputSchema), sampleOf),
  ...preset.inputs,
});

const SAMPLE_SPEC = { id: "SPEC", file: "spec.md", kind: "", scope: "", role: "other", sections: [] };

/**
 * A function's source misses the constants and helpers that it uses. What it gives for one sample has those, and misses
 * the branches that the sample does not take. So both are hashed.
 */
export function hashOfFunctions(preset: ResolvedPreset): string {
  const { seedIds, items, work } = withDefaults({ items: [SAMPLE_SPEC] });
  const inputs = sampleInputs(preset);
  const environment = { now: 0, cwd: "/project" };
  const texts = trialLanguages(preset).map((language) =>
    attempt(
      () => renderInstructions(preset, { preset: preset.name, language, seedIds, inputs, items, work }, environment),
      () => {},
    ),
  );
  return hashOf([sourcesIn(preset.layers.map(({ fields }) => fields)), texts]);
}

const SAMPLE_ITEMS = ["if", "test", "req", "data", "arch"].map((role, distance) => ({
  ...{
    id: `${role.toUpperCase()}-${9 - distance}`,
    file: `${role}.md`,
    kind: role,
    scope: "",
    title: `A <${role}> & "more"`,
  },
  ...{ role, distance: Math.min(distance, 1), status: distance === 2 ? "superseded" : "" },
  sections: ["usage", "summary", "errors", "acceptance_criteria"].map((rule_id, place) => ({
    ...{ rule_id, heading: `## ${rule_id}`, body: `Text ${"of it ".repeat((place * 3 + distance) % 5)}`.trim() },
    ...{ start_line: 4 * place + 1, end_line: 4 * place + 3 },
  })),
}));

/** Every prompt goes through an ordering and a renderer. So a sample that does shows a change in any helper of theirs. */
export function hashOfHooks(preset: ResolvedPreset): string | undefined {
  if (typeof preset.ordering !== "function" && typeof preset.renderer !== "function") return undefined;
  const { seedIds, items, work } = withDefaults({ items: SAMPLE_ITEMS });
  const samples = trialLanguages(preset).map((language) => {
    const context = { preset: preset.name, language, seedIds, inputs: sampleInputs(preset), items, work };
    const sample = () => {
      const entries = orderEntries(preset, context, false);
      const layout = {
        entries,
        frames: framesOf(preset, context),
        work,
        kept: new Set(entries.filter((_, place) => place !== 2)),
      };
      const places = entries.map(({ item, section }) => `${item.id} ${section.index}`);
      const byPriority = [...entries.keys()].sort((a, b) => (entries[b]?.priority ?? 0) - (entries[a]?.priority ?? 0));
      return [places, byPriority, renderContext(layout).text];
    };
    return attempt(sample, () => {});
  });
  return hashOf(samples);
}
