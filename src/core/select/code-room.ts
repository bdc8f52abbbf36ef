// How much of a prompt is code, and whether a file that the work names comes whole or in passages.
import { sumOf } from "../base/data.js";
import type { Entry, Item } from "../contracts/context.js";
import type { Fit } from "./fit-budget.js";
import { isAttachment, isCode } from "./via.js";

/** The share of a budget that code takes, where there is enough of both code and specs. */
export const CODE_SHARE = 0.75;
/** The code that was found, in a prompt with no budget. */
const PROMPT_TOKENS = 8000;

const tokensOf = (entries: readonly Entry[]) => sumOf(entries, ({ section }) => section.approx_tokens);

/** One form of each named file: whole if its ID is among these, and else the passages that stand in for it. */
function formFilter(items: readonly Item[], whole: ReadonlySet<string>): (item: Item) => boolean {
  const hasStandIn = new Set(items.map(({ stands_in_for }) => stands_in_for));
  return ({ id, stands_in_for }) =>
    stands_in_for === undefined ? !hasStandIn.has(id) || whole.has(id) : !whole.has(stands_in_for);
}

/** With no budget, named files come whole, and the best of the code that was found comes up to a size. */
export function withCodeUnfitted(entries: readonly Entry[]): readonly Entry[] {
  if (!entries.some(({ item }) => isCode(item))) return entries;
  const items = entries.map(({ item }) => item);
  const isChosen = formFilter(items, new Set(items.map(({ id }) => id)));
  const chosen = entries.filter(({ item }) => isChosen(item));
  let tokens = 0;
  const beyond = chosen
    .filter(({ item, section }) => isCode(item) && section.score !== undefined)
    .sort((a, b) => (b.section.score ?? 0) - (a.section.score ?? 0))
    .filter(({ section }) => {
      tokens += section.approx_tokens;
      return tokens > PROMPT_TOKENS;
    });
  const left = new Set(beyond);
  return chosen.filter((entry) => !left.has(entry));
}

/** The named files that fit whole in the room that code has, the smallest first. */
function fittingWhole(entries: readonly Entry[], budget: number): Set<string> {
  const free = budget - tokensOf(entries.filter(({ item }) => isAttachment(item)));
  const specs = tokensOf(entries.filter(({ item }) => !isCode(item) && !isAttachment(item)));
  let room = Math.max(CODE_SHARE * free, free - specs);
  const named = entries.filter(({ item, section }) => isCode(item) && section.score === undefined);
  const fitting = named
    .sort((a, b) => a.section.approx_tokens - b.section.approx_tokens)
    .filter(({ section }) => {
      room -= section.approx_tokens;
      return room >= 0;
    });
  return new Set(fitting.map(({ item }) => item.id));
}

/** Fits the entries with each named file in one form. One that seemed to fit whole, and does not, gives way to its passages. */
export function fitWithCode(
  items: readonly Item[],
  budget: number,
  entriesOf: (items: readonly Item[]) => readonly Entry[],
  fitOf: (entries: readonly Entry[]) => Fit,
): { entries: readonly Entry[]; fit: Fit } {
  const replaceable = new Set(items.flatMap(({ stands_in_for }) => stands_in_for ?? []));
  const whole = replaceable.size > 0 ? fittingWhole(entriesOf(items), budget) : new Set<string>();
  for (;;) {
    const entries = entriesOf(replaceable.size > 0 ? items.filter(formFilter(items, whole)) : items);
    const fit = fitOf(entries);
    const missed = entries.filter((entry) => replaceable.has(entry.item.id) && !fit.kept.has(entry));
    if (!missed.map(({ item }) => whole.delete(item.id)).includes(true)) return { entries, fit };
  }
}
