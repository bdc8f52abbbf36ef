// Which features are related to some places in the code. No spec is parsed for this.
import { memoized } from "../../core/base/data.js";
import { hasName } from "../tasks/named-files.js";
import type { Snapshot } from "../tree/snapshot.js";
import type { Query } from "../words/query.js";
import { scanForAll } from "../words/shortlist.js";
import { newestFirst, type RequirementGroup, requirementGroupsOf } from "./groups.js";
import { changedWith, historyOf, TIED_SCORE } from "./history.js";
import { namingOf, type Signals } from "./signals.js";

/** The words of a place that are looked for. */
const SEARCH_TERMS = 40;

export type GroupSignals = Required<Pick<Signals, "contextNamed" | "changedTogether" | "broadWords">>;

/** More than words holds the feature and the file together. */
export const isTied = ({ contextNamed, changedTogether }: GroupSignals): boolean =>
  contextNamed > 0 || changedTogether >= TIED_SCORE;

/** For each place, the signals between it and each group. The groups are in the order of their age, the newest first. */
export function groupSignals(
  snapshot: Snapshot,
  places: readonly { readonly file: string; readonly query: Query }[],
): Map<RequirementGroup, GroupSignals>[] {
  const groups = newestFirst(snapshot, requirementGroupsOf(snapshot));
  const wordsOf = scanForAll(
    groups.map(({ context }) => context),
    places.map(({ query }) => query),
    SEARCH_TERMS,
  );
  const changed = groups.map(({ features }) => changedWith(historyOf(snapshot), features));
  const namings = memoized(1000, (file) =>
    groups.map(({ context }) => namingOf((name) => context.some(({ bytes }) => hasName(bytes, name)), file)),
  );
  return places.map(({ file, query }) => {
    const words = wordsOf(query);
    const signalsAt = (at: number) => ({
      contextNamed: namings(file)[at] as number,
      changedTogether: changed[at]?.get(file) ?? 0,
      broadWords: words[at] as number,
    });
    return new Map(groups.map((group, at) => [group, signalsAt(at)]));
  });
}
