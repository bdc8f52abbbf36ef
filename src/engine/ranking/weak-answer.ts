// Whether the best passages have enough of a question's words to be its answer.

import { lines } from "../../core/base/error.js";
import { listOf } from "../../core/base/near-match.js";
import type { Excerpt } from "../documents/excerpts.js";
import type { TextFile } from "../privacy/text-file.js";
import type { Snapshot } from "../tree/snapshot.js";
import { termsOf, tokensOf } from "../words/terms.js";
import type { Brief } from "./brief.js";
import { tryOtherWords } from "./rank-work.js";
import { bestFirst, isCited, isMatch, type Scores } from "./scores.js";

/** The best passages are doubtful with under this share of the words. They are a guess where no spec has this share. */
const WORDS_SHARE = 0.5;
/** The passages that are looked at, the words of the shortest question that is judged, and the guesses that stay. */
const BOUNDS = { passages: 3, leastWords: 3, guesses: 5 };

/** Warns of a plain question that the best passages hardly match. Of mere guesses, only the first few keep their scores. */
export async function withoutGuesses<File extends TextFile>(
  snapshot: Snapshot,
  { work }: Brief,
  scores: Scores<File>,
): Promise<Scores<File>> {
  if (work.kind !== "question" || work.terms || work.ranker) return scores;
  const ranked = bestFirst(scores).filter(({ passage }) => isMatch(passage));
  const best = ranked.slice(0, BOUNDS.passages);
  if (best.length === 0 || best.some(({ passage }) => isCited(passage))) return scores;
  const had = new Set(
    best.flatMap(({ spec, passage: { heading, trail, body, terms = [] } }) =>
      termsOf([spec.file, heading, ...trail, body, ...terms].join("\n")),
    ),
  );
  const words = [...new Set(work.queries.flatMap(tokensOf))].filter((word) => termsOf(word).length > 0);
  const lacked = words.filter((word) => !termsOf(word).some((term) => had.has(term)));
  const share = 1 - lacked.length / words.length;
  if (share >= WORDS_SHARE) return scores;
  // Everyday words often miss the best passage and still find it. Words that no spec has at all mean another subject.
  const known = new Set(ranked.flatMap(({ passage: { terms = [] } }) => terms.flatMap(termsOf)));
  const unknown = lacked.filter((word) => !termsOf(word).some((term) => known.has(term)));
  const isGuess =
    words.length >= BOUNDS.leastWords &&
    words.length - lacked.length <= 1 &&
    unknown.length >= WORDS_SHARE * words.length;
  const headline = `${isGuess ? "no passage answers this well: " : ""}the best passages lack ${listOf(lacked, 6)}`;
  snapshot.settings.warn(lines(headline, await tryOtherWords(snapshot)));
  const kept = new Set(ranked.slice(0, BOUNDS.guesses).map(({ passage }) => passage));
  const judged = (passage: Excerpt) => (kept.has(passage) ? passage : { ...passage, score: 0 });
  return isGuess ? new Map([...scores].map(([spec, passages]) => [spec, passages.map(judged)])) : scores;
}
