import type { Entry, Item } from "../contracts/context.js";
import { IoriPromptError, lines } from "../contracts/error.js";
import { isEmpty } from "../presets/sections.js";
import { type Step, toSteps } from "./steps.js";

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
}

const ROUNDS = 3;
const isNeighbour = ({ via }: Item) => via !== "seed" && via !== "always";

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
    for (const step of steps) {
      const [entry] = step.entries;
      if (kept.has(entry) || stopped.has(entry.item) || (step.after && !kept.has(step.after.entries[0]))) continue;
      const cost = take(step, kept, meter);
      if (used + cost <= budget && !refused.has(step)) {
        used += cost;
        added.push({ step, cost });
      } else {
        giveBack(step, kept);
        if (isNeighbour(entry.item)) stopped.add(entry.item);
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

/** The smallest context that is worth the name: one section with text, of a seed if there is one. */
function smallest(steps: readonly Step[], meter: Meter): Set<Entry> {
  const free = steps.filter(({ after }) => !after);
  const filled = free.filter(({ entries }) => !isEmpty(entries[0].section));
  const ofSeeds = filled.filter(({ entries }) => entries[0].item.via === "seed");
  const candidates = [ofSeeds, filled, free].find((some) => some.length > 0) ?? [];
  const sized = candidates
    .map((step) => ({ step, cost: take(step, new Set(), meter) }))
    .sort((a, b) => a.cost - b.cost);
  const measured = sized.slice(0, 8).map(({ step }) => ({ step, size: meter.measure(new Set(step.entries)) }));
  return new Set(measured.sort((a, b) => a.size - b.size)[0]?.step.entries);
}

/** Chooses the entries that fit, by priority. Attachments are never cut. */
export function fitBudget(entries: readonly Entry[], budget: number, meter: Meter): Fit {
  const attachments = entries.filter(({ item }) => item.via === "attached");
  const steps = toSteps(entries.filter(({ item }) => item.via !== "attached"));
  const firstSteps = (count: number) =>
    new Set([...attachments, ...steps.slice(0, count).flatMap((step) => step.entries)]);
  const seedSteps = steps.findLastIndex(({ entries }) => entries[0].item.via === "seed") + 1;

  const least = attachments.length > 0 ? firstSteps(0) : smallest(steps, meter);
  const needed = meter.measure(least);
  if (needed > budget) {
    const what = attachments.length > 0 ? "the attachments" : least.size > 0 ? "any context" : "the instructions";
    const headline = `a budget of ${budget} tokens is too small for ${what}`;
    throw new IoriPromptError("BUDGET_TOO_SMALL", lines(headline, `The least that would work is ${needed}.`));
  }

  // All, or all of the seeds, is measured as a whole: estimates must not cut what fits exactly. The running sum
  // spares the count of a text that is far too long.
  const fitsWhole = (wanted: Set<Entry>) => {
    let sum = 0;
    for (const entry of wanted) {
      sum += meter.cost(entry, wanted);
      if (sum > 2 * budget) return false;
    }
    return meter.measure(wanted) <= budget;
  };
  let kept = [steps.length, seedSteps].map(firstSteps).find(fitsWhole) ?? firstSteps(0);
  if (kept.size < entries.length) fill(steps, kept, budget, meter);
  // At the least budget, estimates may refuse the one section that fits.
  if (kept.size < entries.length && [...kept].every(({ section }) => isEmpty(section))) kept = least;
  return { kept, seedBudget: () => meter.measure(firstSteps(seedSteps)) };
}
