// Whether a recorded verdict still holds. It goes stale when words or evidence change, and not when they merely move.

import { createHash } from "node:crypto";
import { resolve } from "node:path";
import { groupBy, highest, memoized, remember, toList } from "../../core/base/data.js";
import { attempt } from "../../core/base/error.js";
import { nameOf } from "../../core/base/names.js";
import { cleanText } from "../../core/base/text.js";
import { isInside } from "../../core/files/paths.js";
import type { RecordedEvidence, RecordedVerdict } from "../../core/generated/audit.js";
import { codeOf, readSource } from "../code/source-files.js";
import type { SpecFile } from "../documents/spec.js";
import { mayRead } from "../io/reach.js";
import { unmasked } from "../privacy/mask-specs.js";
import type { Requirement } from "../requirements/read-requirements.js";
import { requirementsIn, requirementsOf } from "../requirements/requirement-index.js";
import type { Tree } from "../tree/tree.js";
import { readRecord } from "./audit-record.js";
import type { Evidence } from "./result.js";

/** A recorded verdict, held against the project as it is now. */
export interface Standing {
  readonly entry: RecordedVerdict;
  readonly isStale: boolean;
  /** Each at its present place. One that is stale stays where it was. */
  readonly evidence: readonly (Evidence & { readonly isStale: boolean })[];
}

const MOST_LINES = 40;

const shortHash = (text: string) => createHash("sha256").update(text).digest("hex").slice(0, 16);
const squeezed = (text: string) => text.replace(/\s+/g, "");

const knownRows = new WeakMap<Buffer, string[]>();
function rowsOf(spec: SpecFile): readonly string[] {
  const { bytes } = unmasked(spec);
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
function runsIn(source: SpecFile, count: number): ReadonlyMap<string, readonly number[]> {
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

export function recordedEvidence(source: SpecFile, { file, line, quote }: Evidence): RecordedEvidence {
  const lines = Math.min(quote.trim().split("\n").length, MOST_LINES);
  const hash = hashAt(rowsOf(source), line, lines);
  return { file, line, quote, lines, hash, copies: runsIn(source, lines).get(hash)?.length ?? 1 };
}

/** Gives the entry of each of the project's requirements. One whose file is gone may have been moved or archived. */
export function entryFinder(tree: Tree, entries: readonly RecordedVerdict[]) {
  const [byWords, byId] = [
    groupBy(entries, ({ words }) => [words]),
    groupBy(entries, (each) => [`${each.file} ${each.id}`]),
  ];
  const wordsIn = memoized(
    100_000,
    (file) => new Set(toList(tree.at(file)).flatMap((spec) => requirementsIn(tree, spec).map(wordsHashOf))),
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
function evidenceFinder(tree: Tree) {
  const { settings } = tree;
  // A record comes with a repository, and so may name any path.
  const sourceAt = memoized(100_000, (file) => {
    const path = resolve(settings.root, file);
    return (
      tree.at(file) ??
      (isInside(settings.root, path) && mayRead(settings, path)
        ? attempt(
            () => readSource(tree, file),
            () => {},
          )
        : undefined)
    );
  });
  return ({ file, line, quote, lines, hash, copies }: RecordedEvidence): Standing["evidence"][number] => {
    const own = sourceAt(file);
    const word = highest(quote.match(/\w+/g) ?? [""], ({ length }) => length)[0] as string;
    const homes = (own ? [own] : codeOf(tree).sources.filter(({ bytes }) => bytes.includes(word))).filter(
      (source) => (runsIn(source, lines).get(hash)?.length ?? 0) >= copies,
    );
    const [home] = homes.length === 1 ? homes : homes.filter((source) => nameOf(source.file) === nameOf(file));
    const [now] = home ? highest(runsIn(home, lines).get(hash) ?? [], (each) => -Math.abs(each - line)) : [];
    return { file: home?.file ?? file, line: now ?? line, quote, isStale: !home };
  };
}

export function standingsOf(
  tree: Tree,
  entries: readonly RecordedVerdict[],
  requirements: readonly Requirement[],
): Map<Requirement, Standing> {
  const [entryOf, placeOf] = [entryFinder(tree, entries), evidenceFinder(tree)];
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

const known = new WeakMap<Tree["settings"], Map<Requirement, Standing>>();

/** The verdicts of the whole project, for a trace, which does without them if their file is damaged. */
export const verdictsOf = (tree: Tree): ReadonlyMap<Requirement, Standing> =>
  remember(known, tree.settings, () => {
    const { root, warn } = tree.settings;
    const entries = attempt(
      () => readRecord(root),
      ({ message }) => warn(`no verdict is shown, as ${message}`),
    );
    return standingsOf(tree, entries ?? [], entries ? requirementsOf(tree) : []);
  });
