// The o200k vocabulary, laid out so that it is used straight from its file's bytes: a hash table of ranks plus one, where
// each rank's token starts, the kind of each character, and the tokens.
const SLOTS = 2 ** 19;
const MOST_RANKS = 200_000;
const WORDS = SLOTS + MOST_RANKS + 1;
/** Unicode has no letter, number or space beyond this, and only a few marks. */
const TABLED = 0x32400;
const LATE_MARKS = { first: 0xe0100, last: 0xe01ef };

/** What stands for a character beyond ASCII where a text is split. */
export const KIND = { upper: "Z", lower: "z", caseless: "\xaa", mark: "\xb4", number: "0", space: "\t", other: "!" };

/** FNV-1a. */
function slotOf(bytes: Uint8Array, start: number, end: number): number {
  let hash = 0x811c9dc5;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ (bytes[at] as number), 0x01000193);
  return (hash ^ (hash >>> 19)) & (SLOTS - 1);
}

/** `tokens` is by rank. */
export function writeIndex(tokens: readonly Buffer[], kindOf: (character: string) => string): Buffer {
  const words = new Uint32Array(WORDS);
  for (const [rank, token] of tokens.entries()) {
    words[SLOTS + rank + 1] = (words[SLOTS + rank] as number) + token.length;
    let slot = slotOf(token, 0, token.length);
    while (words[slot] !== 0) slot = (slot + 1) % SLOTS;
    words[slot] = rank + 1;
  }
  const kinds = Array.from({ length: TABLED }, (_, code) => kindOf(String.fromCodePoint(code))).join("");
  return Buffer.concat([Buffer.from(words.buffer), Buffer.from(kinds, "latin1"), ...tokens]);
}

export function readIndex(file: Buffer) {
  const words = new Uint32Array(file.buffer, file.byteOffset, WORDS);
  const [kinds, tokens] = [file.subarray(words.byteLength), file.subarray(words.byteLength + TABLED)];
  return {
    /** As the code of a member of `KIND`, or of an ASCII character itself. */
    kindOf(code: number): number {
      if (code < TABLED) return kinds[code] as number;
      return (code >= LATE_MARKS.first && code <= LATE_MARKS.last ? KIND.mark : KIND.other).charCodeAt(0);
    },
    /** -1 where these bytes are no token. */
    rankOf(bytes: Uint8Array, start: number, end: number): number {
      for (let slot = slotOf(bytes, start, end); words[slot] !== 0; slot = (slot + 1) & (SLOTS - 1)) {
        const rank = (words[slot] as number) - 1;
        const shift = (words[SLOTS + rank] as number) - start;
        if (words[SLOTS + rank + 1] !== shift + end) continue;
        let at = start;
        while (at < end && tokens[shift + at] === bytes[at]) at++;
        if (at === end) return rank;
      }
      return -1;
    },
  };
}
