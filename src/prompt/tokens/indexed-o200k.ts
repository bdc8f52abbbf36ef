// What the binary has instead of gpt-tokenizer/encoding/o200k_base. In a run that counts a few thousand tokens, that
// module spends nearly all of its time on filling a Map and compiling a pattern of Unicode classes. This one only counts,
// from an index that the build makes of the same data. Tests hold the two against each other.
import { readFileSync } from "node:fs";
import { remember } from "../../core/base/data.js";
import { KIND, readIndex } from "./token-index.js";

const { kindOf, rankOf } = readIndex(readFileSync(`${__dirname}/o200k.bin`));

const [upper, lower] = ["A-Z", "a-z"].map((cased) => `[${cased}${KIND.caseless}${KIND.mark}]`);
const [wordlike, space] = [`A-Za-z${KIND.caseless}0-9`, "\\t-\\r "];
const [before, after] = [`[^\\r\\n${wordlike}]?`, "(?:'(?:[sSdDmMtT]|[lL][lL]|[vVrR][eE]))?"];

/** The encoding's own pattern, over the kinds of a text's characters. No token reaches over the end of a piece. */
const PIECE = new RegExp(
  [
    `${before}${upper}*${lower}+${after}`,
    `${before}${upper}+${lower}*${after}`,
    "[0-9]{1,3}",
    ` ?[^${space}${wordlike}]+[\\r\\n/]*`,
    `[${space}]*[\\r\\n]+`,
    `[${space}]+(?![^${space}])`,
    `[${space}]+`,
  ].join("|"),
  "y",
);

const NO_PAIR = 2 ** 30;

/** For the piece that is being merged, by the place of each part's first byte. */
let [next, previous, ranks] = [new Int32Array(0), new Int32Array(0), new Int32Array(0)];
/** A tournament: each node has the place of the pair to merge first among those below it. */
let winners = new Int32Array(0);

function play(node: number): void {
  const left = winners[2 * node] as number;
  const right = winners[2 * node + 1] as number;
  winners[node] = (ranks[right] as number) < (ranks[left] as number) ? right : left;
}

function setRank(place: number, rank: number, leaves: number): void {
  ranks[place] = rank < 0 ? NO_PAIR : rank;
  for (let node = (leaves + place) >> 1; node > 0; node >>= 1) play(node);
}

/** Byte-pair encoding: joins the two parts that make the token of the lowest rank, the leftmost first, while any do. */
function countMerged(bytes: Uint8Array, start: number, size: number): number {
  const leaves = 1 << (32 - Math.clz32(size));
  if (ranks.length < leaves) {
    const make = () => new Int32Array(2 * leaves);
    [next, previous, ranks, winners] = [make(), make(), make(), new Int32Array(4 * leaves)];
  }
  for (let place = 0; place < leaves; place++) {
    const rank = place + 1 < size ? rankOf(bytes, start + place, start + place + 2) : -1;
    next[place] = place + 1;
    previous[place] = place - 1;
    ranks[place] = rank < 0 ? NO_PAIR : rank;
    winners[leaves + place] = place;
  }
  for (let node = leaves - 1; node > 0; node--) play(node);

  let count = size;
  for (let first = winners[1] as number; ranks[first] !== NO_PAIR; first = winners[1] as number, count--) {
    const second = next[first] as number;
    const end = next[second] as number;
    const earlier = previous[first] as number;
    next[first] = end;
    previous[end] = first;
    setRank(second, -1, leaves);
    setRank(first, end < size ? rankOf(bytes, start + first, start + (next[end] as number)) : -1, leaves);
    if (earlier >= 0) setRank(earlier, rankOf(bytes, start + earlier, start + end), leaves);
  }
  return count;
}

/** The kind of each character of a text, and where it starts in the text's bytes. */
function kindsOf(text: string): { kinds: string; starts: Uint32Array } {
  const [kinds, starts] = [Buffer.allocUnsafe(text.length), new Uint32Array(text.length + 1)];
  let count = 0;
  for (let at = 0, size = 0; at < text.length; at++) {
    const code = text.codePointAt(at) as number;
    if (code > 0xffff) at++;
    size += code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    kinds[count++] = kindOf(code);
    starts[count] = size;
  }
  return { kinds: kinds.toString("latin1", 0, count), starts };
}

function countPieces(text: string): number {
  const bytes = Buffer.from(text);
  const { kinds, starts } = bytes.length === text.length ? { kinds: text, starts: undefined } : kindsOf(text);
  let count = 0;
  PIECE.lastIndex = 0;
  for (let start = 0, end = 0; PIECE.test(kinds); start = end) {
    end = starts ? (starts[PIECE.lastIndex] as number) : PIECE.lastIndex;
    count += rankOf(bytes, start, end) >= 0 ? 1 : countMerged(bytes, start, end - start);
  }
  return count;
}

/** No piece reaches from the end of a line into one that starts with neither a space nor a slash. */
const LINE = /.+?(?:\n(?![\s\x85/])|$)/gs;
/** A remembered line keeps the whole of its text alive, so all are forgotten after so many characters. */
const MOST_KEPT = 2_000_000;
const counts = new Map<string, number>();
let kept = 0;

/** A budget counts the same lines again and again: in a passage, and in each whole that it tries. */
export function countTokens(text: string): number {
  if (kept > MOST_KEPT) counts.clear();
  kept = (counts.size > 0 ? kept : 0) + text.length;
  const lines: string[] = text.match(LINE) ?? [];
  return lines.reduce((sum, line) => sum + (counts.get(line) ?? remember(counts, line, () => countPieces(line))), 0);
}
