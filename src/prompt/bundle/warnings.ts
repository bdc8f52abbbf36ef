import type { OnWarning } from "../../core/base/error.js";
import { estimateTokens } from "../../core/base/text.js";
import { lookalikeIn } from "../presets/lookalikes.js";
import type { Build } from "./build.js";

/** With no budget nothing is cut, so a prompt that few models should be sent gets a word. */
const LARGE_TOKENS = 50_000;

export function warnOfSize({ system, user, context_markdown }: Build["texts"], warn: OnWarning): void {
  const tokens = estimateTokens(system + user, context_markdown);
  if (tokens > LARGE_TOKENS) warn(`the prompt has about ${tokens} tokens. Give it a budget, such as --max-tokens 8000`);
}

export function warnOfLookalikes({ entries, fit }: Build, warn: OnWarning): void {
  for (const item of new Set(Array.from(fit?.kept ?? entries, (entry) => entry.item))) {
    const section = lookalikeIn(item);
    const place = section?.start_line ? `${item.file}:${section.start_line}` : item.file;
    if (section)
      warn(`${place} has text that looks like the header of a file in the prompt, and could pass for another`);
  }
}
