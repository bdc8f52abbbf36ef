import { groupBy, highest, lazily } from "../../core/base/data.js";
import { KINDRED_WORDS } from "./kindred-words.js";
import { FRAGMENT, termsOf, termsOfToken, tokensOf } from "./terms.js";

/**
 * What indirect evidence counts for, wherever we weigh it: a pair of terms beside the terms themselves, a synonym, the
 * text around the work, a name that only the design has.
 */
export const INDIRECT_WEIGHT = 0.5;
/** A piece of a katakana word matches many others by chance. */
const FRAGMENT_WEIGHT = 0.15;
/** A term that all tasks of a list have, such as their file's name, counts 1 ÷ (1 + this). A short list counts as this much longer. */
const COMMON_WEIGHT = 4;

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
  isFragment(term) ? FRAGMENT_WEIGHT : isPair(term) || term.length === 1 ? INDIRECT_WEIGHT : 1;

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
      const weight = INDIRECT_WEIGHT * damped(timesOf(used));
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
  const step = COMMON_WEIGHT / (peers.length + COMMON_WEIGHT);
  for (const [term, { length }] of groupBy(peers, (text) => countTerms([{ text, weight: 1 }]).counts.keys())) {
    if (weights.has(term)) weights.set(term, (weights.get(term) as number) / (1 + step * length));
  }
  const characters = charactersIn(texts.map(({ text }) => text).join("\n"));
  for (const character of [...characters].filter((each) => !weights.has(each))) {
    weights.set(character, FRAGMENT_WEIGHT);
    words.set(character, character);
  }
  return { weights, words, characters };
}
