// Whether a recorded verdict still holds for the project as it is now.
import { hasLine } from "../../core/base/blocks.js";
import { groupBy, highest, remember } from "../../core/base/data.js";
import type { RecordedEvidence, RecordedVerdict } from "../../core/generated/audit.js";
import type { Spec } from "../documents/spec.js";
import type { Requirement } from "../requirements/read-requirements.js";
import type { Snapshot } from "../tree/snapshot.js";
import { findCitedLines } from "./cited-lines.js";
import { assignEntries } from "./entries.js";
import { hasWords, placeNamed, rawRowsOf, withoutSpaces, wordsHashOf } from "./identity.js";
import { settledOverridesOf } from "./overrides.js";
import { perRecord, recordOf } from "./record-file.js";
import type { Evidence, StaleCause } from "./result.js";
import { type WatchStatus, watchedFileOf, watchStatus } from "./watches.js";

/** A line of evidence, at its present place. */
export interface EvidenceStatus extends Evidence {
  /** The quote can no longer be found, so the line is only our best guess. */
  readonly isLost: boolean;
}

export interface VerdictStatus {
  readonly entry: RecordedVerdict;
  readonly isReworded: boolean;
  /** Empty for a fresh verdict. */
  readonly staleBecause: readonly StaleCause[];
  readonly isStale: boolean;
  /** The reason for which a person accepted it, while that holds. */
  readonly accepted: string | undefined;
  readonly evidence: readonly EvidenceStatus[];
  readonly watches: readonly WatchStatus[];
}

function evidenceStatus(
  snapshot: Snapshot,
  recorded: RecordedEvidence,
  watches: readonly WatchStatus[],
): EvidenceStatus {
  const { file, line, quote, offset = 0 } = recorded;
  const own = watches[recorded.watch ?? -1];
  if (own?.isInSameFile) return { file, line, quote, isLost: false };
  const token = own?.tokens?.[Math.min(offset, own.tokens.length - 1)];
  if (own && token) return { file: own.file, line: token.line, quote, isLost: false };
  if (recorded.hash) {
    const found = findCitedLines(snapshot, recorded);
    return { file, line, quote, ...found, isLost: !found };
  }
  const source = watchedFileOf(snapshot)(file);
  const wanted = withoutSpaces(quote.trim().split("\n", 1)[0] as string);
  const lines = (source ? rawRowsOf(source) : []).flatMap((row, at) =>
    withoutSpaces(row).includes(wanted) ? at + 1 : [],
  );
  const guess = own ? Math.min(line + own.line - own.watch.line, own.block.end) : line;
  const [found] = highest(
    lines.filter((each) => !own || hasLine(own.block, each)),
    (each) => -Math.abs(each - guess),
  );
  return { file, line: found ?? Math.max(guess, 1), quote, isLost: !found };
}

/** The later requirements that it was not judged with, or the lapse of the override that it rests on. */
function changedOverrides(
  snapshot: Snapshot,
  requirement: Requirement,
  { verdict, judged_with = [] }: RecordedVerdict,
): StaleCause[] {
  const overrides =
    verdict === "superseded" || verdict === "broken" || verdict === "met"
      ? settledOverridesOf(snapshot, requirement)
      : [];
  const asCause = (each: Requirement) => ({ file: each.spec.file, line: placeNamed(each).line, name: each.id });
  if (overrides.some(({ extent }) => extent === "whole")) return [];
  const known = overrides.map(({ later }) => wordsHashOf(later));
  if (verdict === "superseded" || judged_with.some((words) => !known.includes(words))) return [asCause(requirement)];
  return verdict === "broken"
    ? overrides.flatMap(({ later }) => (judged_with.includes(wordsHashOf(later)) ? [] : asCause(later)))
    : [];
}

