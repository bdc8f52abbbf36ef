import type { Section } from "../contracts/context.js";

export const isEmpty = ({ body }: Pick<Section, "body">): boolean => body.trim() === "";

type Part = Pick<Section, "rule_id" | "heading" | "level" | "body">;

/** True for a heading with nothing under it but the section that follows. */
export function isBareHeading(section: Part, next: Part | undefined): boolean {
  return next !== undefined && isEmpty(section) && (next.level > section.level || isNextPart(section, next));
}

/** True where `next` continues a section that was split. */
export function isNextPart(section: Part, next: Part): boolean {
  return next.rule_id === section.rule_id && (next.heading === "" || next.level > 2);
}
