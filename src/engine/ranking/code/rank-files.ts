// Which source files the work is about. Files are ranked before passages are: a function says little of what it is for.
import { lazily, sumOf } from "../../../core/base/data.js";
import { folderOf, withoutEnding } from "../../../core/base/names.js";
import { CODE_BOUNDS, CODE_WEIGHTS } from "../../../core/select/weights.js";
import { CODE_CONVENTIONS } from "../../code/conventions.js";
import { codePassagesOf } from "../../code/passages.js";
import { fileAt, pathFinder } from "../../code/paths.js";
import { isTest, type Source } from "../../code/source-files.js";
import { latestCommits } from "../../io/git/history.js";
import type { Tree } from "../../tree/tree.js";
import { type Match, rank } from "../../words/bm25.js";
import { type Query, queryOf } from "../../words/query.js";
import { scanFor } from "../../words/shortlist.js";
import { termsOf } from "../../words/terms.js";
import { type Brief, pathsIn, queryFor } from "../brief.js";
import { passageTermsOf } from "../score-by-words.js";
import type { Clues } from "./clues.js";
import {
  byHistory,
  byImports,
  byLikeness,
  byName,
  byPath,
  nameCounter,
  type Signal,
  weightedNames,
} from "./signals.js";

export interface RankedFile {
  readonly source: Source;
  /** A share of the best file's. */
  readonly score: number;
  /** The weightiest first. */
  readonly reasons: readonly string[];
  /** How well each of its passages matches the work's words, and those of the specs. */
  readonly matches: readonly Match[];
  readonly specMatches: readonly Match[];
}

type Signals = Partial<Record<keyof typeof CODE_WEIGHTS.signals, Signal>>;

function gainsOf(signals: Signals, file: string) {
  return Object.entries(signals).flatMap(([name, signal]) => {
    const found = signal.get(file);
    return found ? { reason: found.reason, gain: found.value * CODE_WEIGHTS.signals[name as keyof Signals] } : [];
  });
}

const kindWeight = (file: string) =>
  isTest(file) ? CODE_WEIGHTS.test : CODE_CONVENTIONS.noLogic.test(file) ? CODE_WEIGHTS.noLogic : 1;

/** The files that any signal speaks for, the best first. */
function inOrder(sources: readonly Source[], signals: Signals): Map<Source, number> {
  const sums = new Map<string, number>();
  for (const [name, signal] of Object.entries(signals)) {
    const weight = CODE_WEIGHTS.signals[name as keyof Signals];
    signal.forEach(({ value }, file) => void sums.set(file, (sums.get(file) ?? 0) + value * weight));
  }
  const scores = sources
    .map((source) => [source, kindWeight(source.file) * (sums.get(source.file) ?? 0)] as const)
    .filter(([, score]) => score > 0)
    .sort(([, a], [, b]) => b - a);
  return new Map(scores.map(([source, score]) => [source, score / (scores[0]?.[1] ?? 1)]));
}

/** Looks for a query's words and for some names in all files, in one pass and with none of them parsed. */
function scanned(sources: readonly Source[], query: Query, names: readonly string[]) {
  const files = new Map(sources.map((source) => [source, { source, size: source.bytes.length, weight: 1 }]));
  const counted = new Map<Source, Int32Array>();
  const counterOf = (needles: readonly string[]) => {
    const count = nameCounter(names, needles);
    for (const source of sources) counted.set(source, count(source));
    return ({ source }: { source: Source }) => (counted.get(source) as Int32Array).subarray(names.length);
  };
  const { scores, biasIn } = scanFor([...files.values()], query, counterOf, CODE_BOUNDS.needles);
  const best = [...scores.values()].reduce((most, score) => Math.max(most, score), 0);
  const found = [...scores].filter(([, score]) => score > 0);
  return {
    signal: new Map(found.map(([{ source }, score]) => [source.file, { value: score / best, reason: "" }])),
    count: (source: Source) => counted.get(source) as Int32Array,
    biasIn: (some: readonly Source[]) => biasIn(some.flatMap((source) => files.get(source) ?? [])),
  };
}

