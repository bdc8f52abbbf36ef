import type { Item, Section } from "../contracts/context.js";

export const isEmpty = ({ body }: Pick<Section, "body">): boolean => body.trim() === "";

type Outlined = Pick<Section, "rule_id" | "heading" | "level" | "body">;

/** True for a heading with nothing under it but the section that follows. */
export function isBareHeading(section: Outlined, next: Outlined | undefined): boolean {
  return next !== undefined && isEmpty(section) && (next.level > section.level || isNextPart(section, next));
}

/** True where `next` continues a section that was split. */
export function isNextPart(section: Outlined, next: Outlined): boolean {
  return next.rule_id === section.rule_id && (next.heading === "" || next.level > 2);
}

export const headingText = (heading: string): string => heading.replace(/^\s*#+\s*/, "");

/** Blank lines between two sections, beyond which they are no longer one run. */
const MOST_BLANK = 2;

/** True where `next` goes on in the file from where `section` ends. */
export function adjoins({ holes }: Item, section: Section, next: Section): boolean {
  if (next.index !== section.index + 1) return false;
  if (holes?.some(({ start_line = 0 }) => start_line > (section.end_line ?? 0) && start_line < (next.start_line ?? 0)))
    return false;
  return (
    section.end_line === undefined ||
    next.start_line === undefined ||
    next.start_line - section.end_line <= MOST_BLANK + 1
  );
}
