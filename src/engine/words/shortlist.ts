// To parse a file and list its terms takes fifty times as long as to look for a few words in it. So in a large tree,
// only the files that such a look favours are ranked.

import { sumOf } from "../../core/base/data.js";
import { utf8Length } from "../../core/base/text.js";
import { rarity } from "./bm25.js";
import { findTerms, type Posting, type Searchable } from "./find-terms.js";
import { isFragment, type Query } from "./query.js";

/** In a larger tree, the files to parse are chosen by so many words, each counted so often in a file. */
const SHORTLIST = { searchTerms: 48, mostCounted: 12, rareLength: 8 };

/** What every form of a term starts with: "librar" for library and libraries, and "fr-003" as it was typed. */
function searchTermOf(term: string, word: string): string {
  if (isFragment(term)) return term.slice(1);
  if (/^[a-z][a-z-]*\d/.test(term)) return word.toLowerCase();
  return term.length > 4 ? term.replace(/(?:iz|or|[ie])$/, "") : term.replace(/(?<=..)i$/, "");
}

/** A long query is cut to the terms that it repeats and the long ones, which are the rarer. */
function searchTermsOf({ weights, words }: Query) {
  const searchTerms = [...words].map(([term, word]) => {
    const [searchTerm, weight] = [searchTermOf(term, word), weights.get(term) as number];
    return { term, searchTerm, weight, promise: weight * Math.min(utf8Length(searchTerm), SHORTLIST.rareLength) };
  });
  return searchTerms.sort((a, b) => b.promise - a.promise);
}

type SearchTerm = ReturnType<typeof searchTermsOf>[number];

const sizeOf = ({ bytes }: Searchable) => bytes.length;

/** Gives how well each of some texts, of these sizes, matches some search terms. To repeat one more than `most` times counts for no more. */
function scorer(sizes: readonly number[], most = Number.POSITIVE_INFINITY) {
  const mean = sumOf(sizes, Number) / sizes.length;
  // A long text has any word by chance, but one good passage is all that is asked of it.
  const norms = Float64Array.from(sizes, (size) => Math.sqrt(size / mean));
  return (
    searchTerms: readonly SearchTerm[],
    postingOf: (searchTerm: SearchTerm, place: number) => Posting,
  ): Float64Array => {
    const scores = new Float64Array(sizes.length);
    searchTerms.forEach((searchTerm, n) => {
      const { places, times } = postingOf(searchTerm, n);
      const worth = searchTerm.weight * rarity(places.length, sizes.length);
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
  mostTerms = SHORTLIST.searchTerms,
  others: readonly string[] = [],
) {
  const searchTerms = searchTermsOf(query).slice(0, mostTerms);
  const postings = findTerms(files, [...searchTerms.map(({ searchTerm }) => searchTerm), ...others]);
  return {
    scores: scorer(files.map(sizeOf), SHORTLIST.mostCounted)(searchTerms, (_, n) => postings[n] as Posting),
    ofOthers: postings.slice(searchTerms.length),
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
      return new Map(searchTerms.map(({ term }, n) => [term, biasOf(postings[n] as Posting)]));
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
export function scanForAll(texts: readonly (readonly Searchable[])[], queries: Iterable<Query>, mostTerms: number) {
  const termsFor = (query: Query) => searchTermsOf(query).slice(0, mostTerms);
  const searchTerms = [
    ...new Set(Array.from(queries, (query) => termsFor(query).map(({ searchTerm }) => searchTerm)).flat()),
  ];
  const owners = texts.some(({ length }) => length !== 1) && texts.flatMap((files, place) => files.map(() => place));
  const postings = new Map(
    findTerms(texts.flat(), searchTerms).map((posting, n) => [
      searchTerms[n],
      owners ? byOwner(posting, owners) : posting,
    ]),
  );
  const scoresOf = scorer(texts.map((files) => sumOf(files, sizeOf)));
  return (query: Query): Float64Array => {
    const scores = scoresOf(termsFor(query), ({ searchTerm }) => postings.get(searchTerm) as Posting);
    const best = scores.reduce((most, score) => Math.max(most, score), 0) || 1;
    return scores.map((score) => score / best);
  };
}