export function statusOfEntry(snapshot: Snapshot, requirement: Requirement, entry: RecordedVerdict): VerdictStatus {
  const isReworded = !hasWords(requirement, entry.words);
  const watches = (entry.watches ?? []).map((watch) => watchStatus(snapshot, watch));
  const evidence = entry.evidence.map((each) => evidenceStatus(snapshot, each, watches));
  const { id: name, file, line } = placeNamed(requirement);
  const causes = [
    ...(isReworded ? [{ file, line, name }] : changedOverrides(snapshot, requirement, entry)),
    ...watches.flatMap(({ watch, isChanged, file, line }) =>
      isChanged && watch.role !== "test" ? { file, line, name: watch.name } : [],
    ),
    ...evidence.flatMap(({ file, line, quote, isLost }) =>
      isLost && !entry.watches ? { file, line, name: quote } : [],
    ),
  ];
  const staleBecause = entry.verdict
    ? [...groupBy(causes, (each) => [`${each.file}:${each.line}`]).values()].flatMap((alike) => alike.slice(0, 1))
    : [];
  return {
    entry,
    isReworded,
    staleBecause,
    isStale: staleBecause.length > 0,
    accepted: isReworded ? undefined : entry.accepted,
    evidence,
    watches,
  };
}

const SEVERITY = ["not_code", "unknown", "met", "superseded", "broken"];

/** Of the two sides of a merge, a fresh verdict counts, and then the worse one. */
export function bestStatusOf(
  snapshot: Snapshot,
  requirement: Requirement,
  entries: readonly RecordedVerdict[],
): VerdictStatus | undefined {
  const all = entries.map((entry) => statusOfEntry(snapshot, requirement, entry));
  const fresh = highest(all, ({ isStale, entry }) => Number(!isStale && entry.verdict !== undefined));
  return highest(
    fresh,
    ({ entry }) => 2 * SEVERITY.indexOf(entry.verdict ?? "") + Number(entry.accepted !== undefined),
  )[0];
}

/** Entries are matched to requirements one spec at a time, unless some have lost their file and may have moved anywhere. */
const entriesOf = perRecord((snapshot) => {
  const all = recordOf(snapshot)?.verdicts ?? [];
  const byFile = groupBy(all, ({ file }) => [file]);
  const assigned = new Map<Spec | undefined, Map<Requirement, RecordedVerdict[]>>();
  const ofAll = () => remember(assigned, undefined, () => assignEntries(snapshot, all));
  return (requirement: Requirement): readonly RecordedVerdict[] => {
    const { spec } = requirement;
    const own = remember(assigned, spec, () => assignEntries(snapshot, byFile.get(spec.file) ?? [])).get(requirement);
    return own?.some(({ words }) => hasWords(requirement, words))
      ? own
      : all.length > 0
        ? (ofAll().get(requirement) ?? [])
        : [];
  };
});

const statuses = perRecord(() => new Map<Requirement, VerdictStatus | undefined>());

export const verdictOf = (snapshot: Snapshot, requirement: Requirement): VerdictStatus | undefined =>
  remember(statuses(snapshot), requirement, () =>
    bestStatusOf(snapshot, requirement, entriesOf(snapshot)(requirement)),
  );

/** Whether a requirement was once found to be met. This reads no code. */
export const wasMet = (snapshot: Snapshot, requirement: Requirement): boolean =>
  entriesOf(snapshot)(requirement).some(({ verdict }) => verdict === "met");

/** The verdicts that depend on some files, or on a file that is gone and whose code may have moved into them. */
export function verdictsWatching(
  snapshot: Snapshot,
  files: ReadonlySet<string>,
  exists: (file: string) => boolean,
): Map<Requirement, VerdictStatus> {
  const entries = (recordOf(snapshot)?.verdicts ?? []).filter(({ watches, evidence }) =>
    (watches ?? evidence).some(({ file }) => files.has(file) || !exists(file)),
  );
  return new Map(
    [...assignEntries(snapshot, entries).keys()].flatMap((requirement) => {
      const status = verdictOf(snapshot, requirement);
      return status ? [[requirement, status]] : [];
    }),
  );
}
