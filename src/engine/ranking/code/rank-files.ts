// Which source files the work is about. Files are ranked before passages are, because a function says little of what it is for.
import { groupBy, highest, sumOf } from "../../../core/base/data.js";
import { stemOf, withoutEnding } from "../../../core/base/names.js";
import { CODE_CONVENTIONS } from "../../code/conventions.js";
import { codePassagesOf } from "../../code/passages.js";
import { ASIDE_WEIGHT, isTest, type SourceFile } from "../../code/source-files.js";
import { COMMITS, filesOfCommits, historyOf } from "../../links/history.js";
import type { Reason } from "../../links/reasons.js";
import { combine, type Signals } from "../../links/signals.js";
import { fileFinder } from "../../tasks/named-files.js";
import { featureOf } from "../../tree/features.js";
import type { Snapshot } from "../../tree/snapshot.js";
import { type Match, rank } from "../../words/bm25.js";
import { INDIRECT_WEIGHT, type Query } from "../../words/query.js";
import { scanFor } from "../../words/shortlist.js";
import { termsOf } from "../../words/terms.js";
import { type Brief, queryFor } from "../brief.js";
import { passageTermsOf } from "../score-by-words.js";
import {
  definersOf,
  namedByDefinition,
  namedByPath,
  searchTermsOfNames,
  strongestNamings,
  weightedNames,
} from "./clue-signals.js";
import type { Clues } from "./clues.js";
import { type Opening, openedByName, openedByPath, subjectsToOpen, testsToOpen } from "./to-open.js";

/** Work goes on where it stopped, so each commit counts this much of the one after it. */
const FADING_WEIGHT = 0.8;
/** The words that are looked for in every file, the files whose names are read, and those that are cut into passages. */
const BOUNDS = { searchTerms: 100, named: 200, parsed: 40 };

export interface RankedFile {
  readonly source: SourceFile;
  /** A share of the best file's. */
  readonly score: number;
  readonly reasons: readonly Reason[];
  /** How well each of its passages matches the work's words. */
  readonly matches: readonly Match[];
  readonly openings: readonly Opening[];
}

type SignalsOf = (source: SourceFile) => Signals;

/** The best files with their scores, as shares of the best one's. A test or a data file counts for less, unless it is `wanted`. */
function inOrder(sources: readonly SourceFile[], signalsOf: SignalsOf, wanted: ReadonlySet<SourceFile>, most?: number) {
  const scored = sources.flatMap((source) => {
    const score = combine(signalsOf(source));
    if (score === 0) return [];
    const isAside = !wanted.has(source) && (isTest(source.file) || CODE_CONVENTIONS.noLogic.test(source.file));
    return { source, score: isAside ? ASIDE_WEIGHT * score : score };
  });
  const best = scored.sort((a, b) => b.score - a.score).slice(0, most);
  return new Map(best.map(({ source, score }) => [source, score / (best[0]?.score ?? 1)]));
}

function matchesIn(sources: readonly SourceFile[], query: Query): Map<SourceFile, Match[]> {
  const searched = sources.map((source) => {
    const passages = codePassagesOf(source).map((passage) => passageTermsOf(passage, undefined));
    const name = termsOf(withoutEnding(source.file).split("/").slice(-2).join(" "));
    return { name, passages, weights: passages.map(() => 1), cited: new Set<number>() };
  });
  const matches = rank(searched, { ...query, isWhole: true });
  return new Map(sources.map((source, at) => [source, matches[at] as Match[]]));
}

/** How much of a file's own name the work has. One word alone does not say all. */
function shareOfName({ file }: SourceFile, { weights }: Query): number {
  const terms = termsOf(stemOf(file));
  return sumOf(terms, (term) => Math.min(weights.get(term) ?? 0, 1)) / (terms.length + INDIRECT_WEIGHT);
}

/** The files that were changed lately, and those that were changed in the last commits of the tasks' features. */
function recentChanges(snapshot: Snapshot, { tasks }: Brief) {
  if (tasks.length === 0) return { lately: new Map<string, number>(), together: new Map<string, number>() };
  const history = historyOf(snapshot, COMMITS.forWork);
  const features = tasks.map(({ spec }) => featureOf(snapshot, spec).folder || spec.file);
  const own = [...history.commits.keys()].filter((age) =>
    history.commits[age]?.files.some((file) => features.some((path) => `${file}/`.startsWith(`${path}/`))),
  );
  const faded = (ages: readonly number[]) =>
    filesOfCommits(
      history,
      ages.map((age, at) => [age, FADING_WEIGHT ** at]),
    );
  return { lately: faded([...history.commits.keys()]), together: faded(own) };
}

