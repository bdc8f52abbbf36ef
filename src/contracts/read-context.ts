import { estimateTokens } from "../base/text.js";
import type { ContextSection } from "../generated/context-bundle.js";
import { validate } from "../generated/context-bundle.js";
import { checked } from "../schema/faults.js";
import type { Item, ReadContext, Section } from "./context.js";

function toSection({ rule_id, heading, level, body, approx_tokens }: ContextSection, index: number): Section {
  const marks = /^ {0,3}(#{1,6})(?:\s|$)/.exec(heading)?.[1]?.length;
  const depth = level || marks || 2;
  const line = marks || heading === "" ? heading : `${"#".repeat(depth)} ${heading}`;
  return {
    rule_id,
    heading: line,
    level: depth,
    body,
    approx_tokens: approx_tokens ?? estimateTokens(line, body),
    index,
  };
}

/** Checks a ContextBundle and fills in its defaults. The result shares no object with the caller's. */
export function readContext(value: unknown, source = "the context"): ReadContext {
  const bundle = checked(validate, value, "CONTEXT_INVALID", `${source} is not a valid ContextBundle`);
  const named = new Set(bundle.seed_ids);
  const items = bundle.items.map(({ id, file, kind, scope, role, via, ...rest }): Item => {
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
    };
  });
  const seedIds = named.size > 0 ? [...named] : items.filter(({ via }) => via === "seed").map(({ id }) => id);
  return { seedIds, items };
}
