/**
 * The token counter, apart from the main entry because its tables take long to load.
 * @module iori-prompt/tokenizer
 */
import { countTokens as count } from "gpt-tokenizer/encoding/o200k_base";

const AS_PLAIN_TEXT = { disallowedSpecial: new Set<string>() };

/** The number of o200k tokens in a text. A marker such as `<|endoftext|>` counts as the text that it is. */
export function countTokens(text: string): number {
  return count(text, AS_PLAIN_TEXT);
}
