import { toList } from "../base/data.js";
import { IoriPromptError } from "../base/error.js";
import { allSpecs } from "../graph/linked-contracts.js";
import { ruleFiles } from "../graph/rules.js";
import { specsWithin } from "../graph/seeds.js";
import type { SpecSettings } from "../graph/settings.js";
import { readTree, warnOfBroken } from "../graph/tree.js";
import { expectOption } from "../schema/options.js";
import { termsOf } from "../select/terms.js";
import { WEIGHTS } from "../select/weights.js";
import { isRanked } from "../select/work.js";
import { briefOf, readDiff, readQueries } from "./brief.js";
import { nothingFound } from "./items-for-work.js";
import type { Passage } from "./passage-view.js";
import { passageOf } from "./passage-view.js";
import { rankWork } from "./rank-work.js";
import { bestFirst } from "./score-passages.js";

/** The options of `project.search`. */
export interface SearchOptions {
  /** The text of a unified diff to search by. */
  diff?: string;
  /** Only in these specs or folders. */
  in?: string | readonly string[];
  /** The default is 10. */
  limit?: number;
}

/** A passage that a search found. */
export interface Hit extends Passage {
  /** A share of the best one's. */
  readonly score: number;
  readonly text: string;
}

/** The passages that best match some words or a diff, the best first. With none, a warning says why. */
export function searchSpecs(
  query: string | readonly string[],
  options: SearchOptions,
  settings: SpecSettings,
): { hits: Hit[] } {
  const { limit = 10, in: within } = options;
  const brief = briefOf([], readDiff(options.diff), readQueries(query));
  expectOption("limit", limit, Number.isInteger(limit) && limit > 0, "a whole number over 0");
  expectOption(
    "in",
    within,
    toList(within).every((seed) => typeof seed === "string"),
    "a seed, or a list of seeds",
  );
  if (!isRanked(brief.work)) throw new IoriPromptError("USAGE", "a search needs some words, or a diff");

  const tree = readTree(settings);
  const others =
    within === undefined ? new Set([...allSpecs(tree), ...ruleFiles(tree)]) : specsWithin(tree, toList(within));
  warnOfBroken(tree);
  const hits = bestFirst(rankWork(tree, brief, { near: new Map(), others: [...others] }).scored)
    .filter(({ passage }) => passage.cited_by !== undefined || (passage.terms && (passage.score ?? 0) >= WEIGHTS.least))
    .slice(0, limit)
    .map(({ spec, passage }) => ({
      ...passageOf(spec, passage),
      score: passage.cited_by === undefined ? (passage.score ?? 0) : 1,
    }));
  if (hits.length > 0) return { hits };
  const error = nothingFound(brief.diff ? ["the diff"] : brief.work.queries, tree);
  if (error.code !== "NOTHING_FOUND" || (!brief.diff && termsOf(brief.work.queries.join(" ")).length === 0))
    throw error;
  settings.warn(error.message);
  return { hits };
}
