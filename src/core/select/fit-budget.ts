import { IoriPromptError, lines } from "../base/error.js";
import type { Entry, Item, Work } from "../contracts/context.js";
import { isEmpty } from "./sections.js";
import { type Step, toSteps } from "./steps.js";
import { isAttachment, isNeighbour } from "./via.js";
import { isCitedEntry, isWholeSeed } from "./work.js";

/** Token counts of joined texts do not add up exactly, so the fit plans with `cost` and has `measure` confirm. */
export interface Meter {
  /** The exact size of the result with these entries. */
  measure(kept: ReadonlySet<Entry>): number;
  /** About what an entry adds to those. */
  cost(entry: Entry, kept: ReadonlySet<Entry>): number;
}

export interface Fit {
  readonly kept: ReadonlySet<Entry>;
  /** The budget that holds every seed whole. */
  seedBudget(): number;
  /** The budget that holds every cited passage. */
  citedBudget(): number;
}

const ROUNDS = 3;
/** Once so many ranked passages have not fitted, the rest are not worth counting. */
const MOST_MISSES = 16;

/** Adds a step's entries to `kept`, and gives about what they cost. */
function take({ entries }: Step, kept: Set<Entry>, meter: Meter): number {
  let cost = 0;
  for (const entry of entries) {
    cost += meter.cost(entry, kept);
    kept.add(entry);
  }
  return cost;
}

function giveBack({ entries }: Step, kept: Set<Entry>): void {
  for (const entry of entries) kept.delete(entry);
}

/** Adds to `kept` what fits, by priority. A later round uses the room that the estimates of the last one left. */
function fill(steps: readonly Step[], kept: Set<Entry>, budget: number, meter: Meter): void {
  const refused = new Set<Step>();
  let used = meter.measure(kept);
  for (let round = 0; round < ROUNDS; round++) {
    const added: { step: Step; cost: number }[] = [];
    const stopped = new Set<Item>();
    let misses = 0;
    for (const step of steps) {
      if (misses > MOST_MISSES) break;
      const [entry] = step.entries;
      if (kept.has(entry) || stopped.has(entry.item) || !step.after.every(({ entries }) => kept.has(entries[0])))
        continue;
      const cost = take(step, kept, meter);
      if (used + cost <= budget && !refused.has(step)) {
        used += cost;
        added.push({ step, cost });
      } else {
        giveBack(step, kept);
        if (entry.section.score !== undefined) misses++;
        else if (isNeighbour(entry.item)) stopped.add(entry.item);
      }
    }
    if (added.length === 0) return;
    for (used = meter.measure(kept); used > budget && added.length > 0; used = meter.measure(kept)) {
      for (let excess = used - budget; excess > 0 && added.length > 0; ) {
        const { step, cost } = added.pop() as (typeof added)[number];
        giveBack(step, kept);
        refused.add(step);
        excess -= Math.max(cost, 1);
      }
    }
  }
}

/** The steps that make a context worth the name: a section with text, of a seed if there is one. */
function openings(steps: readonly Step[]): readonly Step[] {
  const free = steps.filter(({ after }) => after.length === 0);
  const filled = free.filter(({ entries }) => !isEmpty(entries[0].section));
  const ofSeeds = filled.filter(({ entries }) => isWholeSeed(entries[0]));
  return [ofSeeds, filled, free].find((some) => some.length > 0) ?? [];
}

/** Measures entries as a whole, because estimates must not cut what fits exactly. The sum spares a text far too long. */
function fitsWhole(wanted: ReadonlySet<Entry>, budget: number, meter: Meter): boolean {
  let sum = 0;
  for (const entry of wanted) {
    sum += meter.cost(entry, wanted);
    if (sum > 1.1 * budget + 1000) return false;
  }
  return meter.measure(wanted) <= budget;
}

