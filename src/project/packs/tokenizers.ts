import { IoriPromptError, messageOf } from "../../core/base/error.js";
import type { Plugged, Tokenizer } from "../../core/contracts/plugins.js";

/** A budget cannot be kept with a broken counter, so its fault is an error. */
export function counterOf({ part, plugin }: Plugged<Tokenizer>): (text: string) => number {
  return (text) => {
    try {
      const count = part.count(text);
      if (Number.isFinite(count) && count >= 0) return Math.ceil(count);
      throw new Error(`it gave ${String(count)}, and not a number of tokens`);
    } catch (cause) {
      throw new IoriPromptError(
        "PLUGIN_FAILED",
        `the tokenizer ${part.name} of ${plugin} failed: ${messageOf(cause)}`,
        { cause },
      );
    }
  };
}
