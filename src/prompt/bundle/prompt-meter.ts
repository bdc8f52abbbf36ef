import { remember, sumOf } from "../../core/base/data.js";
import { IoriPromptError } from "../../core/base/error.js";
import type { Entry } from "../../core/contracts/context.js";
import type { Turn } from "../../core/generated/prompt-bundle.js";
import { describeValue } from "../../core/schema/faults.js";
import type { Meter } from "../../core/select/fit-budget.js";
import { holeOf } from "../../core/select/holes.js";
import { adjoins } from "../../core/select/sections.js";
import { type Layout, marksEveryHole, renderContext } from "./render-context.js";
import { toText } from "./to-text.js";

/** How many sections away a cost looks for a kept one. To look at all would be quadratic, and a cost is an estimate. */
const FARTHEST = 200;

type CountTokens = (text: string) => number;

/** The caller's counter, checked, and asked once for each text. */
export function checkedCounter(countTokens: CountTokens): CountTokens {
  const counts = new Map<string, number>([["", 0]]);
  return (text) => {
    const count = remember(counts, text, () => countTokens(text));
    if (!Number.isFinite(count) || count < 0) {
      throw new IoriPromptError("USAGE", `countTokens must return a number of tokens, not ${describeValue(count)}`);
    }
    return Math.ceil(count);
  };
}

/** A text that is longer, such as one with a picture inline, takes seconds to count. */
const HUGE = 300_000;
const SAMPLES = 20;

/** Counts as `count` does. But where samples of a huge text are over the budget by themselves, it estimates from them. */
export function sampling(count: CountTokens, budget: number): CountTokens {
  return (text) => {
    const size = Math.max(2000, Math.ceil((8 * budget) / SAMPLES));
    if (text.length < Math.max(HUGE, 2 * size * SAMPLES)) return count(text);
    const starts = Array.from({ length: SAMPLES }, (_, n) => Math.floor((n * text.length) / SAMPLES));
    const tokens = count(starts.map((start) => text.slice(start, start + size)).join(""));
    return tokens > budget ? Math.ceil((1.05 * tokens * text.length) / (size * SAMPLES)) : count(text);
  };
}

export const tokensOfTurns = (turns: readonly Turn[], count: CountTokens): number =>
  sumOf(turns, ({ content }) => count(content));

/** Measures a prompt as the greater of its parts' sum and its whole text, for it may be sent either way. */
export function promptMeter(
  layout: Layout,
  { system, turns, user }: { system: string; turns: Turn[]; user: string },
  count: CountTokens,
): Meter {
  const { entries, frames } = layout;
  const places = new Map(entries.map((entry, place) => [entry, place]));
  const sizes = new Map<Entry, { own: number; opening: number; gap: number }>();
  return {
    measure(kept) {
      const { text } = renderContext({ ...layout, kept });
      return Math.max(
        count(system) + tokensOfTurns(turns, count) + count(text) + count(user),
        count(toText({ system, turns, context_markdown: text, user })),
      );
    },

    cost(entry, kept) {
      const { item, section } = entry;
      const { own, opening, gap } = remember(sizes, entry, () => {
        const { before, after } = frames.section(entry);
        const run = frames.run?.(item, [section]);
        return {
          own: count(before + section.body + after) + (run ? 1 : 0),
          opening: count((run?.before ?? "") + ((!frames.framesTables && section.table_header) || "")),
          gap: count(frames.gap(holeOf([section]), item)),
        };
      });
      const place = places.get(entry) as number;
      const marksAll = marksEveryHole(layout, item);
      /** On one side of the entry: whether a hole is next to it, and whether any of its spec is kept. */
      const side = (step: number) => {
        let at = place + step;
        const far = place + step * FARTHEST;
        while (at !== far && entries[at]?.item === item && !kept.has(entries[at] as Entry)) at += step;
        const other = entries[at]?.item === item ? entries[at]?.section : undefined;
        const touches = other && (step < 0 ? adjoins(item, other, section) : adjoins(item, section, other));
        return { hole: Number(marksAll ? !touches : at !== place + step), kept: other !== undefined };
      };
      const [left, right] = [side(-1), side(1)];
      const holes = left.hole + right.hole;
      // In a spec that is already open, the entry itself was in a hole.
      if (left.kept || right.kept) return own + (holes - 1) * (gap + opening);
      const { before, after } = frames.spec(item);
      return own + opening + holes * gap + count(before + after);
    },
  };
}
