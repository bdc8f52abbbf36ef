import { FRAGMENT, termsOfToken, tokensOf } from "./terms.js";
import { WEIGHTS } from "./weights.js";

/** Some of the work's text, with how much it counts. */
export interface WeightedText {
  readonly text: string;
  readonly weight: number;
}

/** What to search for. A pair of terms has a space between them. */
export interface Query {
  readonly weights: ReadonlyMap<string, number>;
  /** The word that each term came from, for `explain`. */
  readonly words: ReadonlyMap<string, string>;
}

export const isFragment = (term: string): boolean => term.startsWith(FRAGMENT);
export const isPair = (term: string): boolean => term.includes(" ");

export function queryOf(texts: readonly WeightedText[]): Query {
  const [counts, words] = [new Map<string, number>(), new Map<string, string>()];
  const count = (term: string, weight: number) => counts.set(term, (counts.get(term) ?? 0) + weight);
  for (const { text, weight } of texts) {
    for (const line of text.split("\n")) {
      let previous = "";
      for (const token of tokensOf(line)) {
        for (const term of termsOfToken(token)) {
          count(term, weight);
          if (!words.has(term)) words.set(term, token);
          if (isFragment(term)) continue;
          if (previous) count(`${previous} ${term}`, weight);
          previous = term;
        }
      }
    }
  }
  // A term that the work repeats counts for more, but ever less so.
  const weightOf = (term: string, times: number) =>
    (times > 1 ? 1 + Math.log(times) : times) * (isPair(term) ? WEIGHTS.pair : isFragment(term) ? WEIGHTS.fragment : 1);
  return { words, weights: new Map([...counts].map(([term, times]) => [term, weightOf(term, times)])) };
}
