/**
 * The token counter, apart from the main entry because its tables take long to load.
 * @module iori-prompt/tokenizer
 */
import { countTokens as count } from "gpt-tokenizer/encoding/o200k_base";

const AS_PLAIN_TEXT = { disallowedSpecial: new Set<string>() };

const PIECE = 50_000;
/** A character after which the encoding always starts a new token. */
const BOUNDARY = /\n(?=[^\s/])|[a-z](?= )|\d(?=[a-z])/;

/**
 * The number of o200k tokens in a text. A marker such as `<|endoftext|>` counts as the text that it is. Only a run of
 * 50,000 characters with no word or line in it may be off by a token.
 */
export function countTokens(text: string): number {
  let total = 0;
  // In pieces, because the encoder overflows the stack on megabytes of one letter.
  for (let start = 0, end = 0; start < text.length; start = end) {
    const boundary = text.slice(start + PIECE, start + 2 * PIECE).search(BOUNDARY);
    end = start + PIECE + (boundary < 0 ? PIECE : boundary + 1);
    total += count(text.slice(start, end), AS_PLAIN_TEXT);
  }
  return total;
}
