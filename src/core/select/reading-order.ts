import { remember } from "../base/data.js";
import { globMatcher } from "../base/glob.js";
import { isDataFile, nameOf, stemOf } from "../base/names.js";
import { utf8Length, wordList } from "../base/text.js";
import type { Section } from "../contracts/context.js";
import { isEmpty } from "./sections.js";

/** A shorter section is more likely a byline or a note than a lead. */
const LEAD_BYTES = 200;

/** The part of the conventions that says what is read first. */
export interface ReadingOrder {
  /** Globs on the stem, name or path of the files that make a folder one feature, in the order in which they are read. */
  readonly parts: readonly string[];
  /** The names of the sections that stand for a whole spec, the best first. */
  readonly leads: readonly RegExp[];
}

export const READING_ORDER: ReadingOrder = {
  parts: ["spec", "requirements", "bugfix", "proposal", "plan", "design", "tasks"],
  leads: "llm_brief .*summary abstract overview purpose why decision decision_outcome introduction"
    .split(" ")
    .map((name) => new RegExp(`^${name}$`)),
};

/** Globs on `rule_id`, for sections that are about the document and not about its subject. */
export const BOILERPLATE_SECTIONS =
  wordList(`usage read_next copyright doc_role operation_guidelines このドキュメントの役割 運用上の目安*
  execution_flow execution_status quick_guidelines progress_tracking review_acceptance_checklist parallel_execution_examples`);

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
  const isLong = (section: T) => !isEmpty(section) && utf8Length(section.body) >= LEAD_BYTES;
  return (
    namedLeadOf(order, sections) ??
    sections.find(isLong) ??
    sections.find((section) => !isEmpty(section)) ??
    sections[0]
  );
}