function matchesIn(sources: readonly Source[], query: Query): Map<Source, Match[]> {
  const searched = sources.map((source) => {
    const passages = codePassagesOf(source).map((passage) => passageTermsOf(passage, undefined));
    const name = termsOf(withoutEnding(source.file).split("/").slice(-2).join(" "));
    return { name, passages, weights: passages.map(() => 1), cited: new Set<number>() };
  });
  const matches = rank(searched, { ...query, isWhole: true });
  return new Map(sources.map((source, place) => [source, matches[place] as Match[]]));
}

function byBestPassage(matches: ReadonlyMap<Source, readonly Match[]>, verb: string): Signal {
  return new Map(
    [...matches].flatMap(([{ file }, own]) => {
      const [best] = own.toSorted((a, b) => b.score - a.score);
      return best?.terms.length ? [[file, { value: best.score, reason: `${verb} ${best.terms.join(", ")}` }]] : [];
    }),
  );
}

/** How much of a file's own name the work has. */
function byFileName(sources: readonly Source[], { weights }: Query): Signal {
  return new Map(
    sources.flatMap(({ file }) => {
      const terms = termsOf(withoutEnding(file.slice(file.lastIndexOf("/") + 1)));
      const value = sumOf(terms, (term) => Math.min(weights.get(term) ?? 0, 1)) / (terms.length + 0.5);
      return value > 0 ? [[file, { value, reason: "" }]] : [];
    }),
  );
}

/** The first files, up to a size that is quick to parse. */
function shortlistOf(order: ReadonlyMap<Source, number>): Source[] {
  let bytes = 0;
  return [...order.keys()].slice(0, CODE_BOUNDS.parsed.files).filter((source, place) => {
    bytes += source.bytes.length;
    return place < CODE_BOUNDS.parsed.leastFiles || bytes <= CODE_BOUNDS.parsed.bytes;
  });
}

/** `wanted` are ranked whatever speaks for them. */
export function rankFiles(
  tree: Tree,
  brief: Brief,
  clues: Clues,
  sources: readonly Source[],
  wanted: readonly Source[],
): RankedFile[] {
  const { root, conventions } = tree.settings;
  const files = sources.map(({ file }) => file);
  const query = queryFor(brief, conventions);
  const names = weightedNames([...clues.own, ...clues.specs]);
  const ofWork = scanned(sources, query, [...names.keys()]);
  const find = lazily(() => pathFinder(files));
  const newFiles = clues.own.flatMap(({ text, file }) =>
    file === undefined ? [] : pathsIn(text).filter((path) => !fileAt(tree, path, file) && find()(path).length === 0),
  );
  const features = brief.tasks.map(({ spec }) => folderOf(spec.file) || spec.file);
  const ofAll: Signals = {
    named: byPath(files, [...clues.own, ...clues.specs, ...clues.around]),
    ...byName(sources, names, ofWork.count),
    ...(features.length > 0 && byHistory(latestCommits(root, CODE_BOUNDS.commits), features)),
    words: ofWork.signal,
    alike: byLikeness(files, newFiles.slice(0, CODE_BOUNDS.tasks), (file) => ofWork.signal.get(file)?.value ?? 0),
  };

  const likely = [...inOrder(sources, ofAll).keys()].slice(0, CODE_BOUNDS.likely);
  const cheap = { ...ofAll, fileName: byFileName(likely, query) };
  const first = inOrder(likely, cheap);
  const parsed = [...new Set([...wanted, ...shortlistOf(first)])];
  const matches = matchesIn(parsed, { ...query, bias: ofWork.biasIn(parsed) });
  const ofSpecs = queryOf(clues.specs.map(({ text, weight }) => ({ text, weight: weight / CODE_WEIGHTS.ofSpec })));
  const specMatches = matchesIn(parsed, ofSpecs);
  const signals: Signals = {
    ...cheap,
    passage: byBestPassage(matches, "matches"),
    specPassage: byBestPassage(specMatches, "matches the specs'"),
    imports: byImports(parsed, new Map([...first].slice(0, CODE_BOUNDS.importsOf))),
  };
  const order = inOrder(parsed, signals);
  return [...new Set([...order.keys(), ...wanted])].map((source) => ({
    source,
    score: order.get(source) ?? 0,
    reasons: gainsOf(signals, source.file)
      .sort((a, b) => b.gain - a.gain)
      .flatMap(({ reason }) => reason || [])
      .slice(0, CODE_BOUNDS.reasons),
    matches: matches.get(source) ?? [],
    specMatches: specMatches.get(source) ?? [],
  }));
}
