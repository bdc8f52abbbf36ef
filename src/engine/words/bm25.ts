import { byText, groupBy, sumOf } from "../../core/base/data.js";
import { LEAST_SCORE } from "../../core/select/work.js";
import { INDIRECT_WEIGHT, isFragment, isPair, type Query } from "./query.js";

const WEIGHTS = {
  // BM25.
  saturation: 1.2,
  lengthNorm: 0.6,
  /** A term in a passage's headings counts as so many in its text. */
  heading: 1.5,
  /** The second search, which finds what shares no word with the work. */
  feedback: 0.4,
  /** A passage gains this share of the score of the one beside it, and of the best one of its section and of its file. */
  nearby: 0.25,
};
/** The second search takes this many terms from this many of the best passages. */
const FEEDBACK = { passages: 8, terms: 25 };
/** The words that `explain` shows for a passage. */
const SHOWN_TERMS = 5;

/** A passage as it is searched. */
export interface PassageTerms {
  readonly body: readonly string[];
  /** The terms of its own heading and of those above it. */
  readonly headings: readonly string[];
  /** It goes on from the passage before it, or is another part of the same section. */
  readonly continues: boolean;
  /** The same for all passages under one of the top two levels of headings. Empty before the first. */
  readonly section: string;
}

/** A file's passages in order. */
export interface SearchedFile {
  /** The terms of its name and title. */
  readonly name: readonly string[];
  readonly passages: readonly PassageTerms[];
  /** What each passage's score is multiplied by. At 0 it takes no part. */
  readonly weights: readonly number[];
  /** The places of the passages that the work cites. */
  readonly cited: ReadonlySet<number>;
}

export interface Match {
  /** A share of the best passage's. */
  readonly score: number;
  /** The work's words that count most for it. */
  readonly terms: readonly string[];
}

interface Row {
  readonly file: SearchedFile;
  readonly passage: PassageTerms;
  readonly weight: number;
  readonly isCited: boolean;
}

type Counts = Map<string, number>;

/** A term of the work, or a pair of them. */
interface Wanted {
  readonly term: string;
  readonly weight: number;
  /** The pairs that start with it, by their second term. */
  readonly pairs: Map<string, Wanted>;
  /** How many passages have it. */
  having: number;
}

function wantedIn(weights: Query["weights"]): Map<string, Wanted> {
  const wanted = new Map<string, Wanted>();
  weights.forEach((weight, term) => void wanted.set(term, { term, weight, pairs: new Map(), having: 0 }));
  wanted.forEach((pair, term) => {
    const { 0: first = "", 1: second } = term.split(" ");
    if (second) wanted.get(first)?.pairs.set(second, pair);
  });
  return wanted;
}

/** Adds how often a field of a passage has each of the wanted terms, times its weight. */
function countField(
  terms: readonly string[],
  weight: number,
  wanted: Map<string, Wanted>,
  counts: Map<Wanted, number>,
): void {
  let previous: Wanted | undefined;
  for (let at = 0; at < terms.length; at++) {
    const term = terms[at] as string;
    const found = wanted.get(term);
    if (found) counts.set(found, (counts.get(found) ?? 0) + weight);
    if ((found || previous) && isFragment(term)) continue;
    const pair = found && previous?.pairs.get(term);
    if (pair) counts.set(pair, (counts.get(pair) ?? 0) + weight);
    previous = found;
  }
}

export const rarity = (having: number, all: number) => Math.log(1 + (all - having + 0.5) / (having + 0.5));

/** What one term gives a passage. */
interface Gain {
  readonly term: string;
  readonly value: number;
}

/** BM25: for each passage, what each term gives it. */
function search(rows: readonly Row[], { weights, bias, characters }: Omit<Query, "words">): Gain[][] {
  const { saturation, lengthNorm } = WEIGHTS;
  const wanted = wantedIn(weights);
  const all = rows.map(({ file, passage }) => {
    const counts = new Map<Wanted, number>();
    countField(passage.body, 1, wanted, counts);
    countField(passage.headings, WEIGHTS.heading, wanted, counts);
    countField(file.name, INDIRECT_WEIGHT, wanted, counts);
    if (characters?.size) {
      const inPairs = [...passage.body, ...passage.headings].flatMap((term) => (term.length === 2 ? [...term] : []));
      countField(
        inPairs.filter((each) => characters.has(each)),
        INDIRECT_WEIGHT,
        wanted,
        counts,
      );
    }
    counts.forEach((_, term) => void term.having++);
    return counts;
  });
  const meanLength = sumOf(rows, ({ passage }) => passage.body.length) / rows.length || 1;
  return all.map((counts, index) => {
    const norm = saturation * (1 - lengthNorm + (lengthNorm * (rows[index] as Row).passage.body.length) / meanLength);
    const gains: Gain[] = [];
    counts.forEach((times, { term, weight, having }) => {
      const worth = weight * rarity(having / (bias?.get(term) ?? 1), rows.length);
      gains.push({ term, value: (worth * times) / (times + norm) });
    });
    return gains;
  });
}

const totalOf = (gains: readonly Gain[]) => gains.reduce((sum, { value }) => sum + value, 0);
const byValue = (a: Gain, b: Gain) => b.value - a.value || byText(a.term, b.term);
const greatest = (values: readonly number[]) => values.reduce((most, value) => Math.max(most, value), 0);

