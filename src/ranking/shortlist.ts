// To parse a file and list its terms takes fifty times as long as to look for a few words in it. So in a large tree,
// only the files that such a look favours are ranked.

import { sumOf } from "../base/data.js";
import { utf8Length } from "../base/text.js";
import { BOUNDS } from "../select/weights.js";
import { rarity } from "./bm25.js";
import type { Query } from "./query.js";
import { isFragment } from "./query.js";

/** A file that has not been parsed. */
export interface Unparsed {
  readonly size: number;
  readonly weight: number;
}

const SHORTLIST = BOUNDS.shortlist;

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
  return needles.sort((a, b) => b.promise - a.promise).slice(0, SHORTLIST.needles);
}

/**
 * The files that are worth parsing for a query, in the order in which they were given. `counterOf` gives a function that
 * says how often a file has each needle.
 */
export function shortlist<File extends Unparsed>(
  files: readonly File[],
  query: Query,
  counterOf: (needles: readonly string[]) => (file: File) => ArrayLike<number>,
): { chosen: readonly File[]; bias?: Query["bias"] } {
  const total = sumOf(files, ({ size }) => size);
  if (total <= SHORTLIST.bytes) return { chosen: files };
  const needles = needlesOf(query).map((needle) => ({ ...needle, files: 0, inAll: 0, inBest: 0 }));
  const count = counterOf(needles.map(({ needle }) => needle));
  const rows = files.map((file) => ({ file, counts: count(file), score: 0 }));
  type Row = (typeof rows)[number];
  /** Calls `take` for each needle that a file has. To repeat one without end counts for no more. */
  const eachFound = ({ counts }: Row, take: (needle: (typeof needles)[number], times: number) => void) =>
    needles.forEach((needle, n) => void (counts[n] && take(needle, Math.min(counts[n], SHORTLIST.mostCounted))));

  for (const row of rows) {
    eachFound(row, (needle, times) => {
      needle.files++;
      needle.inAll += times;
    });
  }
  for (const needle of needles) needle.weight *= rarity(needle.files, files.length);
  for (const row of rows) {
    // A long file has any word by chance, but one good passage is all that is asked of it.
    const norm = Math.sqrt(row.file.size / (total / files.length));
    eachFound(row, ({ weight }, times) => {
      row.score += (weight * times) / (times + norm);
    });
    row.score *= row.file.weight;
  }

  const best = new Set<File>();
  let bytes = 0;
  for (const row of rows.sort((a, b) => b.score - a.score)) {
    if (row.score === 0 || (bytes > SHORTLIST.bytes && best.size >= SHORTLIST.leastFiles)) break;
    best.add(row.file);
    bytes += row.file.size;
    eachFound(row, (needle, times) => {
      needle.inBest += times;
    });
  }
  return {
    chosen: files.filter((file) => best.has(file)),
    bias: new Map(needles.map(({ term, inBest, inAll }) => [term, Math.max(1, inBest / bytes / (inAll / total) || 1)])),
  };
}
