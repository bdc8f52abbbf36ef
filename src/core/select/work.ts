import { highest, sumOf } from "../base/data.js";
import type { Entry, Item, ReadContext, Section, Work } from "../contracts/context.js";
import { isBareHeading } from "./sections.js";
import { isAlways, isAttachment, isCode, isSeed, isWeak, meaningOf } from "./via.js";

/** A passage under this is barely related to the work. */
export const LEAST_SCORE = 0.08;
/** A context of up to this many tokens is small, so nothing relevant is trimmed from it. */
export const SMALL_CONTEXT_TOKENS = 4000;
/** The share of a budget that a diff may take, so that the specs have room too. */
export const DIFF_SHARE = 0.6;
/** A passage that a ranker raises this high comes even with no budget to fill. */
export const RAISED_SCORE = 0.75;

/** What the kind of the work decides. */
export const WORK: Readonly<Record<Work["kind"], { preset?: string; budget?: number; isRanked: boolean }>> = {
  task: { budget: 8000, isRanked: true },
  diff: { preset: "default.review", budget: 8000, isRanked: true },
  question: { preset: "default.answer", budget: 8000, isRanked: true },
  spec: { isRanked: false },
};

/** The ID of the attachment that holds the diff. */
export const DIFF_ID = "diff";

export const diffItemOf = ({ items }: ReadContext): Item | undefined =>
  items.findLast((item) => isAttachment(item) && item.id === DIFF_ID);

/** The ID of the item that says where the code is. */
export const CODE_MAP_ID = "code-map";

/** Its specs are cut into passages, and each stands or falls by its score. */
export const isRanked = ({ kind }: Work): boolean => WORK[kind].isRanked;

export const isCitedEntry = ({ section }: Pick<Entry, "section">): boolean => section.cited_by !== undefined;

/** Of a seed that is kept from its start, and not by the scores of its passages. */
export const isWholeSeed = ({ item, section }: Entry): boolean => isSeed(item) && section.score === undefined;

/** A file that the user asked for as a whole. */
export const isAskedFor = (item: Item) => (isSeed(item) && !item.focus) || isAlways(item);

function isWorthRoom(entry: Entry, work: Work, hasBudget: boolean, hasRoom: boolean): boolean {
  const { item, section } = entry;
  if (section.score === undefined || isCitedEntry(entry) || isAskedFor(item) || isCode(item)) return true;
  if (!isRanked(work)) return hasBudget || !isWeak(item);
  const isRaised = section.score > (section.score_by_words ?? section.score) && section.score >= RAISED_SCORE;
  return section.score >= LEAST_SCORE && (hasRoom || isRaised || !meaningOf(item).onlyFills);
}

/** Removes the entries that are not relevant enough, whatever the budget. The best passage of the specs always stays. */
export function worthRoom(entries: readonly Entry[], work: Work, hasBudget: boolean): readonly Entry[] {
  if (!entries.some(({ section }) => section.score !== undefined)) return entries;
  const ofSpecs = entries.filter(({ item }) => !isCode(item) && !isAttachment(item));
  const hasRoom = hasBudget || sumOf(ofSpecs, ({ section }) => section.approx_tokens) < SMALL_CONTEXT_TOKENS;
  const [best] = highest(ofSpecs, ({ section }) => section.score ?? 0);
  const worthy = new Set(
    entries
      .filter((entry) => isWorthRoom(entry, work, hasBudget, hasRoom || entry === best))
      .map(({ section }) => section),
  );
  // A heading with no text of its own stands or falls with the part after it.
  const stands = (item: Item, section: Section): boolean => {
    const next = item.sections[section.index + 1];
    return section.score !== undefined && isBareHeading(section, next)
      ? stands(item, next as Section)
      : worthy.has(section);
  };
  return entries.filter(({ item, section }) => stands(item, section));
}