/** A path's folders and ending, and a keyword such as `func`, are words of many files. That the work names a file is a signal of its own. */
const withBareNames = (text: string) =>
  text
    .replace(/(?<![\w./-])(?:[\w.@-]{1,60}\/){1,12}([\w.-]{1,80})\.[a-z]\w{0,9}\b/g, "$1")
    .replace(/\.\w{1,5}(?=`)|\b(?:func|function|fun|def)(?=\()/g, " ");

/** The signals that need no parsing, for all files. */
function cheapSignals(snapshot: Snapshot, brief: Brief, clues: Clues, sources: readonly SourceFile[]) {
  const files = sources.map(({ file }) => file);
  const query = queryFor(brief, snapshot.settings.conventions, withBareNames);
  const names = weightedNames([...clues.own, ...clues.specs]);
  const scan = scanFor(sources, query, BOUNDS.searchTerms, searchTermsOfNames([...names.keys()]));
  const bestScan = scan.scores.reduce((most, score) => Math.max(most, score), 0) || 1;
  const words = new Map(sources.map((source, at) => [source, (scan.scores[at] as number) / bestScan]));
  const find = fileFinder(snapshot, files);
  const definers = definersOf(sources, [...names.keys()], scan.ofOthers);
  const byPath = strongestNamings(namedByPath(files, find, [...clues.own, ...clues.specs, ...clues.around]));
  const byName = strongestNamings(namedByDefinition(sources, names, definers));
  const { lately, together } = recentChanges(snapshot, brief);
  const signalsOf: SignalsOf = (source) => ({
    named: (byPath.get(source.file)?.value ?? 0) + (byName.get(source.file)?.value ?? 0),
    broadWords: words.get(source),
    changedTogether: together.get(source.file),
    changedLately: lately.get(source.file),
  });
  const reasonsOf = ({ file }: SourceFile, best: Match | undefined): Reason[] => [
    ...[byPath, byName].flatMap((namings) => namings.get(file)?.reason ?? []),
    ...(best?.terms.length ? [{ kind: "words", terms: best.terms } as const] : []),
    ...(together.has(file)
      ? [{ kind: "changedTogether" } as const]
      : lately.has(file)
        ? [{ kind: "changedLately" } as const]
        : []),
  ];
  return { query, biasIn: scan.biasIn, find, definers, signalsOf, reasonsOf };
}

/** `wanted` are the files that the work names. They are ranked whatever speaks for them, and whatever their kind. */
export function rankFiles(
  snapshot: Snapshot,
  brief: Brief,
  clues: Clues,
  sources: readonly SourceFile[],
  wanted: ReadonlySet<SourceFile>,
): RankedFile[] {
  const { query, biasIn, find, definers, signalsOf, reasonsOf } = cheapSignals(snapshot, brief, clues, sources);
  const withName: SignalsOf = (source) => ({ ...signalsOf(source), contextNamed: shareOfName(source, query) });
  const first = inOrder([...inOrder(sources, signalsOf, wanted, BOUNDS.named).keys()], withName, wanted);
  const best = [...first.keys()].slice(0, BOUNDS.parsed);
  const openings = [
    ...openedByName(clues, definers, (source) => best.includes(source)),
    ...openedByPath(clues, find, sources),
    ...(brief.work.kind === "task"
      ? [...subjectsToOpen(first, sources, wanted), ...testsToOpen(first, sources, wanted)]
      : []),
  ];
  const opened = groupBy(openings, ({ source }) => [source]);
  const parsed = [...new Set([...wanted, ...best, ...opened.keys()])];
  const matches = matchesIn(parsed, { ...query, bias: biasIn(new Set(parsed)) });
  const bestMatch = (source: SourceFile) => highest(matches.get(source) ?? [], ({ score }) => score)[0];
  const order = inOrder(parsed, (source) => ({ ...withName(source), words: bestMatch(source)?.score }), wanted);
  return [...new Set([...order.keys(), ...wanted, ...opened.keys()])].map((source) => ({
    source,
    score: order.get(source) ?? 0,
    reasons: [...(opened.get(source) ?? []).map(({ reason }) => reason), ...reasonsOf(source, bestMatch(source))],
    openings: opened.get(source) ?? [],
    matches: matches.get(source) ?? [],
  }));
}
