import { lines, type OnWarning } from "../base/error.js";
import { listOf } from "../base/near-match.js";
import type { Entry } from "../contracts/context.js";
import type { Fit } from "../select/fit-budget.js";
import { isSeed } from "../select/via.js";

/** Says what a budget left out, and plainly if that was part of a seed. */
export function warnOfCuts(entries: readonly Entry[], fit: Fit, maxTokens: number, warn: OnWarning): void {
  const dropped = entries.filter((entry) => !fit.kept.has(entry));
  if (dropped.length > 0) warn(`left out ${dropped.length} of ${entries.length} sections to fit ${maxTokens} tokens`);
  const seeds = [...new Set(dropped.map(({ item }) => item).filter(isSeed))];
  if (seeds.length === 0) return;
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
