// Which source files the work is about. Files are ranked before passages are: a function says little of what it is for.

import { groupBy, sumOf } from "../../../core/base/data.js";
import { withoutEnding } from "../../../core/base/names.js";
import { CODE_CONVENTIONS } from "../../code/conventions.js";
import { codePassagesOf } from "../../code/passages.js";
import { ASIDE_WEIGHT, isTest } from "../../code/source-files.js";
import type { Spec } from "../../documents/spec.js";
import { commitsAhead, latestCommits } from "../../io/git/history.js";
import { fileFinder } from "../../tasks/named-files.js";
import { featureOf } from "../../tree/features.js";
import type { SpecSettings } from "../../tree/settings.js";
import type { Tree } from "../../tree/tree.js";
import { type Match, rank } from "../../words/bm25.js";
import type { Query } from "../../words/query.js";
import { scanFor } from "../../words/shortlist.js";
import { termsOf } from "../../words/terms.js";
import { type Brief, queryFor } from "../brief.js";
import { passageTermsOf } from "../score-by-words.js";
import type { Clues } from "./clues.js";
import { MOST_REASONS } from "./found-code.js";
import { byHistory, byName, byPath, definersOf, needlesOfNames, type Signal, weightedNames } from "./signals.js";
import type { Opening } from "./to-open.js";
import { openedByName, openedByPath, subjectsToOpen, testsToOpen } from "./to-open.js";

/** A file's score is the sum of these, each times a value from 0 to 1. */
const WEIGHTS = {
  /** Its path is written. */
  named: 1.5,
  /** It defines a name that is written, or uses one. */
  defines: 0.7,
  uses: 0.3,
  /** It has the work's words: anywhere, in its best passage, and in its name. */
  words: 0.5,
  passage: 0.5,
  fileName: 0.7,
  /** It was changed lately, and in a commit of this feature. */
  recent: 0.2,
  feature: 0.6,
};
/** A name counts as so many words longer, so that one word alone does not say all. */
const SHORT_NAME_WEIGHT = 0.5;
const BOUNDS = {
  /** What is looked for in every file. */
  needles: 100,
  /** The commits that are read, and the size beyond which one says less of each of its files. */
  commits: 100,
  /** The files whose names are read, and those that are cut into passages. */
  named: 200,
  parsed: 40,
};

/** Sets git to read the commits that `rankFiles` will want. */
export const recentAhead = (settings: SpecSettings) => commitsAhead(settings, BOUNDS.commits);

export interface RankedFile {
  readonly source: Spec;
  /** A share of the best file's. */
  readonly score: number;
  /** The weightiest first. */
  readonly reasons: readonly string[];
  /** How well each of its passages matches the work's words. */
  readonly matches: readonly Match[];
  readonly openings: readonly Opening[];
}

type Signals = Partial<Record<keyof typeof WEIGHTS, Signal>>;

function gainsOf(signals: Signals, file: string) {
  return Object.entries(signals).flatMap(([name, signal]) => {
    const found = signal.get(file);
    return found ? { reason: found.reason, gain: found.value * WEIGHTS[name as keyof Signals] } : [];
  });
}

const kindWeight = (file: string) => (isTest(file) || CODE_CONVENTIONS.noLogic.test(file) ? ASIDE_WEIGHT : 1);

/** The files that any signal speaks for, the best first, and no more than `most`. */
function inOrder(
  sources: readonly Spec[],
  signals: Signals,
  wanted: ReadonlySet<Spec>,
  most?: number,
): Map<Spec, number> {
  const sums = new Map<string, number>();
  for (const [name, signal] of Object.entries(signals)) {
    const weight = WEIGHTS[name as keyof Signals];
    signal.forEach(({ value }, file) => void sums.set(file, (sums.get(file) ?? 0) + value * weight));
  }
  const scored: { source: Spec; score: number }[] = [];
  for (const source of sources) {
    const sum = sums.get(source.file);
    if (sum) scored.push({ source, score: (wanted.has(source) ? 1 : kindWeight(source.file)) * sum });
  }
  const best = scored.sort((a, b) => b.score - a.score).slice(0, most);
  return new Map(best.map(({ source, score }) => [source, score / (best[0]?.score ?? 1)]));
}

function byWords(sources: readonly Spec[], scores: Float64Array): Signal {
  const best = scores.reduce((most, score) => Math.max(most, score), 0);
  const signal = new Map<string, { value: number; reason: string }>();
  scores.forEach((score, place) => {
    if (score > 0) signal.set((sources[place] as Spec).file, { value: score / best, reason: "" });
  });
  return signal;
}

