// A hash table from token to rank, laid out so that it is used straight from its file's bytes: the slots, each with a
// rank plus one or with zero; where each rank's token starts in the text; and that text.
const SLOTS = 400_009;
const MOST_RANKS = 200_000;
const WORDS = SLOTS + MOST_RANKS + 1;

/** FNV-1a. */
function slotOf(token: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < token.length; at++) hash = Math.imul(hash ^ token.charCodeAt(at), 0x01000193);
  return (hash >>> 1) % SLOTS;
}

/** `tokens` is by rank, and empty for a rank that is left out. */
export function writeIndex(tokens: readonly string[]): Buffer {
  const words = new Uint32Array(WORDS);
  for (const [rank, token] of tokens.entries()) {
    words[SLOTS + rank + 1] = (words[SLOTS + rank] as number) + token.length;
    let slot = slotOf(token);
    while (token && words[slot] !== 0) slot = (slot + 1) % SLOTS;
    if (token) words[slot] = rank + 1;
  }
  return Buffer.concat([Buffer.from(words.buffer), Buffer.from(tokens.join(""), "utf16le")]);
}

export function readIndex(bytes: Buffer): (token: string) => number | undefined {
  const words = new Uint32Array(bytes.buffer, bytes.byteOffset, WORDS);
  const text = bytes.toString("utf16le", words.byteLength);
  return (token) => {
    for (let slot = slotOf(token); words[slot] !== 0; slot = (slot + 1) % SLOTS) {
      const rank = (words[slot] as number) - 1;
      const start = words[SLOTS + rank] as number;
      if (words[SLOTS + rank + 1] === start + token.length && text.startsWith(token, start)) return rank;
    }
    return undefined;
  };
}
