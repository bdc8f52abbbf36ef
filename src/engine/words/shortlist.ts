// To parse a file and list its terms takes fifty times as long as to look for a few words in it. So in a large tree,
// only the files that such a look favours are ranked.

import { sumOf } from "../../core/base/data.js";
import { utf8Length } from "../../core/base/text.js";
import type { SpecFile } from "../documents/spec.js";
import { rarity } from "./bm25.js";
import { needleCounter } from "./needles.js";
import type { Query } from "./query.js";
import { isFragment } from "./query.js";

/** In a larger tree, at least so many files are parsed, chosen by so many words, each counted so often in a file. */
const SHORTLIST = { leastFiles: 10, needles: 48, mostCounted: 12, rareLength: 8 };

/** A file that has not been parsed. */
export interface Unparsed {
  readonly size: number;
  readonly weight: number;
}

/** What every form of a term starts with: "librar" for library and libraries, and "fr-003" as it was typed. */
function needleOf(term: string, word: string): string {
  if (isFragment(term)) return term.slice(1);
  if (/^[a-z][a-z-]*\d/.test(term)) return word.toLowerCase();
  return term.length > 4 ? term.replace(/(?:iz|or|[ie])$/, "") : term.replace(/(?<=..)i$/, "");
}

/** A long query is cut to the terms that it repeats and the long ones, which are the rarer. */
function needlesOf({ weights, words }: Query) {
  const needles = [...words].map(([term, word]) => {
    const [needle, weight] = [needleOf(term, word), weights.get(term) as number];
    return { term, needle, weight, promise: weight * Math.min(utf8Length(needle), SHORTLIST.rareLength) };
  });
  return needles.sort((a, b) => b.promise - a.promise);
}

/** Gives a function that says how often a file has each needle. */
type CounterOf<File> = (needles: readonly string[]) => (file: File) => ArrayLike<number>;

/** How well each file matches by a look at its bytes, and the `bias` of a query that is run on only some of them. */
export function scanFor<File extends Unparsed>(
  files: readonly File[],
  query: Query,
  counterOf: CounterOf<File>,
  mostNeedles = SHORTLIST.needles,
): { scores: ReadonlyMap<File, number>; biasIn(some: readonly File[]): Query["bias"] } {
  const total = sumOf(files, ({ size }) => size);
  const needles = needlesOf(query).slice(0, mostNeedles);
  const count = counterOf(needles.map(({ needle }) => needle));
  const counts = new Map(files.map((file) => [file, count(file)]));
  /** Calls `take` for each needle that a file has. To repeat one without end counts for no more. */
  const eachFound = (file: File, take: (needle: number, times: number) => void) => {
    const own = counts.get(file) ?? [];
    for (let n = 0; n < needles.length; n++) if (own[n]) take(n, Math.min(own[n] as number, SHORTLIST.mostCounted));
  };
  const tally = (some: readonly File[], measure: (times: number) => number) => {
    const sums = new Float64Array(needles.length);
    const add = (n: number, times: number) => {
      sums[n] = (sums[n] as number) + measure(times);
    };
    for (const file of some) eachFound(file, add);
    return sums;
  };

  const having = tally(files, () => 1);
  const worths = needles.map(({ weight }, n) => weight * rarity(having[n] as number, files.length));
  const scoreOf = (file: File) => {
    // A long file has any word by chance, but one good passage is all that is asked of it.
    const norm = Math.sqrt(file.size / (total / files.length));
    let score = 0;
    eachFound(file, (n, times) => {
      score += ((worths[n] as number) * times) / (times + norm);
    });
    return score * file.weight;
  };
  return {
    scores: new Map(files.map((file) => [file, scoreOf(file)])),
    biasIn(some) {
      const inSome = tally(some, Number);
      const inAll = tally(files, Number);
      const bytes = sumOf(some, ({ size }) => size);
      const biasOf = (n: number) => (inSome[n] as number) / bytes / ((inAll[n] as number) / total);
      return new Map(needles.map(({ term }, n) => [term, Math.max(1, biasOf(n) || 1)]));
    },
  };
}

/** The files that are worth parsing for a query, in the order in which they were given. They have about `room` bytes. */
export function shortlist<File extends Unparsed>(
  files: readonly File[],
  query: Query,
  counterOf: CounterOf<File>,
  room: number,
): { chosen: readonly File[]; bias?: Query["bias"] } {
  if (sumOf(files, ({ size }) => size) <= room) return { chosen: files };
  const { scores, biasIn } = scanFor(files, query, counterOf);
  const best = new Set<File>();
  let bytes = 0;
  for (const [file, score] of [...scores].sort(([, a], [, b]) => b - a)) {
    if (score === 0 || (bytes > room && best.size >= SHORTLIST.leastFiles)) break;
    best.add(file);
    bytes += file.size;
  }
  const chosen = files.filter((file) => best.has(file));
  return { chosen, bias: biasIn(chosen) };
}

function sumsOf(counts: readonly Int32Array[], length: number): Int32Array {
  const sums = new Int32Array(length);
  for (const own of counts) for (let n = 0; n < length; n++) sums[n] = (sums[n] as number) + (own[n] as number);
  return sums;
}

/**
 * The same look for many queries at once, in one pass over the bytes. A text may be several files. Gives how well each text
 * matches one of those queries, as a share of the best.
 */
export function scanForAll(
  texts: readonly (readonly Pick<SpecFile, "file" | "bytes">[])[],
  queries: readonly Query[],
  mostNeedles: number,
) {
  const wanted = new Map(queries.map((query) => [query, needlesOf(query).slice(0, mostNeedles)]));
  const needles = [...new Set([...wanted.values()].flatMap((some) => some.map(({ needle }) => needle)))];
  const count = needleCounter(needles);
  const postings = new Map(needles.map((needle) => [needle, { places: [] as number[], times: [] as number[] }]));
  const lists = [...postings.values()];
  const sizes = texts.map((files, place) => {
    const all = files.length === 1 ? count(files[0] as SpecFile) : sumsOf(files.map(count), needles.length);
    for (let n = 0; n < needles.length; n++)
      if (all[n] !== 0 && lists[n]?.places.push(place)) lists[n]?.times.push(all[n] as number);
    return sumOf(files, ({ bytes }) => bytes.length);
  });
  const mean = sumOf(sizes, Number) / sizes.length;
  const norms = sizes.map((size) => Math.sqrt(size / mean));
  return (query: Query): Float64Array => {
    const scores = new Float64Array(texts.length);
    for (const { needle, weight } of wanted.get(query) ?? []) {
      const { places = [], times = [] } = postings.get(needle) ?? {};
      const worth = weight * rarity(places.length, texts.length);
      for (let at = 0; at < places.length; at++) {
        const [place, often] = [places[at] as number, times[at] as number];
        scores[place] = (scores[place] as number) + (worth * often) / (often + (norms[place] as number));
      }
    }
    const best = scores.reduce((most, score) => Math.max(most, score), 0) || 1;
    return scores.map((score) => score / best);
  };
}