function matchesIn(sources: readonly Spec[], query: Query): Map<Spec, Match[]> {
  const searched = sources.map((source) => {
    const passages = codePassagesOf(source).map((passage) => passageTermsOf(passage, undefined));
    const name = termsOf(withoutEnding(source.file).split("/").slice(-2).join(" "));
    return { name, passages, weights: passages.map(() => 1), cited: new Set<number>() };
  });
  const matches = rank(searched, { ...query, isWhole: true });
  return new Map(sources.map((source, place) => [source, matches[place] as Match[]]));
}

function byBestPassage(matches: ReadonlyMap<Spec, readonly Match[]>): Signal {
  return new Map(
    [...matches].flatMap(([{ file }, own]) => {
      const [best] = own.toSorted((a, b) => b.score - a.score);
      return best?.terms.length ? [[file, { value: best.score, reason: `matches ${best.terms.join(", ")}` }]] : [];
    }),
  );
}

/** How much of a file's own name the work has. */
function byFileName(sources: readonly Spec[], { weights }: Query): Signal {
  return new Map(
    sources.flatMap(({ file }) => {
      const terms = termsOf(withoutEnding(file.slice(file.lastIndexOf("/") + 1)));
      const value = sumOf(terms, (term) => Math.min(weights.get(term) ?? 0, 1)) / (terms.length + SHORT_NAME_WEIGHT);
      return value > 0 ? [[file, { value, reason: "" }]] : [];
    }),
  );
}

/** A path's folders and ending are words of every file near it. That the work names the file is a signal of its own. */
const withBareNames = (text: string) =>
  text.replace(/(?<![\w./-])(?:[\w.@-]{1,60}\/){1,12}([\w.-]{1,80})\.[a-z]\w{0,9}\b/g, "$1");

/** `wanted` are the files that the work names. They are ranked whatever speaks for them, and whatever their kind. */
export function rankFiles(
  tree: Tree,
  brief: Brief,
  clues: Clues,
  sources: readonly Spec[],
  wanted: ReadonlySet<Spec>,
): RankedFile[] {
  const { conventions } = tree.settings;
  const files = sources.map(({ file }) => file);
  const query = queryFor(brief, conventions, withBareNames);
  const names = weightedNames([...clues.own, ...clues.specs]);
  const scan = scanFor(sources, query, BOUNDS.needles, needlesOfNames([...names.keys()]));
  const find = fileFinder(tree, files);

  const features = brief.tasks.map(({ spec }) => featureOf(tree, spec).path);
  const definers = definersOf(sources, [...names.keys()], scan.ofOthers);
  const ofAll: Signals = {
    named: byPath(files, find, [...clues.own, ...clues.specs, ...clues.around]),
    ...byName(sources, names, definers),
    ...(features.length > 0 && byHistory(latestCommits(tree.settings, BOUNDS.commits), features)),
    words: byWords(sources, scan.scores),
  };

  const likely = [...inOrder(sources, ofAll, wanted, BOUNDS.named).keys()];
  const cheap = { ...ofAll, fileName: byFileName(likely, query) };
  const first = inOrder(likely, cheap, wanted);
  const best = [...first.keys()].slice(0, BOUNDS.parsed);
  const isTask = brief.work.kind === "task";
  const openings = [
    ...openedByName(clues, definers, (source) => best.includes(source)),
    ...openedByPath(clues, find, sources),
    ...(isTask ? [...subjectsToOpen(first, sources, wanted), ...testsToOpen(first, sources, wanted)] : []),
  ];
  const opened = groupBy(openings, ({ source }) => [source]);
  const parsed = [...new Set([...wanted, ...best, ...opened.keys()])];
  const matches = matchesIn(parsed, { ...query, bias: scan.biasIn(new Set(parsed)) });
  const signals: Signals = { ...cheap, passage: byBestPassage(matches) };
  const order = inOrder(parsed, signals, wanted);
  return [...new Set([...order.keys(), ...wanted, ...opened.keys()])].map((source) => ({
    source,
    score: order.get(source) ?? 0,
    reasons: [
      ...new Set(
        [...(opened.get(source) ?? []), ...gainsOf(signals, source.file).sort((a, b) => b.gain - a.gain)].flatMap(
          ({ reason }) => reason || [],
        ),
      ),
    ].slice(0, MOST_REASONS),
    openings: opened.get(source) ?? [],
    matches: matches.get(source) ?? [],
  }));
}
