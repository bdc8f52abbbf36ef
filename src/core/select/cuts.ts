import { highest } from "../base/data.js";
import type { OnWarning } from "../base/error.js";
import { lines } from "../base/error.js";
import { listOf } from "../base/near-match.js";
import type { Entry } from "../contracts/context.js";
import type { Fit } from "./fit-budget.js";
import { isCode } from "./via.js";
import { isWholeSeed } from "./work.js";

/** Only a block that cannot be cut is longer. */
const LONG_TOKENS = 400;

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
    best.section.approx_tokens > LONG_TOKENS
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
        `A budget of ${fit.citedBudget()} tokens would hold everything that is cited.`,
      ),
    );
  }
}
