import type { DataMap } from "../base/data.js";
import { present } from "../base/data.js";
import { estimateTokens } from "../base/text.js";
import type { ContextBundle, ContextSection } from "../generated/context-bundle.js";
import type { Item, ReadContext, Section } from "./context.js";

const SECTION_EXTRAS = [
  "start_line",
  "end_line",
  "trail",
  "table_header",
  "score",
  "score_by_words",
  "terms",
  "cited_by",
  "repeats",
  "overridden",
] as const;
/** The fields that are ours alone. */
export const EXTRAS = new Set<string>([
  ...SECTION_EXTRAS,
  "holes",
  "superseded_by",
  "reasons",
  "stands_in_for",
  "work",
]);

function toSection(given: ContextSection, index: number): Section {
  const { rule_id, heading, level, body, approx_tokens } = given;
  const marks = /^ {0,3}(#{1,6})(?:\s|$)/.exec(heading)?.[1]?.length;
  const depth = level || marks || 2;
  const line = marks || heading === "" ? heading : `${"#".repeat(depth)} ${heading}`;
  const section: Section & DataMap = {
    rule_id,
    heading: line,
    level: depth,
    body,
    approx_tokens: approx_tokens ?? estimateTokens(line, body),
    index,
  };
  for (const key in given) {
    const value = given[key as keyof ContextSection];
    if (value !== undefined && EXTRAS.has(key))
      (section as DataMap)[key] = Array.isArray(value) ? Object.freeze([...value]) : value;
  }
  return section;
}

/** Fills in the defaults of a ContextBundle that is known to be valid. The result shares no object with it. */
export function withDefaults(bundle: ContextBundle): ReadContext {
  const named = new Set(bundle.seed_ids);
  const items = bundle.items.map(({ id, file, kind, scope, role, via, holes, superseded_by, ...rest }): Item => {
    const linked = named.size > 0 && !named.has(id);
    const distance = rest.distance ?? (linked ? 1 : 0);
    return {
      id,
      file,
      kind,
      scope,
      role,
      distance,
      title: rest.title ?? "",
      status: rest.status ?? "",
      via: via ?? (distance === 0 ? "seed" : "link"),
      linked_from: rest.linked_from ?? "",
      focus: rest.focus ?? "",
      sections: rest.sections.map(toSection),
      ...(holes && { holes: holes.map((hole) => ({ ...hole, headings: [...hole.headings] })) }),
      ...(superseded_by && { superseded_by }),
      ...(rest.reasons && { reasons: [...rest.reasons] }),
      ...(rest.stands_in_for && { stands_in_for: rest.stands_in_for }),
    };
  });
  const seedIds = named.size > 0 ? [...named] : items.filter(({ via }) => via === "seed").map(({ id }) => id);
  const kind = bundle.work?.kind ?? (items.some(({ focus }) => focus) ? "task" : "spec");
  const tasks = bundle.work?.tasks?.map(({ seed, by }) => ({ seed, by }));
  const { queries = [], terms, ranker, task } = bundle.work ?? {};
  const help = { terms: terms && [...terms], ranker: ranker && { name: ranker.name, terms: [...ranker.terms] } };
  return {
    seedIds,
    items,
    work: { kind, queries: [...queries], ...present({ task, tasks, ...help }) },
    statesWork: bundle.work !== undefined,
  };
}
