import { highest } from "../../core/base/data.js";
import type { OnWarning } from "../../core/base/error.js";
import { lines } from "../../core/base/error.js";
import { listOf } from "../../core/base/near-match.js";
import { estimateTokens } from "../../core/base/text.js";
import type { Entry } from "../../core/contracts/context.js";
import type { Fit } from "../../core/select/fit-budget.js";
import { isCode } from "../../core/select/via.js";
import { WEIGHTS } from "../../core/select/weights.js";
import { isWholeSeed } from "../../core/select/work.js";
import { lookalikeIn } from "../presets/lookalikes.js";
import type { Build } from "./build.js";

/** Says what a budget left out, and plainly if that was part of a seed, or cited. A default budget is expected to cut. */
export function warnOfCuts(
  entries: readonly Entry[],
  fit: Fit,
  maxTokens: number,
  warn: OnWarning,
  isDefault = false,
): void {
  const dropped = entries.filter((entry) => !fit.kept.has(entry));
  if (dropped.length > 0 && !isDefault)
    warn(`left out ${dropped.length} of ${entries.length} sections to fit ${maxTokens} tokens`);
  const shownFiles = new Set(Array.from(fit.kept, ({ item }) => item.file));
  const named = dropped.filter(
    ({ item, section }) => isCode(item) && (item.stands_in_for || section.score === undefined),
  );
  const lost = [...new Set(named.map(({ item }) => item.file))].filter((file) => !shownFiles.has(file));
  if (lost.length > 0) warn(`the budget has no room for code that was asked for: ${listOf(lost)}`);
  const seeds = [...new Set(dropped.filter(isWholeSeed).map(({ item }) => item))];
  if (seeds.length > 0) {
    const [noun, pronoun] = seeds.length > 1 ? ["seeds", "them"] : ["seed", "it"];
    warn(
      lines(
        `the budget cuts the ${noun} ${listOf(
          seeds.map(({ id }) => id),
          5,
        )}`,
        seeds.every(({ focus }) => focus) && "The task in focus is whole: only the text around it was cut.",
        `A budget of ${fit.seedBudget()} tokens would hold ${pronoun} whole.`,
      ),
    );
  }
  const [best] = highest(
    entries.filter(({ item }) => !isCode(item)),
    ({ section }) => section.score ?? 0,
  );
  if (
    best?.section.score &&
    best.section.cited_by === undefined &&
    !fit.kept.has(best) &&
    best.section.approx_tokens > WEIGHTS.longTokens
  ) {
    const { start_line, end_line, approx_tokens } = best.section;
    const place = `${best.item.file}${start_line ? `:${start_line}-${end_line}` : ""}`;
    if (!entries.some(isWholeSeed))
      warn(`the budget has no room for the best passage, ${place}, of about ${approx_tokens} tokens`);
  }
  const cited = [...new Set(dropped.flatMap(({ section }) => section.cited_by ?? []))];
  if (cited.length > 0 && seeds.length === 0) {
    warn(
      lines(
        `the budget cuts what is cited: ${listOf(cited, 5)}`,
        `A budget of ${fit.citedBudget()} tokens would hold all that is.`,
      ),
    );
  }
}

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
