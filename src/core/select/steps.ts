import { toList } from "../base/data.js";
import type { Entry, Section, Work } from "../contracts/context.js";
import { isBareHeading, isNextPart } from "./sections.js";
import { isRanked } from "./work.js";

/** Entries that a budget takes or leaves together. */
export interface Step {
  /** The entry whose turn it is, then those that it cannot go without. */
  readonly entries: readonly [Entry, ...Entry[]];
  /** Earlier steps that hold others of those. */
  readonly after: readonly Step[];
}

/** A passage with a score says where it stands by its trail, so it needs the part before it only for that heading. */
function leadsUpTo(previous: Section, section: Section, work: Work): boolean {
  if (isBareHeading(previous, section)) return true;
  if (section.score === undefined) return isNextPart(previous, section);
  return !isRanked(work) && section.heading === "" && isNextPart(previous, section);
}

/** The entries by priority, grouped so that no part goes in without what leads up to it, or without what supersedes it. */
export function toSteps(entries: readonly Entry[], work: Work): Step[] {
  const entryOf = new Map<Section | undefined, Entry>(entries.map((entry) => [entry.section, entry]));
  const waitsForNext = ({ item, section }: Entry) => {
    const next = item.sections[section.index + 1];
    return isBareHeading(section, next) && entryOf.has(next);
  };
  const inOrder = entries.filter((entry) => !waitsForNext(entry)).sort((a, b) => (b.priority ?? 0) - (a.priority ?? 0));
  const bestOf = new Map(inOrder.toReversed().map((entry) => [entry.item.id, entry]));
  const needsOf = ({ item, section }: Entry) => {
    const previous = item.sections[section.index - 1];
    const before = previous && leadsUpTo(previous, section, work) ? entryOf.get(previous) : undefined;
    const successor =
      item.superseded_by && isRanked(work) && section.cited_by === undefined
        ? bestOf.get(item.superseded_by)
        : undefined;
    const overriding = (section.overridden ?? []).flatMap(({ by: { file, line } }) =>
      entries.filter(
        ({ item, section: { start_line = 0, end_line = 0 } }) =>
          item.file === file && start_line <= line && line <= end_line,
      ),
    );
    return [...toList(before), ...toList(successor), ...overriding];
  };

  const steps: Step[] = [];
  const stepOf = new Map<Entry, Step>();
  for (const entry of inOrder) {
    if (stepOf.has(entry)) continue;
    const [members, after] = [new Set([entry]), new Set<Step>()];
    for (const member of members) {
      for (const needed of needsOf(member)) {
        const earlier = stepOf.get(needed);
        if (earlier) after.add(earlier);
        else members.add(needed);
      }
    }
    const step = { entries: [...members] as [Entry, ...Entry[]], after: [...after] };
    for (const member of members) stepOf.set(member, step);
    steps.push(step);
  }
  return steps;
}
