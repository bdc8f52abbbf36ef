import type { Entry, Section } from "../contracts/context.js";
import { isBareHeading, isNextPart } from "./sections.js";

/** Entries that a budget takes or leaves together. */
export interface Step {
  /** The entry whose turn it is, then the parts before it that it cannot go without. */
  readonly entries: readonly [Entry, ...Entry[]];
  /** An earlier step that holds the part before these. */
  readonly after: Step | undefined;
}

/** The entries by priority, grouped so that no part of a section goes in without what leads up to it. */
export function toSteps(entries: readonly Entry[]): Step[] {
  const entryOf = new Map<Section | undefined, Entry>(entries.map((entry) => [entry.section, entry]));
  const before = ({ item, section }: Entry) => {
    const previous = item.sections[section.index - 1];
    return previous && (isNextPart(previous, section) || isBareHeading(previous, section))
      ? entryOf.get(previous)
      : undefined;
  };
  const waitsForNext = ({ item, section }: Entry) => {
    const next = item.sections[section.index + 1];
    return isBareHeading(section, next) && entryOf.has(next);
  };

  const steps: Step[] = [];
  const stepOf = new Map<Entry, Step>();
  for (const entry of entries.toSorted((a, b) => (b.priority ?? 0) - (a.priority ?? 0))) {
    if (stepOf.has(entry) || waitsForNext(entry)) continue;
    const members: [Entry, ...Entry[]] = [entry];
    let previous = before(entry);
    for (; previous && !stepOf.has(previous); previous = before(previous)) members.push(previous);
    const step = { entries: members, after: previous && stepOf.get(previous) };
    for (const member of members) stepOf.set(member, step);
    steps.push(step);
  }
  return steps;
}
