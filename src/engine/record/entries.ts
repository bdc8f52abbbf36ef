// Which entries of the record belong to which requirement.
import { groupBy, remember } from "../../core/base/data.js";
import type { RecordedVerdict } from "../../core/generated/audit.js";
import type { Requirement } from "../requirements/read-requirements.js";
import type { Snapshot } from "../tree/snapshot.js";
import { hasWords, requirementsMeant } from "./identity.js";

/**
 * Gives each entry to one requirement. A requirement with the same words in the same place chooses first, so a copy of it
 * or one that took its ID cannot inherit its verdict. After a merge, a requirement may have an entry from each side.
 */
export function assignEntries(
  snapshot: Snapshot,
  entries: readonly RecordedVerdict[],
): Map<Requirement, RecordedVerdict[]> {
  const rankOf = (entry: RecordedVerdict, requirement: Requirement) =>
    !hasWords(requirement, entry.words)
      ? 3
      : requirement.spec.file !== entry.file
        ? 2
        : Number(requirement.id !== entry.id);
  const offers = entries.flatMap((entry) =>
    requirementsMeant(snapshot, entry).map((requirement) => ({ entry, requirement, rank: rankOf(entry, requirement) })),
  );
  const [assigned, taken] = [new Map<Requirement, RecordedVerdict[]>(), new Set<RecordedVerdict>()];
  const byRank = groupBy(offers, ({ rank }) => [rank]);
  for (const { entry, requirement } of [0, 1, 2, 3].flatMap((rank) => byRank.get(rank) ?? [])) {
    const [rival] = assigned.get(requirement) ?? [];
    if (taken.has(entry) || (rival && (rival.file !== entry.file || rival.id !== entry.id))) continue;
    remember(assigned, requirement, () => []).push(entry);
    taken.add(entry);
  }
  return assigned;
}
