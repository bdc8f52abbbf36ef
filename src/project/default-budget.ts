import { sumOf } from "../core/base/data.js";
import { IoriPromptError, lines } from "../core/base/error.js";
import type { Item, ReadContext, Section } from "../core/contracts/context.js";
import { isAttachment, isCode } from "../core/select/via.js";
import { diffItemOf, isAskedFor, isCitedEntry, SMALL_CONTEXT_TOKENS, WORK } from "../core/select/work.js";
import { readHistory } from "../prompt/bundle/history.js";
import { tokensOfTurns } from "../prompt/bundle/prompt-meter.js";

type CountTokens = (text: string) => number;

/** A small change deserves a small prompt: so many tokens, and so many more for each of its own. */
const OF_DIFF = { least: 3600, perToken: 5 };

const CODE_TOKENS = 4500;

/** The budget of a work that was given none: so many tokens beyond what is attached, and beyond the history. */
export function defaultBudget({ items, work }: ReadContext, history: unknown, count: CountTokens): number | undefined {
  const { budget } = WORK[work.kind];
  const attached = sumOf(
    items.filter(isAttachment).flatMap(({ sections }) => sections),
    ({ body }) => count(body),
  );
  const deserved = work.kind === "diff" ? OF_DIFF.least + OF_DIFF.perToken * attached : Number.POSITIVE_INFINITY;
  const tokensOf = (isCounted: (item: Item, section: Section) => boolean) =>
    sumOf(items, (item) => sumOf(item.sections, (section) => (isCounted(item, section) ? section.approx_tokens : 0)));
  // A small context for a listed task needs no budget, because all of it fits.
  if (work.kind === "task" && work.task === undefined && tokensOf(() => true) < SMALL_CONTEXT_TOKENS) return undefined;
  // What was asked for by name is not cut for a budget that nobody gave.
  const asked = work.kind === "task" ? tokensOf((item, section) => isCitedEntry({ section }) || isAskedFor(item)) : 0;
  const own =
    budget &&
    Math.max(Math.min(budget, deserved), 2 * asked) +
      (work.kind !== "question" && items.some(isCode) ? CODE_TOKENS : 0);
  return own && own + attached + tokensOfTurns(readHistory(history), count);
}

/** Where a diff is what does not fit, the error says which files to leave out of it. */
export async function withLargestFiles(
  error: unknown,
  context: ReadContext | null,
  count: CountTokens,
): Promise<unknown> {
  const diff = context && diffItemOf(context)?.sections[0]?.body;
  if (!diff || !(error instanceof IoriPromptError) || error.code !== "BUDGET_TOO_SMALL") return error;
  const { splitDiff } = await import("../core/diff/diff.js");
  const sizes = splitDiff(diff).files.map(({ file, text }) => ({ file, tokens: count(text) }));
  const largest = sizes
    .sort((a, b) => b.tokens - a.tokens)
    .slice(0, 5)
    .map(({ file, tokens }) => `${file} (${tokens})`);
  const hint = largest.length > 0 && `The largest files of the diff, in tokens: ${largest.join(", ")}.`;
  return new IoriPromptError(
    error.code,
    lines(
      error.message,
      `That leaves no room for the specs. With no budget, a diff gets up to ${WORK.diff.budget} tokens beyond its own.`,
      hint,
    ),
  );
}
