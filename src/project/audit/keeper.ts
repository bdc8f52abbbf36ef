// Puts new verdicts and overrides into the record, and keeps all the others.
import { present } from "../../core/base/data.js";
import type { RecordedOverride, RecordedVerdict } from "../../core/generated/audit.js";
import { assignEntries } from "../../engine/record/entries.js";
import { hasWords, recordedNameOf } from "../../engine/record/identity.js";
import { watchesFor } from "../../engine/record/make-watches.js";
import { pairOf } from "../../engine/record/overrides.js";
import { EMPTY_RECORD, type RecordData, recordOf, updateRecord, useRecord } from "../../engine/record/record-file.js";
import { whyUnread } from "../../engine/record/unread.js";
import { bestStatusOf, statusOfEntry } from "../../engine/record/verdicts.js";
import { watchedFileOf } from "../../engine/record/watches.js";
import type { Requirement } from "../../engine/requirements/read-requirements.js";
import type { Snapshot } from "../../engine/tree/snapshot.js";

/** To write a large record takes time, so the next write waits this many milliseconds for each of its verdicts. */
const PAUSE_MS = 3;

export interface RecordChange {
  readonly verdicts?: ReadonlyMap<Requirement, RecordedVerdict>;
  /** Each replaces what the record has for the same two requirements. */
  readonly overrides?: readonly RecordedOverride[];
}

/** A fresh verdict of version 1 gets its watches, with no call of a model. */
function migrated(snapshot: Snapshot, requirement: Requirement, entry: RecordedVerdict): RecordedVerdict {
  if (entry.watches) return entry;
  const { isStale, evidence } = statusOfEntry(snapshot, requirement, entry);
  const cited = evidence.flatMap(({ file, line, quote }) => {
    const source = watchedFileOf(snapshot)(file);
    return source ? { file, line, quote, source } : [];
  });
  return isStale
    ? entry
    : { ...entry, ...recordedNameOf(snapshot, requirement), by: "model", ...watchesFor(snapshot, cited) };
}

/** A person's acceptance lasts until the requirement is reworded or no longer fails. */
function withAcceptance(
  entry: RecordedVerdict,
  requirement: Requirement,
  old: readonly RecordedVerdict[],
): RecordedVerdict {
  const accepted = entry.accepted ?? old.find((each) => each.accepted && hasWords(requirement, each.words))?.accepted;
  return entry.verdict === "broken" || entry.verdict === "unknown" ? { ...entry, ...present({ accepted }) } : entry;
}

function changed(
  snapshot: Snapshot,
  record: RecordData,
  { verdicts = new Map(), overrides = [] }: RecordChange,
): RecordData {
  const assigned = assignEntries(snapshot, record.verdicts);
  const isUnread = ({ file }: { file: string }) => whyUnread(snapshot)(file) !== "";
  const kept = [...assigned].flatMap(([requirement, own]) => {
    if (verdicts.has(requirement)) return [];
    const entry = (own.length > 1 ? bestStatusOf(snapshot, requirement, own)?.entry : own[0]) as RecordedVerdict;
    return migrated(snapshot, requirement, { ...entry, file: isUnread(entry) ? entry.file : requirement.spec.file });
  });
  const known = new Set([...assigned.values()].flat());
  const added = [...verdicts].map(([requirement, entry]) =>
    withAcceptance(entry, requirement, assigned.get(requirement) ?? []),
  );
  const keyOf = ({ later, earlier }: RecordedOverride) => `${later.words} ${earlier.words}`;
  const lasting = record.overrides.filter(
    (each) => pairOf(snapshot, each) || isUnread(each.later) || isUnread(each.earlier),
  );
  // Of two sides of a merge, and against a model's word, a person's decision wins.
  const byPerson = lasting.filter(({ by }) => by === "person" || by === "rejected");
  const ordered = [
    ...lasting,
    ...overrides,
    ...byPerson,
    ...overrides.filter(({ by }) => by === "person" || by === "rejected"),
  ];
  return {
    verdicts: [...kept, ...added, ...record.verdicts.filter((entry) => !known.has(entry) && isUnread(entry))],
    overrides: [...new Map(ordered.map((each) => [keyOf(each), each])).values()],
  };
}

export function recordKeeper(snapshot: Snapshot, saves: boolean) {
  let record = recordOf(snapshot);
  let pending = { verdicts: new Map<Requirement, RecordedVerdict>(), overrides: [] as RecordedOverride[] };
  let [writing, notBefore]: [Promise<unknown>, number] = [Promise.resolve(), 0];
  let timer: NodeJS.Timeout | undefined;

  function flush(): Promise<unknown> {
    clearTimeout(timer);
    timer = undefined;
    writing = writing.then(async () => {
      const change = pending;
      pending = { verdicts: new Map(), overrides: [] };
      if (!record && change.verdicts.size + change.overrides.length === 0) return;
      const apply = (before: RecordData) => changed(snapshot, before, change);
      record = saves ? await updateRecord(snapshot.settings.root, apply) : apply(record ?? EMPTY_RECORD);
      notBefore = Date.now() + PAUSE_MS * record.verdicts.length;
    });
    return writing;
  }

  return {
    /** Saves soon, so that a run which is interrupted keeps what it has paid for. */
    async add({ verdicts = new Map(), overrides = [] }: RecordChange): Promise<void> {
      for (const [requirement, entry] of verdicts) pending.verdicts.set(requirement, entry);
      pending.overrides.push(...overrides);
      if (saves && Date.now() >= notBefore) await flush();
      // A failure of this write is thrown by `close`.
      else if (saves) timer ??= setTimeout(() => flush().catch(() => {}), notBefore - Date.now());
    },
    /** Saves the rest. The snapshot then sees the new record. */
    async close(): Promise<void> {
      await flush();
      useRecord(snapshot, record);
    },
  };
}

/** Makes one change to the record. */
export async function changeRecord(snapshot: Snapshot, change: RecordChange, saves = true): Promise<void> {
  const keeper = recordKeeper(snapshot, saves);
  await keeper.add(change);
  await keeper.close();
}
