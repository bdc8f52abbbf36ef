import type { DataMap } from "../base/data.js";
import { isMap, present } from "../base/data.js";
import { estimateTokens } from "../base/text.js";
import type { ContextSection } from "../generated/context-bundle.js";
import { validate } from "../generated/context-bundle.js";
import { checked, faultsOf } from "../schema/faults.js";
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
] as const;
const EXTRAS = new Set<string>([...SECTION_EXTRAS, "holes", "superseded_by", "reasons", "stands_in_for", "work"]);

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

/** Unknown fields are allowed, so another tool may have its own `score` or `work`. One that is not like ours is unknown. */
function withoutForeignFields(value: unknown): unknown {
  const paths = faultsOf(validate, value).map(({ path }) => path.split("/"));
  const foreign = new Set(paths.flatMap((path) => path.find((key) => EXTRAS.has(key)) ?? []));
  const without = (data: unknown, inner?: string): unknown => {
    if (Array.isArray(data)) return data.map((member) => without(member, inner));
    if (!isMap(data)) return data;
    const known = Object.fromEntries(Object.entries(data).filter(([key]) => !foreign.has(key)));
    return inner && inner in data
      ? { ...known, [inner]: without(data[inner], inner === "items" ? "sections" : undefined) }
      : known;
  };
  return foreign.size > 0 ? without(value, "items") : value;
}

/** Checks a ContextBundle and fills in its defaults. The result shares no object with the caller's. */
export function readContext(value: unknown, source = "the context"): ReadContext {
  const bundle = validate(value)
    ? value
    : checked(validate, withoutForeignFields(value), "CONTEXT_INVALID", `${source} is not a valid ContextBundle`);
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
