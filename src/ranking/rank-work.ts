import { IoriPromptError, lines } from "../base/error.js";
import { listOf } from "../base/near-match.js";
import { plural } from "../base/text.js";
import { noSpecs } from "../graph/seeds.js";
import type { Tree } from "../graph/tree.js";
import { adjust } from "./adjustments.js";
import type { Brief } from "./brief.js";
import { type Candidates, chooseCandidates } from "./candidates.js";
import { scoreByWords } from "./score-by-words.js";
import type { Scores } from "./scores.js";
import type { SearchScope } from "./search-scope.js";
import { termsOf } from "./terms.js";

export interface Ranking extends Pick<Candidates, "successors"> {
  readonly scores: Scores;
}

/** Cuts the specs that may serve a task, a question or a diff into passages, and scores each. */
export function rankWork(tree: Tree, brief: Brief, scope: SearchScope): Ranking {
  const { candidates, query, successors } = chooseCandidates(tree, brief, scope);
  const byWords = scoreByWords(candidates, query, brief.work, tree.settings.conventions);
  const scores = adjust(byWords, { tree, brief, near: scope.near, successors });
  return { scores, successors };
}

export function nothingFound(queries: readonly string[], tree: Tree): IoriPromptError {
  if (tree.specs.length === 0) return noSpecs(tree);
  const hint = queries.some((query) => termsOf(query).length > 0)
    ? "Try the words that the specs would use, in their language."
    : "It has no word to search by. Common words and signs do not count, and a query is no regular expression.";
  return new IoriPromptError(
    "NOTHING_FOUND",
    lines(`nothing in ${plural(tree.specs.length, "spec")} matches ${listOf(queries)}`, hint),
  );
}
