import { toList } from "../base/data.js";
import type { Item, Section } from "../contracts/context.js";
import type { ReadingOrder } from "./reading-order.js";
import { isPart, leadOf, partRank } from "./reading-order.js";
import { isAlways, isAttachment, isNeighbour, isSeed, isWeak, meaningOf } from "./via.js";

/** One spec's sections, as the rules sort them. */
export interface SortedSpec {
  readonly item: Item;
  /** All but the excluded, in the author's order. */
  readonly wanted: readonly Section[];
  readonly preferred: readonly Section[];
  readonly excluded: readonly Section[];
}

/** Merges queues so that the one with the least text so far goes next. A `favoured` section counts for half. */
function inTurns(queues: readonly (readonly Section[])[], favoured?: ReadonlySet<Section>): Section[] {
  const turns = queues.flatMap((queue) => {
    let taken = 0;
    return queue.map((section) => {
      const at = taken;
      taken += section.approx_tokens / (favoured?.has(section) ? 2 : 1);
      return { section, at };
    });
  });
  return turns.sort((a, b) => a.at - b.at).map(({ section }) => section);
}

/** A spec with its sections in the lists that tiers draw on. */
interface Queues extends SortedSpec {
  readonly lead: readonly Section[];
  /** The lead, and then the preferred. */
  readonly best: readonly Section[];
  /** The best, and then the rest. */
  readonly body: readonly Section[];
}

function queuesOf(spec: SortedSpec, reading: ReadingOrder): Queues {
  const lead = toList(leadOf(reading, spec.wanted));
  const best = [...new Set([...lead, ...spec.preferred])];
  return { ...spec, lead, best, body: [...new Set([...best, ...spec.wanted])] };
}

/** The tiers by name, the first kept first. A section is in the first that lists it. docs/budget.md has the same. */
function tiersOf(specs: readonly Queues[], reading: ReadingOrder): Record<string, readonly Section[]> {
  const where = (test: (item: Item) => unknown) => specs.filter(({ item }) => test(item));
  const seeds = where(isSeed);
  const wholeSeeds = seeds.filter(({ item }) => !item.focus);
  const neighbours = where(isNeighbour);
  const strongFirst = neighbours.toSorted((a, b) => Number(isWeak(a.item)) - Number(isWeak(b.item)));
  const parts = where((item) => meaningOf(item).ofFeature && isPart(reading, item.file));
  parts.sort((a, b) => partRank(reading, a.item.file) - partRank(reading, b.item.file));
  // Else a feature's acceptance scenarios would wait for the last checklist of its tasks.
  const favoured = new Set(specs.flatMap(({ preferred }) => preferred));
  return {
    attachment: where(isAttachment).flatMap(({ body }) => body),
    "seed lead": seeds.flatMap(({ lead }) => lead),
    seed: inTurns(
      wholeSeeds.map(({ body }) => body),
      favoured,
    ),
    "seed boilerplate": wholeSeeds.flatMap(({ excluded }) => excluded),
    always: inTurns(where(isAlways).map(({ body }) => body)),
    "neighbour lead": strongFirst.flatMap(({ lead }) => lead),
    "feature preferred": parts.flatMap(({ best }) => best),
    feature: parts.flatMap(({ body }) => body),
    "around the task": seeds.flatMap(({ body }) => body),
    "neighbour preferred": inTurns(neighbours.map(({ best }) => best)),
    neighbour: strongFirst.flatMap(({ body }) => body),
    boilerplate: specs.flatMap(({ excluded }) => excluded),
  };
}

/** What a budget keeps first has the highest number. */
export function prioritize(specs: readonly SortedSpec[], reading: ReadingOrder): Map<Section, number> {
  const tiers = tiersOf(
    specs.map((spec) => queuesOf(spec, reading)),
    reading,
  );
  const order = new Set(Object.values(tiers).flat());
  return new Map([...order].map((section, place) => [section, order.size - place]));
}
