import { checked } from "./faults.js";
import { type ContextSection, validate } from "./generated/context-bundle.js";
import { estimateTokens } from "./text.js";

/** A section of a ContextBundle, with every default filled in. */
export interface Section {
  /** Its name, such as `acceptance_criteria`. The parts of a split section share one. */
  readonly rule_id: string;
  /** The whole line, such as `## Errors`, or empty. */
  readonly heading: string;
  readonly level: number;
  readonly body: string;
  readonly approx_tokens: number;
  /** Its place in the `sections` of its item. */
  readonly index: number;
}

/** A spec or attached file of a ContextBundle, with every default filled in. Unknown text is empty. */
export interface Item {
  readonly id: string;
  readonly file: string;
  readonly kind: string;
  readonly scope: string;
  readonly role: string;
  /** Hops from a seed. */
  readonly distance: number;
  readonly title: string;
  readonly status: string;
  /** `seed`, `always`, `attached`, `trace`, `link`, `sibling`, `mention` or `backlink`. */
  readonly via: string;
  /** The ID of the spec at the other end of that link. */
  readonly linked_from: string;
  /** The text of the one task to do. */
  readonly focus: string;
  readonly sections: readonly Section[];
}

/** A section with its spec: what an ordering puts in order, and what a renderer frames. */
export interface Entry {
  readonly item: Item;
  readonly section: Section;
  /** A budget keeps the highest first, and else the earliest. Absent, it is 0. */
  readonly priority?: number;
}

/** The file stems that make a folder one feature, in the order in which they are read. */
const CONVENTIONAL_PARTS = ["spec", "requirements", "proposal", "plan", "design", "tasks"];

export const isNeighbour = ({ via }: Item): boolean => via !== "seed" && via !== "always" && via !== "attached";
export const isWeakLink = (via: string): boolean => via === "mention" || via === "backlink";

export function stemOf(file: string): string {
  return file.slice(file.lastIndexOf("/") + 1).replace(/\.[^.]*$/, "");
}

/** The place of a file among the conventional parts, or their number if it is none of them. */
export function partRank(file: string): number {
  const rank = CONVENTIONAL_PARTS.indexOf(stemOf(file).toLowerCase());
  return rank < 0 ? CONVENTIONAL_PARTS.length : rank;
}

export const isConventional = (file: string): boolean => partRank(file) < CONVENTIONAL_PARTS.length;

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

export interface ReadContext {
  readonly seedIds: string[];
  readonly items: readonly Item[];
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
