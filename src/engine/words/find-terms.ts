import { remember } from "../../core/base/data.js";
import type { SpecFile } from "../documents/spec.js";
import { withoutAccents } from "./terms.js";

/**
 * The first bytes of the characters that NFKC turns into other letters or digits: combining marks, Roman and circled
 * numerals, squared words, compatibility ideographs and ligatures, full-width ASCII, and half-width katakana. Then those of
 * the letters with accents.
 */
const UNFOLDED =
  "cc cd e284 e285 e291 e38299 e3829a e388 e38c e38d efa4 efa8 efac efbe c4 c5 c6 c7 c8 e1b8 e1b9 e1ba e1bb"
    .split(" ")
    .map((hex) => Buffer.from(hex, "hex"))
    .concat(["－－", "０９", "ＡＺ", "ａｚ", "ｦｿ", "ÀÖ", "Øö", "øÿ"].flatMap(charactersOf));

function charactersOf(range: string): Buffer<ArrayBuffer>[] {
  const [first, last] = [range.charCodeAt(0), range.charCodeAt(1)];
  return Array.from({ length: last - first + 1 }, (_, step) => Buffer.from(String.fromCharCode(first + step)));
}

/**
 * Aho and Corasick's automaton, which finds all patterns in one pass over the bytes. A state is a row of `moves`, and is
 * known by where that starts. A move is negative if a pattern ends in the state that it leads to. A row's last cell is then
 * where `endings` lists those patterns, as far as a -1.
 */
function automatonOf(searchTerms: readonly Buffer[]) {
  const patterns = [...searchTerms, ...UNFOLDED];
  const columns = new Uint8Array(256);
  let width = 1;
  for (const pattern of patterns) for (const byte of pattern) columns[byte] ||= width++;
  columns.copyWithin(0x41, 0x61, 0x7b);
  const last = width++;

  const moves = new Int32Array(width * patterns.reduce((sum, { length }) => sum + length, 1));
  const ending = new Map<number, number[]>();
  const children = new Map<number, { column: number; own: number }[]>();
  let newest = 0;
  for (const [index, pattern] of patterns.entries()) {
    let state = 0;
    for (const byte of pattern) {
      const column = columns[byte] as number;
      if (moves[state + column] === 0) {
        moves[state + column] = newest += width;
        remember(children, state, () => []).push({ column, own: newest });
      }
      state = moves[state + column] as number;
    }
    // All that are not folded have one count, after the search terms'.
    ending.set(state, [...(ending.get(state) ?? []), Math.min(index, searchTerms.length)]);
  }
  // Each state, nearest the start first, with the one that the longest other ending of its text leads to.
  const queue = [{ state: 0, shorter: 0 }];
  for (const { state, shorter } of queue) {
    // Where it has no move of its own, it has that one's.
    if (state !== 0) moves.copyWithin(state, shorter, shorter + last);
    for (const { column, own } of children.get(state) ?? []) {
      const other = state === 0 ? 0 : Math.abs(moves[shorter + column] as number);
      queue.push({ state: own, shorter: other });
      if (ending.has(other)) ending.set(own, [...(ending.get(own) ?? []), ...(ending.get(other) ?? [])]);
      moves[state + column] = ending.has(own) ? -own : own;
    }
  }
  const endings: number[] = [];
  for (const [state, ended] of ending) {
    moves[state + last] = endings.length;
    endings.push(...ended, -1);
  }
  return { columns, moves, last, endings: Int32Array.from(endings) };
}

type Automaton = ReturnType<typeof automatonOf>;

/** Counts the patterns that end with a negative move, and lists in `found` each whose count was 0. Gives the state. */
function tally(move: number, { moves, last, endings }: Automaton, counts: Int32Array, found: number[]): number {
  const state = -move | 0;
  for (let place = moves[state + last] as number; endings[place] !== -1; place++) {
    const pattern = endings[place] as number;
    if ((counts[pattern] as number)++ === 0) found.push(pattern);
  }
  return state;
}

/**
 * Each move waits for the one before it, so two halves go quicker side by side than one after the other. They part at the
 * end of a line, which no pattern spans.
 */
function countIn(bytes: Uint8Array, automaton: Automaton, counts: Int32Array, found: number[]): void {
  const { columns, moves } = automaton;
  const { length } = bytes;
  let half = (length + 1) >> 1;
  while (half < length && bytes[half] !== 10) half++;
  let at = 0;
  let one = 0;
  let other = 0;
  for (const rest = length - half; at < rest; at++) {
    one = moves[(one + (columns[bytes[at] as number] as number)) | 0] as number;
    other = moves[(other + (columns[bytes[half + at] as number] as number)) | 0] as number;
    if (one < 0) one = tally(one, automaton, counts, found);
    if (other < 0) other = tally(other, automaton, counts, found);
  }
  for (; at < half; at++) {
    one = moves[(one + (columns[bytes[at] as number] as number)) | 0] as number;
    if (one < 0) one = tally(one, automaton, counts, found);
  }
}

export type Searchable = Pick<SpecFile, "file" | "bytes">;

/** The files that have a search term, by their places in the order given, and how often each has it. */
export interface Posting {
  readonly places: readonly number[];
  readonly times: readonly number[];
}

const folded = (text: string) => Buffer.from(withoutAccents(text.normalize("NFKC")).toLowerCase());

function postingsOf(files: readonly Searchable[], searchTerms: readonly string[]): Posting[] {
  const automaton = automatonOf(searchTerms.map((searchTerm) => Buffer.from(withoutAccents(searchTerm))));
  // The automaton folds the case of ASCII alone.
  const needsFolding = searchTerms.some(
    (searchTerm) => searchTerm.toUpperCase() !== searchTerm.replace(/[a-z]/g, (letter) => letter.toUpperCase()),
  );
  const postings = searchTerms.map(() => ({ places: [] as number[], times: [] as number[] }));
  const counts = new Int32Array(searchTerms.length + 1);
  const count = (path: Buffer, text: Buffer) => {
    const found: number[] = [];
    counts.fill(0);
    countIn(path, automaton, counts, found);
    countIn(text, automaton, counts, found);
    return found;
  };
  files.forEach(({ file, bytes }, place) => {
    const plain = needsFolding ? undefined : count(Buffer.from(file), bytes);
    const found = plain && counts[searchTerms.length] === 0 ? plain : count(folded(file), folded(bytes.toString()));
    for (let at = 0; at < found.length; at++) {
      const posting = postings[found[at] as number];
      posting?.places.push(place);
      posting?.times.push(counts[found[at] as number] as number);
    }
  });
  return postings;
}

/** An agent often asks the same again, with another limit. The last answer hangs on the bytes of its first file. */
const lastFound = new WeakMap<Buffer, { key: string; files: readonly Searchable[]; postings: readonly Posting[] }>();

/** Where each search term is, in the files' paths and texts, in NFKC and lower case. Nothing is parsed, and little is decoded. */
export function findTerms(files: readonly Searchable[], searchTerms: readonly string[]): readonly Posting[] {
  const [key, first] = [searchTerms.join("\n"), files[0]?.bytes];
  const last = first && lastFound.get(first);
  const isSame = last?.key === key && last.files.length === files.length;
  if (isSame && last.files.every(({ bytes }, place) => bytes === files[place]?.bytes)) return last.postings;
  const postings = postingsOf(files, searchTerms);
  if (first) lastFound.set(first, { key, files, postings });
  return postings;
}
