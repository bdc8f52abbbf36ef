import { remember } from "../base/data.js";
import { globMatcher } from "../base/glob.js";
import { isDataFile, nameOf, stemOf } from "../base/names.js";
import { utf8Length } from "../base/text.js";
import type { Section } from "../contracts/context.js";
import { isEmpty } from "./sections.js";
import { BOUNDS } from "./weights.js";

/** The part of the conventions that says what is read first. */
export interface ReadingOrder {
  /** Globs on the stem, name or path of the files that make a folder one feature, in the order in which they are read. */
  readonly parts: readonly string[];
  /** The names of the sections that stand for a whole spec, the best first. */
  readonly leads: readonly RegExp[];
}

const rankers = new WeakMap<readonly string[], (file: string) => number>();

function partRanker(parts: readonly string[]): (file: string) => number {
  const globs = parts.map((glob) => glob.toLowerCase());
  // Ours are all plain stems, and need no pattern.
  const matchers = globs.map((glob) => (/^[\w-]+$/.test(glob) ? undefined : globMatcher(glob)));
  return (file) => {
    const path = file.toLowerCase();
    const stem = stemOf(path);
    const rank = matchers.findIndex((matches, n) =>
      matches ? [stem, nameOf(path), path].some(matches) : stem === globs[n],
    );
    return rank < 0 || isDataFile(file) ? parts.length : rank;
  };
}

/** The place of a file among the conventional parts, or their number if it is none of them. */
export function partRank({ parts }: ReadingOrder, file: string): number {
  return remember(rankers, parts, () => partRanker(parts))(file);
}

export const isPart = (order: ReadingOrder, file: string): boolean => partRank(order, file) < order.parts.length;

type Named = Pick<Section, "rule_id" | "body">;

/** The section whose name says that it stands for the whole spec. */
export function namedLeadOf<T extends Named>({ leads }: ReadingOrder, sections: readonly T[]): T | undefined {
  const filled = sections.filter((section) => !isEmpty(section));
  for (const name of leads) {
    const lead = filled.find(({ rule_id }) => name.test(rule_id));
    if (lead) return lead;
  }
  return undefined;
}

/** The section that best stands for a whole spec. */
export function leadOf<T extends Named>(order: ReadingOrder, sections: readonly T[]): T | undefined {
  const isLong = (section: T) => !isEmpty(section) && utf8Length(section.body) >= BOUNDS.leadBytes;
  return (
    namedLeadOf(order, sections) ??
    sections.find(isLong) ??
    sections.find((section) => !isEmpty(section)) ??
    sections[0]
  );
}
