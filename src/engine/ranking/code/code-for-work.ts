// The code that a task must change, or that a question is about.

import { highest } from "../../../core/base/data.js";
import { CODE_CONVENTIONS } from "../../code/conventions.js";
import { definitionsIn, moduleKeyOf } from "../../code/names.js";
import { codePassagesOf } from "../../code/passages.js";
import { isTest } from "../../code/source-files.js";
import type { Excerpt } from "../../documents/excerpts.js";
import type { Spec } from "../../documents/spec.js";
import type { Tree } from "../../tree/tree.js";
import type { Brief } from "../brief.js";
import type { Clues } from "./clues.js";
import type { FoundFile } from "./found-code.js";
import { namedSources } from "./named-files.js";
import { type RankedFile, rankFiles } from "./rank-files.js";
import { weightedNames } from "./signals.js";

const CODE_WEIGHTS = {
  // Scores are shares of the best file's.
  least: 0.15,
  namedAtLeast: 0.6,
  /** The one test that comes for a task that asks for a test. */
  askedTest: 0.6,
  passage: {
    /** Beside the work's words, which count 1. */
    specWords: 0.4,
    defines: 0.7,
    /** What any passage of a file has, where the one that stands out most has 1 more. In a file over `shortFile` bytes it thins out. */
    any: 1,
    shortFile: 4000,
    lengthPower: 0.5,
    standingPower: 1,
    /** These come on top. */
    first: 0.3,
    last: 0.2,
    best: 0.3,
    /** The power of its file's score. */
    filePower: 1,
  },
};
/** The files that may come, beside those that are named. */
const FILES = 16;

/** A passage counts by its file, and by how it stands out there. Of a long file, less is likely to be needed. */
function scoredPassages(
  { source, score, matches, specMatches }: RankedFile,
  names: ReadonlyMap<string, number>,
): Excerpt[] {
  const weights = CODE_WEIGHTS.passage;
  const passages = codePassagesOf(source);
  const defined = [...definitionsIn(source)].filter(([name]) => names.has(name));
  const merits = passages.map(({ start_line, end_line }, place) => {
    const defines = defined.filter(([, line]) => start_line <= line && line <= end_line);
    return (
      (matches[place]?.score ?? 0) +
      weights.specWords * (specMatches[place]?.score ?? 0) +
      weights.defines * Math.max(0, ...defines.map(([name]) => names.get(name) as number))
    );
  });
  const best = highest(merits, Number)[0] || 1;
  const any = weights.any * Math.min(1, (weights.shortFile / source.bytes.length) ** weights.lengthPower);
  return passages.map((passage, place) => {
    const standing = ((merits[place] as number) / best) ** weights.standingPower;
    // The imports are at the start, and what is new often goes at the end.
    const edge = place === 0 ? weights.first : place === passages.length - 1 ? weights.last : 0;
    const share =
      (any + edge + standing + (standing === 1 ? weights.best : 0)) / (1 + weights.any + weights.first + weights.best);
    const terms = matches[place]?.terms ?? [];
    return {
      ...passage,
      score: Math.round(1e4 * score ** weights.filePower * share) / 1e4,
      ...(terms.length > 0 && { terms }),
    };
  });
}

/** Tests weigh little. But a task that asks for one needs one to go by: that of the best code, or else the best. */
function withTest(ranked: readonly RankedFile[]): readonly RankedFile[] {
  const tests = ranked.filter(({ source }) => isTest(source.file));
  const tested = ranked.filter((file) => !tests.includes(file)).slice(0, 3);
  const pairs = tested.flatMap((code) =>
    tests
      .filter(({ source }) => moduleKeyOf(source.file) === moduleKeyOf(code.source.file))
      .map((test) => ({ code, test })),
  );
  const { code, test = tests[0] } = pairs[0] ?? {};
  const reason = code ? `tests ${code.source.file}` : "is a test to go by";
  return ranked.map((file) =>
    file === test
      ? { ...file, score: Math.max(file.score, CODE_WEIGHTS.askedTest), reasons: [reason, ...file.reasons] }
      : file,
  );
}

export function codeForWork(
  tree: Tree,
  brief: Brief,
  clues: Clues,
  sources: readonly Spec[],
  specs: ReadonlySet<string>,
): FoundFile[] {
  const named = namedSources(tree, clues.own, sources, specs);
  const asksForTest = brief.tasks.some(({ text }) => CODE_CONVENTIONS.asksForTest.test(text));
  const byRank = rankFiles(tree, brief, clues, [...new Set([...sources, ...named])], named);
  const names = weightedNames([...clues.own, ...clues.specs]);
  return (asksForTest ? withTest(byRank) : byRank)
    .map((file) =>
      named.includes(file.source) ? { ...file, score: Math.max(file.score, CODE_WEIGHTS.namedAtLeast) } : file,
    )
    .sort((a, b) => b.score - a.score)
    .filter(({ source, score }, place) => named.includes(source) || (place < FILES && score >= CODE_WEIGHTS.least))
    .map((file) => ({
      source: file.source,
      passages: scoredPassages(file, names),
      reasons: file.reasons,
      isNamed: named.includes(file.source),
    }));
}