/** The smallest of the openings, or of the `wholes`, which need no marks for their holes and so may be smaller still. */
function smallest(steps: readonly Step[], wholes: readonly Set<Entry>[], meter: Meter): Set<Entry> {
  const least = (sets: readonly Set<Entry>[]) =>
    sets.map((set) => ({ set, size: meter.measure(set) })).sort((a, b) => a.size - b.size)[0];
  // To count them all would take as long as the fit itself.
  const shortest = steps
    .toSorted((a, b) => a.entries[0].section.body.length - b.entries[0].section.body.length)
    .slice(0, 32);
  const costed = shortest.map((step) => ({ step, cost: take(step, new Set(), meter) })).sort((a, b) => a.cost - b.cost);
  const one = least(costed.slice(0, 8).map(({ step }) => new Set(step.entries)));
  if (!one) return least(wholes)?.set ?? new Set();
  return (least(wholes.filter((whole) => fitsWhole(whole, one.size, meter))) ?? one).set;
}

const citesSome = ({ entries }: Step) => entries.some(isCitedEntry);

/**
 * How many of the first steps fit, up to `most`. Cited passages are taken only this way, with no step skipped, so
 * that a larger budget keeps each one that a smaller did. That holds even where more text counts as fewer tokens.
 */
function longestRun(most: number, fits: (count: number) => boolean): number {
  if (most === 0 || fits(most)) return most;
  let [low, high] = [0, most];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    [low, high] = fits(middle) ? [middle, high] : [low, middle];
  }
  return low;
}

function expectRoom(least: ReadonlySet<Entry>, budget: number, meter: Meter): void {
  const needed = meter.measure(least);
  if (needed <= budget) return;
  const hasAttachments = [...least].some(({ item }) => isAttachment(item));
  const what = hasAttachments ? "the attachments" : least.size > 0 ? "any context" : "the instructions";
  const headline = `a budget of ${budget} tokens is too small for ${what}`;
  throw new IoriPromptError("BUDGET_TOO_SMALL", lines(headline, `The least that would work is ${needed}.`));
}

/** Chooses the entries that fit, by priority. Attachments are never cut. */
export function fitBudget(entries: readonly Entry[], budget: number, meter: Meter, work: Work): Fit {
  const attachments = entries.filter(({ item }) => isAttachment(item));
  const steps = toSteps(
    entries.filter(({ item }) => !isAttachment(item)),
    work,
  );
  const firstSteps = (count: number) =>
    new Set([...attachments, ...steps.slice(0, count).flatMap((step) => step.entries)]);
  const seeds = firstSteps(steps.findLastIndex(({ entries }) => isWholeSeed(entries[0])) + 1);
  const citedCount = steps.findLastIndex(citesSome) + 1;
  const fitted = (kept: ReadonlySet<Entry>): Fit => ({
    kept,
    seedBudget: () => meter.measure(seeds),
    citedBudget: () => meter.measure(firstSteps(citedCount)),
  });

  const wholes = [firstSteps(steps.length), ...(citedCount > 0 ? [] : [seeds])].filter(({ size }) => size > 0);
  const run = longestRun(citedCount, (count) => fitsWhole(firstSteps(count), budget, meter));
  const whole = [...wholes, ...(run > 0 ? [firstSteps(run)] : [])].find((wanted) => fitsWhole(wanted, budget, meter));
  const others = steps.filter((step) => !citesSome(step));
  const starts = citedCount > 0 ? [...wholes, firstSteps(1)] : wholes;
  const least = whole ?? (attachments.length > 0 ? firstSteps(0) : smallest(openings(others), starts, meter));
  expectRoom(least, budget, meter);

  const kept = new Set(whole ?? attachments);
  if (kept.size < entries.length) fill(others, kept, budget, meter);
  // At the least budget, estimates may refuse the one section that fits.
  const hasText = [...kept].some(({ section }) => !isEmpty(section));
  return fitted(whole || hasText ? kept : least);
}
