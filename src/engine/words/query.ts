import { groupBy, highest, lazily } from "../../core/base/data.js";
import { KINDRED_WORDS } from "./kindred-words.js";
import { FRAGMENT, termsOf, termsOfToken, tokensOf } from "./terms.js";

const WEIGHTS = {
  /** Two terms side by side, as in `startTask` and "start a task", tell more than each does alone. */
  pair: 0.5,
  /** A piece of a katakana word matches many others by chance. */
  fragment: 0.15,
  /** A word that may stand for one of the work's, in its language or the other, and a kanji that stands alone. */
  loose: 0.45,
  /** A term that all tasks of a list have, such as their file's name, counts 1 ÷ (1 + this). A handful of tasks is too few to tell that by, so a list counts as so many longer. */
  common: 4,
};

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
  /** Chinese words of one character. Text is cut into pairs, so these are looked for inside those. */
  readonly characters?: ReadonlySet<string>;
  /** It is a whole spec, and so has all the words that a second search would add. */
  readonly isWhole?: boolean;
  /** Where only a shortlist is ranked, how many times as common each term is there as in the whole tree. */
  readonly bias?: ReadonlyMap<string, number>;
}

export const isFragment = (term: string): boolean => term[0] === FRAGMENT;
export const isPair = (term: string): boolean => term.includes(" ");

/** A term that the work repeats counts for more, but ever less so. */
const damped = (times: number) => (times > 1 ? 1 + Math.log(times) : times);

const kindOf = (term: string) =>
  isPair(term) ? WEIGHTS.pair : isFragment(term) ? WEIGHTS.fragment : term.length === 1 ? WEIGHTS.loose : 1;

function countTerms(texts: readonly WeightedText[]) {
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
  return { counts, words };
}

/** The groups of words, by the first term of each word. */
const kindredGroups = lazily(() => {
  const groups = KINDRED_WORDS.trim()
    .split("\n")
    .map((line, place) => ({
      place,
      words: line.split(" ").map((word) => ({ word, terms: termsOf(word).filter((term) => !isFragment(term)) })),
    }));
  return groupBy(groups, ({ words }) => words.flatMap(({ terms }) => terms.slice(0, 1)));
});

/** The terms of the words that may stand for some of the work's. */
function kindredOf(counts: ReadonlyMap<string, number>): { term: string; weight: number; word: string }[] {
  const timesOf = ({ terms }: { terms: string[] }) => Math.min(...terms.map((term) => counts.get(term) ?? 0));
  const touched = new Set([...counts.keys()].flatMap((term) => kindredGroups().get(term) ?? []));
  return [...touched]
    .sort((a, b) => a.place - b.place)
    .flatMap(({ words: group }) => {
      const used = highest(group, timesOf)[0] as (typeof group)[number];
      const weight = WEIGHTS.loose * damped(timesOf(used));
      return (weight > 0 ? group : []).flatMap(({ word, terms }) =>
        terms.flatMap((term) =>
          counts.has(term) ? [] : { term, weight: weight / terms.length, word: `${word} (for ${used.word})` },
        ),
      );
    });
}

/** In Japanese, a lone kanji is mostly the stem of a verb. In a Chinese sentence, any character may be a word. */
function charactersIn(text: string): Set<string> {
  if (/[\u3041-\u30fa]/.test(text)) return new Set();
  const runs = (text.match(/[\u3400-\u9fff]+/g) ?? []).filter(
    (run) => run.length === 1 || /[吗什么怎哪这们]/.test(run),
  );
  return new Set([...runs.join("")].flatMap(termsOf));
}

/** `peers` are the texts of the tasks beside this one. What they say too is not what sets it apart. */
export function queryOf(texts: readonly WeightedText[], peers: readonly string[] = []): Query {
  const { counts, words } = countTerms(texts);
  const weights = new Map([...counts].map(([term, times]) => [term, damped(times) * kindOf(term)]));
  for (const { term, weight, word } of kindredOf(counts)) {
    weights.set(term, weight);
    words.set(term, word);
  }
  const step = WEIGHTS.common / (peers.length + WEIGHTS.common);
  for (const [term, { length }] of groupBy(peers, (text) => countTerms([{ text, weight: 1 }]).counts.keys())) {
    if (weights.has(term)) weights.set(term, (weights.get(term) as number) / (1 + step * length));
  }
  const characters = charactersIn(texts.map(({ text }) => text).join("\n"));
  for (const character of [...characters].filter((each) => !weights.has(each))) {
    weights.set(character, WEIGHTS.fragment);
    words.set(character, character);
  }
  return { weights, words, characters };
}
