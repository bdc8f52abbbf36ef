// To parse a file and list its terms takes fifty times as long as to look for a few words in it. So in a large tree,
// only the files that such a look favours are ranked.

import { sumOf } from "../../core/base/data.js";
import { utf8Length } from "../../core/base/text.js";
import { rarity } from "./bm25.js";
import { findNeedles, type Posting, type Searchable } from "./needles.js";
import type { Query } from "./query.js";
import { isFragment } from "./query.js";

/** In a larger tree, the files to parse are chosen by so many words, each counted so often in a file. */
const SHORTLIST = { needles: 48, mostCounted: 12, rareLength: 8 };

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

type Needle = ReturnType<typeof needlesOf>[number];

const sizeOf = ({ bytes }: Searchable) => bytes.length;

/** Gives how well each of some texts, of these sizes, matches some needles. To repeat one more than `most` times counts for no more. */
function scorer(sizes: readonly number[], most = Number.POSITIVE_INFINITY) {
  const mean = sumOf(sizes, Number) / sizes.length;
  // A long text has any word by chance, but one good passage is all that is asked of it.
  const norms = Float64Array.from(sizes, (size) => Math.sqrt(size / mean));
  return (needles: readonly Needle[], postingOf: (needle: Needle, place: number) => Posting): Float64Array => {
    const scores = new Float64Array(sizes.length);
    needles.forEach((needle, n) => {
      const { places, times } = postingOf(needle, n);
      const worth = needle.weight * rarity(places.length, sizes.length);
      for (let at = 0; at < places.length; at++) {
        const place = places[at] as number;
        const often = Math.min(times[at] as number, most);
        scores[place] = (scores[place] as number) + (worth * often) / (often + (norms[place] as number));
      }
    });
    return scores;
  };
}

/**
 * How well each file matches by a look at its bytes, and the `bias` of a query that is run on only some of them. `others` are
 * looked for in the same pass.
 */
export function scanFor(
  files: readonly Searchable[],
  query: Query,
  mostNeedles = SHORTLIST.needles,
  others: readonly string[] = [],
) {
  const needles = needlesOf(query).slice(0, mostNeedles);
  const postings = findNeedles(files, [...needles.map(({ needle }) => needle), ...others]);
  return {
    scores: scorer(files.map(sizeOf), SHORTLIST.mostCounted)(needles, (_, n) => postings[n] as Posting),
    ofOthers: postings.slice(needles.length),
    biasIn(some: ReadonlySet<Searchable>): Query["bias"] {
      const isAmong = Uint8Array.from(files, (file) => Number(some.has(file)));
      const share = sumOf(some, sizeOf) / sumOf(files, sizeOf);
      const biasOf = ({ places, times }: Posting) => {
        let [inSome, inAll] = [0, 0];
        for (let at = 0; at < places.length; at++) {
          const often = Math.min(times[at] as number, SHORTLIST.mostCounted);
          inAll += often;
          if (isAmong[places[at] as number]) inSome += often;
        }
        return Math.max(1, inSome / inAll / share || 1);
      };
      return new Map(needles.map(({ term }, n) => [term, biasOf(postings[n] as Posting)]));
    },
  };
}

/** The files that are worth parsing for a query, in the order in which they were given. They about fill the `room`. */
export function shortlist<File extends Searchable>(
  files: readonly File[],
  query: Query,
  weightOf: (file: File) => number,
  room: { readonly bytes: number; readonly leastFiles: number },
): { chosen: readonly File[]; bias?: Query["bias"] } {
  if (sumOf(files, sizeOf) <= room.bytes) return { chosen: files };
  const { scores, biasIn } = scanFor(files, query);
  const matching = files.flatMap((file, place) =>
    scores[place] ? { file, score: scores[place] * weightOf(file) } : [],
  );
  const best = new Set<File>();
  let bytes = 0;
  for (const { file } of matching.sort((a, b) => b.score - a.score)) {
    if (bytes > room.bytes && best.size >= room.leastFiles) break;
    best.add(file);
    bytes += sizeOf(file);
  }
  return { chosen: files.filter((file) => best.has(file)), bias: biasIn(best) };
}

/** The posting of some texts, from that of their files. `owners` has each file's text. */
function byOwner({ places, times }: Posting, owners: readonly number[]): Posting {
  const sums = new Map<number, number>();
  places.forEach((place, at) => {
    const owner = owners[place] as number;
    sums.set(owner, (sums.get(owner) ?? 0) + (times[at] as number));
  });
  return { places: [...sums.keys()], times: [...sums.values()] };
}

/**
 * The same look for many queries at once, in one pass over the bytes. A text may be several files. Gives how well each text
 * matches one of those queries, as a share of the best.
 */
export function scanForAll(texts: readonly (readonly Searchable[])[], queries: readonly Query[], mostNeedles: number) {
  const wanted = new Map(queries.map((query) => [query, needlesOf(query).slice(0, mostNeedles)]));
  const needles = [...new Set([...wanted.values()].flatMap((some) => some.map(({ needle }) => needle)))];
  const owners = texts.some(({ length }) => length !== 1) && texts.flatMap((files, place) => files.map(() => place));
  const postings = new Map(
    findNeedles(texts.flat(), needles).map((posting, n) => [needles[n], owners ? byOwner(posting, owners) : posting]),
  );
  const scoresOf = scorer(texts.map((files) => sumOf(files, sizeOf)));
  return (query: Query): Float64Array => {
    const scores = scoresOf(wanted.get(query) ?? [], ({ needle }) => postings.get(needle) as Posting);
    const best = scores.reduce((most, score) => Math.max(most, score), 0) || 1;
    return scores.map((score) => score / best);
  };
}
