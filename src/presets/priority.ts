import { type Item, isConventional, isNeighbour, isWeakLink, partRank, type Section } from "../contracts/context.js";
import { leadOf } from "./sections.js";

/** One spec's sections, as the rules sort them. */
export interface Ranked {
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

/** What a budget keeps first has the highest number. The steps are those of docs/budget.md. */
export function prioritize(ranked: readonly Ranked[]): Map<Section, number> {
  const specs = ranked.map(({ item, wanted, preferred, excluded }) => {
    const found = leadOf(wanted);
    const lead = found ? [found] : [];
    const best = [...new Set([...lead, ...preferred])];
    return { item, lead, best, body: [...new Set([...best, ...wanted])], excluded };
  });
  const seeds = specs.filter(({ item }) => item.via === "seed");
  const whole = seeds.filter(({ item }) => !item.focus);
  const always = specs.filter(({ item }) => item.via === "always");
  const neighbours = specs.filter(({ item }) => isNeighbour(item));
  const strongFirst = neighbours.toSorted((a, b) => Number(isWeakLink(a.item.via)) - Number(isWeakLink(b.item.via)));
  const siblings = neighbours.filter(({ item }) => item.via === "sibling" && isConventional(item.file));
  siblings.sort((a, b) => partRank(a.item.file) - partRank(b.item.file));

  const order = new Set([
    ...specs.filter(({ item }) => item.via === "attached").flatMap(({ body }) => body),
    ...seeds.flatMap(({ lead }) => lead),
    // Else a feature's acceptance scenarios would wait for the last checklist of its tasks.
    ...inTurns(
      whole.map(({ body }) => body),
      new Set(ranked.flatMap(({ preferred }) => preferred)),
    ),
    ...whole.flatMap(({ excluded }) => excluded),
    ...inTurns(always.map(({ body }) => body)),
    ...strongFirst.flatMap(({ lead }) => lead),
    ...siblings.flatMap(({ best }) => best),
    ...siblings.flatMap(({ body }) => body),
    ...seeds.flatMap(({ body }) => body),
    ...inTurns(neighbours.map(({ best }) => best)),
    ...strongFirst.flatMap(({ body }) => body),
    ...specs.flatMap(({ excluded }) => excluded),
  ]);
  return new Map([...order].map((section, place) => [section, order.size - place]));
}
