import { toList } from "../base/data.js";
import { IoriPromptError } from "../base/error.js";
import { allSpecs } from "../graph/linked-contracts.js";
import { ruleFiles } from "../graph/rules.js";
import { specsWithin } from "../graph/seeds.js";
import type { SecretsMode, SpecSettings } from "../graph/settings.js";
import { readTree, warnOfBroken } from "../graph/tree.js";
import { expectOption } from "../schema/options.js";
import { termsOf } from "../select/terms.js";
import { WEIGHTS } from "../select/weights.js";
import { isRanked } from "../select/work.js";
import type { Brief } from "./brief.js";
import { briefOf, readDiff, readQueries } from "./brief.js";
import { nothingFound } from "./items-for-work.js";
import type { Passage } from "./passage-view.js";
import { passageOf } from "./passage-view.js";
import { rankWork } from "./rank-work.js";
import { bestFirst } from "./score-passages.js";
import { screened, withSecretsMode } from "./screen.js";

/** The options of `project.search`. */
export interface SearchOptions {
  /** The text of a unified diff to search by. */
  diff?: string;
  /** Only in these specs or folders. */
  in?: string | readonly string[];
  /** The default is 10. */
  limit?: number;
  secrets?: SecretsMode;
}

/** A passage that a search found. */
export interface Hit extends Passage {
  /** A share of the best one's. */
  readonly score: number;
  readonly text: string;
}

function hitsFor(brief: Brief, { limit = 10, in: within }: SearchOptions, settings: SpecSettings) {
  const tree = readTree(settings);
  const others =
    within === undefined ? new Set([...allSpecs(tree), ...ruleFiles(tree)]) : specsWithin(tree, toList(within));
  warnOfBroken(tree);
  const shown = bestFirst(rankWork(tree, brief, { near: new Map(), others: [...others] }).scored)
    .filter(({ passage }) => passage.cited_by !== undefined || (passage.terms && (passage.score ?? 0) >= WEIGHTS.least))
    .slice(0, limit)
    .map(({ spec, passage }) => {
      const hit: Hit = {
        ...passageOf(spec, passage),
        score: passage.cited_by === undefined ? (passage.score ?? 0) : 1,
      };
      return { spec, lines: [hit], data: hit };
    });
  if (shown.length === 0) {
    const error = nothingFound(brief.diff ? ["the diff"] : brief.work.queries, tree);
    if (error.code !== "NOTHING_FOUND" || (!brief.diff && termsOf(brief.work.queries.join(" ")).length === 0))
      throw error;
    settings.warn(error.message);
  }
  return { result: { hits: shown.map(({ data }) => data) }, shown };
}

/** The passages that best match some words or a diff, the best first. With none, a warning says why. */
export async function searchSpecs(
  query: string | readonly string[],
  options: SearchOptions,
  configured: SpecSettings,
): Promise<{ hits: Hit[] }> {
  const { limit, in: within } = options;
  const settings = withSecretsMode(configured, options.secrets);
  const brief = briefOf([], readDiff(options.diff, settings), readQueries(query));
  expectOption("limit", limit, Number.isInteger(limit) && Number(limit) > 0, "a whole number over 0");
  expectOption(
    "in",
    within,
    toList(within).every((seed) => typeof seed === "string"),
    "a seed, or a list of seeds",
  );
  if (!isRanked(brief.work)) throw new IoriPromptError("USAGE", "a search needs some words, or a diff");
  return screened(settings, (screening) => hitsFor(brief, options, screening));
}
