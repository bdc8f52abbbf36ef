// The overrides that hold today, from the specs and from the record.
import { groupBy } from "../../core/base/data.js";
import type { RecordedOverride, RecordedRequirement } from "../../core/generated/audit.js";
import { markOf } from "../requirements/marks.js";
import type { Requirement } from "../requirements/read-requirements.js";
import { ownRetirementOf } from "../requirements/retired-specs.js";
import type { Snapshot } from "../tree/snapshot.js";
import { hasWords, placeNamed, requirementsMeant } from "./identity.js";
import { perRecord, recordOf } from "./record-file.js";
import type { Override } from "./result.js";
import { type FoundOverride, writtenOverridesOf } from "./written-overrides.js";

/** The two requirements of a recorded override. It has lapsed if either was reworded or removed. */
export function pairOf(
  snapshot: Snapshot,
  recorded: RecordedOverride,
): Pick<FoundOverride, "later" | "earlier"> | undefined {
  const find = (name: RecordedRequirement) =>
    requirementsMeant(snapshot, name).find((each) => hasWords(each, name.words));
  const [later, earlier] = [find(recorded.later), find(recorded.earlier)];
  return later && earlier && { later, earlier };
}

/** When several speak of the same pair, the first of these decides. */
const AUTHORITY = ["spec", "rejected", "person", "audit", "proposed"];

function declaredIn(snapshot: Snapshot): FoundOverride[] {
  const recorded = (recordOf(snapshot)?.overrides ?? []).flatMap((each) => {
    const pair = pairOf(snapshot, each);
    return pair ? { ...each, ...pair } : [];
  });
  const all = [...writtenOverridesOf(snapshot), ...recorded].sort(
    (a, b) => AUTHORITY.indexOf(a.by) - AUTHORITY.indexOf(b.by),
  );
  return all.filter(
    (each, at): each is FoundOverride =>
      each.by !== "rejected" &&
      all.findIndex(({ later, earlier }) => later === each.later && earlier === each.earlier) === at,
  );
}

export const isSettled = ({ by }: Pick<Override, "by">): boolean => by !== "proposed";

export const overridesOf = perRecord((snapshot) => {
  const declared = declaredIn(snapshot);
  const settledOf = groupBy(declared.filter(isSettled), ({ earlier }) => [earlier]);
  const successorsOf = (first: Requirement) => {
    const found = new Set([first]);
    for (const each of found) for (const { later } of settledOf.get(each) ?? []) found.add(later);
    return [...found];
  };
  const stands = (each: Requirement) => !ownRetirementOf(snapshot, each) && !markOf(each);
  const all = declared.filter((each) => {
    const chain = successorsOf(each.later);
    // In a cycle, every requirement would retire another, and nothing would be audited.
    const isCycle = isSettled(each) && chain.includes(each.earlier);
    if (isCycle)
      snapshot.settings.warn(
        `the override of ${each.earlier.id} in ${each.earlier.spec.file} is ignored, because it is part of a cycle`,
      );
    return !isCycle && chain.some(stands);
  });
  return { all, byEarlier: groupBy(all, ({ earlier }) => [earlier]), byLater: groupBy(all, ({ later }) => [later]) };
});

/** The settled overrides of an earlier requirement. */
export const settledOverridesOf = (snapshot: Snapshot, earlier: Requirement): FoundOverride[] =>
  overridesOf(snapshot).byEarlier.get(earlier)?.filter(isSettled) ?? [];

export const asOverride = ({ later, earlier, extent, why, by }: FoundOverride): Override => ({
  later: placeNamed(later),
  earlier: placeNamed(earlier),
  extent,
  why,
  by,
});
