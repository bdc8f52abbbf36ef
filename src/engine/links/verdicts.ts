// Whether a recorded verdict still holds. It goes stale when words or evidence change, and not when they merely move.

import { createHash } from "node:crypto";
import { resolve } from "node:path";
import { groupBy, highest, memoized, remember, toList } from "../../core/base/data.js";
import { attempt } from "../../core/base/error.js";
import { nameOf } from "../../core/base/names.js";
import { cleanText } from "../../core/base/text.js";
import { isInside } from "../../core/files/paths.js";
import type { RecordedEvidence, RecordedVerdict } from "../../core/generated/audit.js";
import { readSource, sourcesOf } from "../code/source-files.js";
import { mayRead } from "../io/reach.js";
import type { TextFile } from "../privacy/text-file.js";
import type { Requirement } from "../requirements/read-requirements.js";
import { requirementsIn, requirementsOf } from "../requirements/requirement-index.js";
import { perSnapshot, type Snapshot } from "../tree/snapshot.js";
import { readRecord } from "./audit-record.js";
import type { Evidence } from "./result.js";

/** A recorded verdict, held against the project as it is now. */
export interface VerdictStatus {
  readonly entry: RecordedVerdict;
  readonly isStale: boolean;
  /** Each at its present place. One that is stale stays where it was. */
  readonly evidence: readonly (Evidence & { readonly isStale: boolean })[];
}

const MOST_LINES = 40;

const shortHash = (text: string) => createHash("sha256").update(text).digest("hex").slice(0, 16);
const squeezed = (text: string) => text.replace(/\s+/g, "");

const knownRows = new WeakMap<Buffer, string[]>();
function rowsOf({ bytes }: TextFile): readonly string[] {
  return remember(knownRows, bytes, () => cleanText(bytes.toString()).split("\n"));
}

/** A requirement is known by these wherever it stands, and whatever its number, its box or its wrapping. */
export function wordsHashOf({ spec, block, id }: Requirement): string {
  const text = rowsOf(spec).slice(block.start, block.end).join("\n");
  const bare = text.replace(/^\W*(?:\[.\]\W*)?(?:\d+[.)]\s)?/, "");
  return shortHash(squeezed(/\d/.test(id) && bare.startsWith(id) ? bare.slice(id.length) : bare));
}

const knownHashes = new WeakMap<readonly string[], Map<number, Map<string, number[]>>>();

/** By their hash, the first lines of all runs of so many lines. */
function runsIn(source: TextFile, count: number): ReadonlyMap<string, readonly number[]> {
  const rows = rowsOf(source);
  const byCount = remember(knownHashes, rows, () => new Map());
  return remember(byCount, count, () =>
    groupBy(
      rows.map((_, at) => at + 1),
      (line) => [hashAt(rows, line, count)],
    ),
  );
}

const hashAt = (rows: readonly string[], line: number, count: number) =>
  shortHash(
    rows
      .slice(line - 1, line - 1 + count)
      .map(squeezed)
      .join("\n"),
  );

export function recordedEvidence(source: TextFile, { file, line, quote }: Evidence): RecordedEvidence {
  const lines = Math.min(quote.trim().split("\n").length, MOST_LINES);
  const hash = hashAt(rowsOf(source), line, lines);
  return { file, line, quote, lines, hash, copies: runsIn(source, lines).get(hash)?.length ?? 1 };
}

/** Gives the entry of each of the project's requirements. One whose file is gone may have been moved or archived. */
export function entryFinder(snapshot: Snapshot, entries: readonly RecordedVerdict[]) {
  const [byWords, byId] = [
    groupBy(entries, ({ words }) => [words]),
    groupBy(entries, (each) => [`${each.file} ${each.id}`]),
  ];
  const wordsIn = memoized(
    100_000,
    (file) => new Set(toList(snapshot.at(file)).flatMap((spec) => requirementsIn(snapshot, spec).map(wordsHashOf))),
  );
  const hasLeft = ({ file, words }: RecordedVerdict) => !wordsIn(file).has(words);
  return (requirement: Requirement): RecordedVerdict | undefined => {
    const { spec, id } = requirement;
    const [alike = [], named = []] = [byWords.get(wordsHashOf(requirement)), byId.get(`${spec.file} ${id}`)];
    return (
      named.find((each) => alike.includes(each)) ??
      alike.find(({ file }) => file === spec.file) ??
      alike.find(hasLeft) ??
      named.find(hasLeft)
    );
  };
}

/** Where a line of evidence stands now. Of a line that the file has several times, none may be gone. */
function evidenceFinder(snapshot: Snapshot) {
  const { settings } = snapshot;
  // A record comes with a repository, and so may name any path.
  const sourceAt = memoized(100_000, (file) => {
    const path = resolve(settings.root, file);
    return (
      snapshot.at(file) ??
      (isInside(settings.root, path) && mayRead(settings, path)
        ? attempt(
            () => readSource(snapshot, file),
            () => {},
          )
        : undefined)
    );
  });
  return ({ file, line, quote, lines, hash, copies }: RecordedEvidence): VerdictStatus["evidence"][number] => {
    const own = sourceAt(file);
    const word = highest(quote.match(/\w+/g) ?? [""], ({ length }) => length)[0] as string;
    const features = (own ? [own] : sourcesOf(snapshot).sources.filter(({ bytes }) => bytes.includes(word))).filter(
      (source) => (runsIn(source, lines).get(hash)?.length ?? 0) >= copies,
    );
    const [owner] =
      features.length === 1 ? features : features.filter((source) => nameOf(source.file) === nameOf(file));
    const [now] = owner ? highest(runsIn(owner, lines).get(hash) ?? [], (each) => -Math.abs(each - line)) : [];
    return { file: owner?.file ?? file, line: now ?? line, quote, isStale: !owner };
  };
}

export function standingsOf(
  snapshot: Snapshot,
  entries: readonly RecordedVerdict[],
  requirements: readonly Requirement[],
): Map<Requirement, VerdictStatus> {
  const [entryOf, placeOf] = [entryFinder(snapshot, entries), evidenceFinder(snapshot)];
  return new Map(
    (entries.length > 0 ? requirements : []).flatMap((requirement) => {
      const entry = entryOf(requirement);
      if (!entry) return [];
      const isReworded = entry.words !== wordsHashOf(requirement);
      const evidence = entry.evidence.map(placeOf).map((each) => (isReworded ? { ...each, isStale: true } : each));
      return [[requirement, { entry, evidence, isStale: isReworded || evidence.some(({ isStale }) => isStale) }]];
    }),
  );
}

/** The verdicts of the whole project, for a trace, which does without them if their file is damaged. */
export const verdictsOf = perSnapshot((snapshot): ReadonlyMap<Requirement, VerdictStatus> => {
  const { root, warn } = snapshot.settings;
  const entries = attempt(
    () => readRecord(root),
    ({ message }) => warn(`no verdict is shown, as ${message}`),
  );
  return standingsOf(snapshot, entries ?? [], entries ? requirementsOf(snapshot) : []);
});
