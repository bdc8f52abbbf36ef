import type { Item } from "../contracts/context.js";
import { isSeed, meaningOf } from "../select/via.js";
import type { Build } from "./build.js";

export type Explanation = ReturnType<typeof explanationOf>;

function whyOf(item: Item): string {
  const { via, linked_from: other, focus } = item;
  if (isSeed(item) && focus) return "seed, with a focus";
  return other ? `${meaningOf(item).phrase ?? `${via} from`} ${other}` : via;
}

/** Every section of the context with its fate. Specs stand in the order of the prompt, and those with no part in it last. */
export function explanationOf(
  { bundle, items, entries, fit }: Build,
  maxTokens: number | undefined,
  countTokens: (text: string) => number,
) {
  const entryOf = new Map(entries.map((entry) => [entry.section, entry]));
  const printed = entries.filter((entry) => !fit || fit.kept.has(entry));
  const offsetsOf = new Map(printed.map(({ section }, place) => [section, bundle.context_items[place]]));
  const specs = [...new Set([...printed.map(({ item }) => item), ...items])].map((item) => {
    const sections = item.sections.map((section) => {
      const offsets = offsetsOf.get(section);
      return {
        rule_id: section.rule_id,
        heading: section.heading,
        section_index: section.index,
        tokens: countTokens(`${section.heading}\n${section.body}`),
        included: offsets !== undefined,
        reason: offsets ? null : entryOf.has(section) ? "budget" : "ordering",
        start_offset: offsets?.start_offset ?? null,
        end_offset: offsets?.end_offset ?? null,
      };
    });
    const { id, title, file, role, distance, via, linked_from } = item;
    const tokens = sections.reduce((sum, section) => sum + (section.included ? section.tokens : 0), 0);
    return {
      id,
      title,
      file,
      role,
      distance,
      via,
      linked_from: linked_from || null,
      why: whyOf(item),
      tokens,
      sections,
    };
  });
  const { preset, language, metadata } = bundle;
  const tokens = metadata.tokens as NonNullable<typeof metadata.tokens>;
  return { preset, language, max_tokens: maxTokens ?? null, tokens, offset_unit: metadata.offset_unit, specs };
}

/** A section as a row names it. */
export function labelOf({ heading, rule_id }: Explanation["specs"][number]["sections"][number]): string {
  return (
    heading.replace(/^## /, "").replace(/^#{3,} /, "↳ ") ||
    (rule_id === "preamble" ? "(preamble)" : `↳ (${rule_id}, continued)`)
  );
}

export function summaryOf({ preset, language, tokens, max_tokens, specs }: Explanation): string {
  const sections = specs.flatMap((spec) => spec.sections);
  const size = `${tokens.total}${max_tokens === null ? "" : ` of ${max_tokens}`} tokens`;
  const parts = `system ${tokens.system}, context ${tokens.context}, user ${tokens.user}`;
  return `${preset} (${language}): ${size} (${parts}); ${sections.filter(({ included }) => included).length} of ${sections.length} sections`;
}