/** Each as a share of what the best passage has, once its weight counts. */
function shares(rows: readonly Row[], scores: readonly number[]): number[] {
  const best = greatest(scores.map((score, index) => score * (rows[index] as Row).weight));
  return scores.map((score) => (best > 0 ? score / best : 0));
}

/** The terms that set the cited and the best passages apart from the rest. */
function tellingTerms(rows: readonly Row[], scores: readonly number[]): Counts {
  const best = rows
    .map((row, index) => ({ row, score: (scores[index] as number) * row.weight + Number(row.isCited) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, FEEDBACK.passages);
  const worth: Counts = new Map();
  for (const { row, score } of best) {
    const times = groupBy([...row.passage.body, ...row.passage.headings], (term) => (isFragment(term) ? [] : [term]));
    for (const [term, { length }] of times) worth.set(term, (worth.get(term) ?? 0) + score * (1 + Math.log(length)));
  }
  const seen = new Map(Array.from(worth.keys(), (term) => [term, { term, having: 0, lastRow: -1 }]));
  rows.forEach(({ passage: { body } }, row) => {
    for (let at = 0; at < body.length; at++) {
      const tally = seen.get(body[at] as string);
      if (!tally || tally.lastRow === row) continue;
      tally.lastRow = row;
      tally.having++;
    }
  });
  // A term that only one passage has can find no other, and one that most have tells nothing.
  const telling = [...seen.values()]
    .filter(({ having }) => having > 1 && having <= Math.max(2, rows.length / 2))
    .map(({ term, having }) => ({ term, value: (worth.get(term) as number) * rarity(having, rows.length) }));
  return new Map(
    telling
      .sort(byValue)
      .slice(0, FEEDBACK.terms)
      .map(({ term, value }) => [term, value]),
  );
}

/** Gives each passage some of the score of the one beside it, and a little of the best of its section and of its file. */
function spread(rows: readonly Row[], scores: readonly number[]): number[] {
  const scoreAt = (index: number) => ((rows[index] as Row).weight > 0 ? (scores[index] as number) : 0);
  const spreadScores = [...scores];
  for (const [file, places] of groupBy([...rows.keys()], (index) => [(rows[index] as Row).file])) {
    const bestOfFile = greatest(places.map(scoreAt));
    for (const [name, members] of groupBy(places, (index) => [(rows[index] as Row).passage.section])) {
      const ofSection = name ? greatest(members.map(scoreAt)) * Math.min(1, FEEDBACK.passages / members.length) : 0;
      for (const index of members) {
        const own = scores[index] as number;
        // One that has no word of the work's gains only from the rest of its own section.
        const beside = (other: number) =>
          rows[other]?.file === file && (own > 0 || rows[Math.max(index, other)]?.passage.continues)
            ? (scores[other] as number)
            : 0;
        const near = Math.max(beside(index - 1), beside(index + 1));
        // A passage that only has a common word gains little from its file.
        spreadScores[index] = own + WEIGHTS.nearby * (near + ofSection + Math.min(bestOfFile, own / LEAST_SCORE));
      }
    }
  }
  return spreadScores;
}

/** Plain BM25 of some texts that are given as their terms. A score is a share of the best one. */
export function matchTexts(texts: readonly (readonly string[])[], query: Query): Match[] {
  const file = { name: [], passages: [], weights: [], cited: new Set<number>() };
  const rows = texts.map((body) => ({
    file,
    passage: { body, headings: [], continues: false, section: "" },
    weight: 1,
    isCited: false,
  }));
  const all = search(rows, query);
  const best = greatest(all.map(totalOf)) || 1;
  return all.map((gains) => ({
    score: totalOf(gains) / best,
    get terms() {
      return wordsIn(gains, query);
    },
  }));
}

function wordsIn(gains: readonly Gain[], { words }: Query): string[] {
  const best = gains.filter(({ term }) => !isPair(term)).sort(byValue);
  return [...new Set(best.map(({ term }) => words.get(term) as string))].slice(0, SHOWN_TERMS);
}

/** How well each passage of each file serves the work. */
export function rank(files: readonly SearchedFile[], query: Query): Match[][] {
  const rows = files.flatMap((file) =>
    file.passages.map(
      (passage, index): Row => ({
        file,
        passage,
        weight: file.weights[index] as number,
        isCited: file.cited.has(index),
      }),
    ),
  );
  const matches = search(rows, query);
  const first = shares(
    rows,
    matches.map((gains, index) => ((rows[index] as Row).weight > 0 ? totalOf(gains) : 0)),
  );
  const second = query.isWhole ? [] : shares(rows, search(rows, { weights: tellingTerms(rows, first) }).map(totalOf));
  const both = first.map((score, index) => score + WEIGHTS.feedback * (second[index] ?? 0));
  const scores = shares(rows, spread(rows, both));

  let next = 0;
  return files.map(({ weights }) =>
    weights.map((weight) => {
      const index = next++;
      // Rounded, so that the last bits of a sum cannot break a tie.
      return {
        score: Math.round((scores[index] as number) * weight * 1e4) / 1e4,
        terms: wordsIn(matches[index] as Gain[], query),
      };
    }),
  );
}
