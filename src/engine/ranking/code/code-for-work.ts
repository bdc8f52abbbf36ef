// The code that a task must change, or that a question is about.

import { hasLine } from "../../../core/base/blocks.js";
import { highest } from "../../../core/base/data.js";
import { CODE_CONVENTIONS } from "../../code/conventions.js";
import { codePassagesOf } from "../../code/passages.js";
import { isTest, type SourceFile } from "../../code/source-files.js";
import { blockOf, type Excerpt } from "../../documents/excerpts.js";
import type { Snapshot } from "../../tree/snapshot.js";
import type { Brief } from "../brief.js";
import type { Clues } from "./clues.js";
import type { FoundFile } from "./found-code.js";
import { namedSources } from "./named-files.js";
import { type RankedFile, rankFiles } from "./rank-files.js";

const WEIGHTS = {
  /** A passage under this share of the best one stays out. */
  least: 0.25,

  /** Any passage of a file of up to so many bytes may be needed. In a longer one, that thins out. */
  shortFile: 4000,
};
/** The files that may come, beside those that are named. */
const FILES = 16;

function isMostlyImports({ body }: Excerpt): boolean {
  const rows = body.split("\n").filter((row) => /\w/.test(row) && !/^\s*(?:\/[/*]|\*|# )/.test(row));
  return 2 * rows.filter((row) => CODE_CONVENTIONS.importLine.test(row)).length > rows.length;
}

/** A passage counts by its file, and by how it stands out there. Of a long file, less is likely to be needed. */
function scoredPassages({ source, score, matches, openings }: RankedFile, isNamed: boolean): Excerpt[] {
  const passages = codePassagesOf(source);
  const merits = matches.map((match) => match.score);
  const best = highest(merits, Number)[0] || 1;
  // One test is much like the next, so only those that stand out are of use. A new one also needs the top of its file.
  const isOfTests = isTest(source.file);
  const worst = isOfTests ? (highest(merits, (merit) => -merit)[0] ?? 0) : 0;
  const any = isOfTests ? 0 : Math.min(1, Math.sqrt(WEIGHTS.shortFile / source.bytes.length));
  const afterImports = Math.max(
    passages.findIndex((passage) => !isMostlyImports(passage)),
    0,
  );
  const top = highest([...passages.keys()].slice(afterImports), (place) => merits[place] as number)[0];
  return passages.map((passage, place) => {
    const standing = best > worst ? ((merits[place] as number) - worst) / (best - worst) : Number(place === top);
    // Imports are needed only where the file is sure to change.
    const isIdle = place < afterImports && !isNamed && score < 1;
    const share = isIdle ? 0 : place === top ? 1 : (any + standing) / 2;
    const opening = openings.filter(({ line }) => (line ? hasLine(blockOf(passage), line) : place === top));
    const least = Math.max(
      Number(isNamed && (place === top || (isOfTests && place === 0))),
      ...opening.map((each) => each.score),
    );
    const terms = matches[place]?.terms ?? [];
    // Any part of a named file may be needed, unless it is of tests.
    const isWhole = isNamed && !isOfTests;
    const own = Math.max(isWhole || score * share >= WEIGHTS.least ? score * share : 0, least);
    return {
      ...passage,
      score: own > 0 || isWhole ? Math.round(1e4 * own) / 1e4 : undefined,
      ...(terms.length > 0 && { terms }),
    };
  });
}

export function codeForWork(
  snapshot: Snapshot,
  brief: Brief,
  clues: Clues,
  sources: readonly SourceFile[],
  specs: ReadonlySet<string>,
): FoundFile[] {
  const named = new Set(namedSources(snapshot, clues.own, sources, specs));
  const others = [...named].filter((source) => !sources.includes(source));

  const scoreOf = ({ source, score, openings }: RankedFile, place: number) => {
    if (named.has(source) || openings.length > 0) return score;
    if (place >= FILES) return 0;
    // Where the work says which files it is about, a weak match elsewhere counts for even less.
    return named.size > 0 ? score * Math.sqrt(score) : score;
  };
  return rankFiles(snapshot, brief, clues, [...sources, ...others], named)
    .map((file, place) => ({ ...file, score: scoreOf(file, place) }))
    .filter(({ source, score, openings }) => score > 0 || openings.length > 0 || named.has(source))
    .map((file) => ({
      source: file.source,
      passages: scoredPassages(file, named.has(file.source)),
      reasons: file.reasons,
      isNamed: named.has(file.source),
    }));
}
