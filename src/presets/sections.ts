import type { Section } from "../contracts/context.js";
import { utf8Length } from "../contracts/text.js";

const LEADS = [
  /^llm_brief$/,
  /summary$/,
  /^abstract$/,
  /^overview$/,
  /^purpose$/,
  /^why$/,
  /^decision$/,
  /^decision_outcome$/,
  /^introduction$/,
];

export const isEmpty = ({ body }: Pick<Section, "body">): boolean => body.trim() === "";

/** The section that best stands for a whole spec. */
export function leadOf<T extends Pick<Section, "rule_id" | "body">>(sections: readonly T[]): T | undefined {
  const filled = sections.filter((section) => !isEmpty(section));
  for (const name of LEADS) {
    const lead = filled.find(({ rule_id }) => name.test(rule_id));
    if (lead) return lead;
  }
  return filled.find(({ body }) => utf8Length(body) >= 200) ?? filled[0] ?? sections[0];
}

type Part = Pick<Section, "rule_id" | "heading" | "level" | "body">;

/** True for a heading with nothing under it but the section that follows. */
export function isBareHeading(section: Part, next: Part | undefined): boolean {
  return next !== undefined && isEmpty(section) && (next.level > section.level || isNextPart(section, next));
}

/** True where `next` continues a section that was split. */
export function isNextPart(section: Part, next: Part): boolean {
  return next.rule_id === section.rule_id && (next.heading === "" || next.level > 2);
}
