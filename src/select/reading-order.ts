import { stemOf } from "../base/names.js";
import { utf8Length } from "../base/text.js";
import type { Section } from "../contracts/context.js";
import { isEmpty } from "./sections.js";

/** The part of the conventions that says what is read first. */
export interface ReadingOrder {
  /** The file stems that make a folder one feature, in the order in which they are read. */
  readonly parts: readonly string[];
  /** The names of the sections that stand for a whole spec, the best first. */
  readonly leads: readonly RegExp[];
}

/** A shorter section is more likely a byline or a note than what a spec is about. */
const LEAD_BYTES = 200;

/** The place of a file among the conventional parts, or their number if it is none of them. */
export function partRank({ parts }: ReadingOrder, file: string): number {
  const rank = parts.indexOf(stemOf(file).toLowerCase());
  return rank < 0 ? parts.length : rank;
}

export const isPart = (order: ReadingOrder, file: string): boolean => partRank(order, file) < order.parts.length;

/** The section that best stands for a whole spec. */
export function leadOf<T extends Pick<Section, "rule_id" | "body">>(
  { leads }: ReadingOrder,
  sections: readonly T[],
): T | undefined {
  const filled = sections.filter((section) => !isEmpty(section));
  for (const name of leads) {
    const lead = filled.find(({ rule_id }) => name.test(rule_id));
    if (lead) return lead;
  }
  return filled.find(({ body }) => utf8Length(body) >= LEAD_BYTES) ?? filled[0] ?? sections[0];
}
