import { IoriPromptError, lines } from "../../core/base/error.js";
import { listOf } from "../../core/base/near-match.js";
import { languageNames, plural } from "../../core/base/text.js";
import { noSpecs } from "../tree/seeds.js";
import type { Snapshot } from "../tree/snapshot.js";
import { termsOf } from "../words/terms.js";
import { adjust, readjust } from "./adjustments.js";
import type { Brief } from "./brief.js";
import { type Candidates, chooseCandidates } from "./candidates.js";
import { scoreByWords } from "./score-by-words.js";
import type { Scores } from "./scores.js";
import type { SearchScope } from "./search-scope.js";

export interface Ranking extends Pick<Candidates, "successors"> {
  readonly scores: Scores;
}

/** Cuts the specs that may serve a task, a question or a diff into passages, and scores each. */
export async function rankWork(snapshot: Snapshot, brief: Brief, scope: SearchScope): Promise<Ranking> {
  const { candidates, query, successors, designLines } = chooseCandidates(snapshot, brief, scope);
  const byWords = scoreByWords(candidates, query, brief.work, snapshot.settings.conventions);
  const basis = { snapshot, brief, near: scope.near, successors, designLines };
  const adjusted = adjust(byWords, basis);
  const judged = (await brief.consultant?.rescore(adjusted, brief)) ?? adjusted;
  return { scores: judged === adjusted ? adjusted : readjust(judged, basis), successors };
}

export async function tryOtherWords(snapshot: Snapshot): Promise<string> {
  const languages = languageNames((await import("../tree/languages.js")).specLanguages(snapshot));
  return `Try the words that the specs would use, in their language (${languages}), or add some as terms.`;
}

export async function nothingFound(queries: readonly string[], snapshot: Snapshot): Promise<IoriPromptError> {
  if (snapshot.specs.length === 0) return noSpecs(snapshot);
  const hint = queries.some((query) => termsOf(query).length > 0)
    ? await tryOtherWords(snapshot)
    : "It has no word to search by. Common words and signs do not count, and a query is not a regular expression.";
  return new IoriPromptError(
    "NOTHING_FOUND",
    lines(`nothing in ${plural(snapshot.specs.length, "spec")} matches ${listOf(queries)}`, hint),
  );
}
