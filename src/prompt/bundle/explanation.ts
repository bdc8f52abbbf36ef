import { present } from "../../core/base/data.js";
import { plural } from "../../core/base/text.js";
import type { Entry, Item, Section, Work } from "../../core/contracts/context.js";
import { isBareHeading } from "../../core/select/sections.js";
import { isCode, isSeed, isWeak, meaningOf } from "../../core/select/via.js";
import { isRanked, LEAST_SCORE } from "../../core/select/work.js";
import type { Build } from "./build.js";

export type Explanation = ReturnType<typeof explanationOf>;

export const THE_TASK = "the task, which the request holds";
export const ONLY_FILLS = "included only when a budget has room";
export const BARE_HEADING = "heading of the next";

function whyOf(item: Item): string {
  const { via, linked_from: other, focus } = item;
  if (item.reasons?.length) return item.reasons.join("; ");
  if (isSeed(item) && focus) return "seed, with a focus";
  return other ? `${meaningOf(item).phrase ?? `${via} from`} ${other}` : via;
}

/** What gave a section its place, or what kept it out whatever the budget. */
function whyOfSection(item: Item, section: Section, entry: Entry | undefined, work: Work, hasBudget: boolean): string {
  const { cited_by, repeats, score, score_by_words, terms } = section;
  if (cited_by !== undefined) return `cited by ${cited_by}`;
  if (repeats !== undefined) return `repeats ${repeats}`;
  if (!entry && section.body !== "" && item.focus.includes(section.body)) return THE_TASK;
  if (!entry && isCode(item))
    return score === undefined
      ? "too large to include whole"
      : item.stands_in_for
        ? "the whole file comes"
        : ONLY_FILLS;
  if (score === undefined) return entry ? (entry.tier ?? "") : "the preset leaves it out";
  if (isBareHeading(section, item.sections[section.index + 1])) return BARE_HEADING;
  const moved = score_by_words === undefined ? "" : `, by words ${score_by_words.toFixed(2)}`;
  const scored = `score ${score.toFixed(2)}${moved}${terms ? `: ${terms.join(", ")}` : ""}`;
  if (entry) return entry.tier === undefined || entry.tier === "ranked" ? scored : `${entry.tier}; ${scored}`;
  if (isRanked(work) && score < LEAST_SCORE) return `not relevant enough to the ${work.kind}; ${scored}`;
  return `${!hasBudget && (meaningOf(item).onlyFills || isWeak(item)) ? ONLY_FILLS : "the preset leaves it out"}; ${scored}`;
}

/** Every section of the context with its fate. Specs stand in the order of the prompt, and those with no part in it last. */
export function explanationOf(
  { bundle, items, entries, fit, work, maxTokens }: Build,
  countTokens: (text: string) => number,
) {
  const entryOf = new Map(entries.map((entry) => [entry.section, entry]));
  const printed = entries.filter((entry) => !fit || fit.kept.has(entry));
  const offsetsOf = new Map(printed.map(({ section }, place) => [section, bundle.context_items[place]]));
  const specs = [...new Set([...printed.map(({ item }) => item), ...items])].map((item) => {
    const sections = item.sections.map((section) => {
      const offsets = offsetsOf.get(section);
      const { start_line, end_line, trail, score, score_by_words, terms, cited_by } = section;
      return {
        rule_id: section.rule_id,
        heading: section.heading,
        section_index: section.index,
        tokens: countTokens(`${section.heading}\n${section.body}`),
        included: offsets !== undefined,
        reason: offsets ? null : entryOf.has(section) ? "budget" : "ordering",
        start_offset: offsets?.start_offset ?? null,
        end_offset: offsets?.end_offset ?? null,
        ...present({
          start_line,
          end_line,
          trail,
          score,
          score_by_words,
          terms,
          cited_by,
          tier: entryOf.get(section)?.tier,
        }),
        why: whyOfSection(item, section, entryOf.get(section), work, fit !== undefined),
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
  return { preset, language, work, max_tokens: maxTokens ?? null, tokens, offset_unit: metadata.offset_unit, specs };
}

/** A section as a row names it. */
export function labelOf({ heading, rule_id, trail }: Explanation["specs"][number]["sections"][number]): string {
  return (
    heading.replace(/^## /, "").replace(/^#{3,} /, "↳ ") ||
    (trail?.length
      ? `↳ (${trail.at(-1)})`
      : ["preamble", "code"].includes(rule_id)
        ? `(${rule_id})`
        : `↳ (${rule_id}, continued)`)
  );
}

/** A line for each thing that helped the search beyond the work's own words. */
export function rankerHelpOf({ work: { terms, ranker }, specs }: Explanation): string[] {
  const moves = specs
    .flatMap(({ sections }) => sections)
    .map(({ score = 0, score_by_words = score }) => Math.sign(score - score_by_words));
  const [raised, lowered] = [1, -1].map((sign) => moves.filter((move) => move === sign).length);
  const deeds = [
    ranker?.terms.length && `added the words ${ranker.terms.join(", ")}`,
    (raised || lowered) && `raised ${plural(raised ?? 0, "passage")} and lowered ${lowered}`,
  ].filter(Boolean);
  return [
    ...(terms ? [`also searched for: ${terms.join(", ")}`] : []),
    ...(ranker ? [`the ranker ${ranker.name} ${deeds.join("; it ") || "changed nothing"}`] : []),
  ];
}

export function explanationSummary({ preset, language, tokens, max_tokens, specs }: Explanation): string {
  const sections = specs.flatMap((spec) => spec.sections);
  const size = `${tokens.total}${max_tokens === null ? "" : ` of ${max_tokens}`} tokens`;
  const parts = `system ${tokens.system}, ${tokens.turns === undefined ? "" : `turns ${tokens.turns}, `}context ${tokens.context}, user ${tokens.user}`;
  // As in the warning of a budget, the count is of the sections that had a chance.
  const count = (reason: string | null) => sections.filter((section) => section.reason === reason).length;
  const others = count("ordering") > 0 ? `, and ${count("ordering")} more are left out before the budget` : "";
  return `${preset} (${language}): ${size} (${parts}); ${count(null)} of ${count(null) + count("budget")} sections${others}`;
}
