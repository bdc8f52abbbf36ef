import { toList } from "../base/data.js";
import { IoriPromptError } from "../base/error.js";
import { specsWithin } from "../graph/seeds.js";
import type { SpecSettings } from "../graph/settings.js";
import { readTree, type Tree, warnOfBroken, withOuterIds } from "../graph/tree.js";
import { withSecretsMasked } from "../privacy/mask-specs.js";
import type { SecretsMode } from "../privacy/policy.js";
import { withSecretsMode } from "../privacy/policy.js";
import type { Brief } from "../ranking/brief.js";
import { briefOf, readQueries } from "../ranking/brief.js";
import { nothingFound, rankWork } from "../ranking/rank-work.js";
import { type DiffOptions, readDiff } from "../ranking/read-diff.js";
import { bestFirst, type Scores } from "../ranking/scores.js";
import { searchScope } from "../ranking/search-scope.js";
import { termsOf } from "../ranking/terms.js";
import { expectOption, refuseSnakeCase } from "../schema/options.js";
import { WEIGHTS } from "../select/weights.js";
import { isRanked } from "../select/work.js";
import type { Passage } from "./passage-view.js";
import { passageOf } from "./passage-view.js";

/** The options of `project.search`. */
export interface SearchOptions extends DiffOptions {
  /** Only in these specs or folders. */
  in?: string | readonly string[];
  /** The default is 10. */
  limit?: number;
  /** Searches the source code too. `in` may then name its files and folders. */
  withCode?: boolean;
  secrets?: SecretsMode;
}

/** A passage that a search found. */
export interface Hit extends Passage {
  /** A share of the best one's. */
  readonly score: number;
  readonly text: string;
}

async function scoresFor(tree: Tree, brief: Brief, { in: within, withCode }: SearchOptions): Promise<Scores> {
  const code = withCode ? (await import("../code/search-code.js")).codeSearch(tree, within) : undefined;
  const seeds = toList(within).filter((seed) => !code?.isOnlyCode(seed));
  const scope = within === undefined ? searchScope(tree) : { near: new Map(), others: [...specsWithin(tree, seeds)] };
  warnOfBroken(tree);
  const { scores } = rankWork(tree, brief, scope);
  return code ? new Map([...scores, ...code.scoresFor(brief, scores)]) : scores;
}

async function hitsFor(brief: Brief, options: SearchOptions, settings: SpecSettings) {
  const { limit = 10 } = options;
  const tree = withOuterIds(readTree(settings));
  const shown = bestFirst(await scoresFor(tree, brief, options))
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
  const { limit, in: within, withCode } = options;
  refuseSnakeCase(options, ["withCode"]);
  expectOption("withCode", withCode, typeof withCode === "boolean", "true or false");
  const settings = withSecretsMode(configured, options.secrets);
  const brief = briefOf([], readDiff(options, settings), readQueries(query, settings));
  expectOption("limit", limit, Number.isInteger(limit) && Number(limit) > 0, "a whole number over 0");
  expectOption(
    "in",
    within,
    toList(within).every((seed) => typeof seed === "string"),
    "a seed, or a list of seeds",
  );
  if (!isRanked(brief.work)) throw new IoriPromptError("USAGE", "a search needs some words, or a diff");
  return withSecretsMasked(settings, (masking) => hitsFor(brief, options, masking));
}
