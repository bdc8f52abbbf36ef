import { remember, sumOf, toList } from "../base/data.js";
import type { Entry, Item, Section, Work } from "../contracts/context.js";
import { CODE_SHARE } from "./code-room.js";
import type { ReadingOrder } from "./reading-order.js";
import { isPart, leadOf, partRank } from "./reading-order.js";
import { isAlways, isAttachment, isCode, isNeighbour, isSeed, isWeak, meaningOf } from "./via.js";
import { CODE_MAP_ID, isRanked } from "./work.js";

const WEIGHTS = {
  /** A preset's `prefer` sections. */
  preferred: 1.1,
  /** A budget ranks by score ÷ tokens to this power, so that of two that are as good the shorter goes first. */
  costPower: 0.12,
  /** About what the frames around a passage cost. */
  frameTokens: 50,
};
/** A cited block that is longer than any passage goes last, so that it cannot keep the other cited ones out. */
const LONG_CITED_TOKENS = 1200;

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

/** What priorities depend on, beside the rules. */
export interface PriorityBasis {
  readonly reading: ReadingOrder;
  readonly work: Work;
}

const hasScore = ({ score }: Section) => score !== undefined;

/** The best for its size first. Ties keep the order of printing. */
function byWorth(sections: readonly Section[], preferred: ReadonlySet<Section>): Section[] {
  const worthOf = (section: Section) =>
    ((section.score ?? 0) * (preferred.has(section) ? WEIGHTS.preferred : 1)) /
    (section.approx_tokens + WEIGHTS.frameTokens) ** WEIGHTS.costPower;
  return sections
    .map((section) => ({ section, worth: worthOf(section) }))
    .sort((a, b) => b.worth - a.worth)
    .map(({ section }) => section);
}

const tokensOf = (sections: readonly Section[]) => sumOf(sections, ({ approx_tokens }) => approx_tokens);

/** Specs and code in turns, so that each has its share wherever a budget ends. Each has had some tokens already. */
function sharedWithCode(
  specs: readonly Section[],
  code: readonly Section[],
  ofSpecs: number,
  ofCode: number,
): Section[] {
  const turnsOf = (sections: readonly Section[], had: number, share: number) => {
    let tokens = had;
    return sections.map((section) => {
      tokens += section.approx_tokens;
      return { section, at: (tokens - section.approx_tokens / 2) / share };
    });
  };
  return [...turnsOf(specs, ofSpecs, 1 - CODE_SHARE), ...turnsOf(code, ofCode, CODE_SHARE)]
    .sort((a, b) => a.at - b.at)
    .map(({ section }) => section);
}

/** The tiers by name, the first kept first. A section is in the first that lists it. docs/budget.md has the same. */
function tiersOf(specs: readonly Queues[], { reading, work }: PriorityBasis): Record<string, readonly Section[]> {
  const where = (test: (item: Item) => unknown) => specs.filter(({ item }) => test(item));
  const seeds = where((item) => isSeed(item) && !item.sections.some(hasScore));
  const wholeSeeds = seeds.filter(({ item }) => !item.focus);
  const neighbours = where(isNeighbour);
  const strongFirst = neighbours.toSorted((a, b) => Number(isWeak(a.item)) - Number(isWeak(b.item)));
  const parts = where((item) => meaningOf(item).ofFeature && isPart(reading, item.file));
  parts.sort((a, b) => partRank(reading, a.item.file) - partRank(reading, b.item.file));
  // Else a feature's acceptance scenarios would wait for the last checklist of its tasks.
  const favoured = new Set(specs.flatMap(({ preferred }) => preferred));
  const ranked = byWorth(
    specs.flatMap(({ item, wanted }) =>
      (isCode(item) ? [] : wanted).filter((section) => hasScore(section) || section.cited_by !== undefined),
    ),
    favoured,
  );
  const cited = ranked.filter(({ cited_by }) => cited_by !== undefined);
  const isLong = ({ approx_tokens }: Section) => Number(approx_tokens > LONG_CITED_TOKENS);
  cited.sort((a, b) => isLong(a) - isLong(b));
  const isMap = (item: Item) => isCode(item) && item.id === CODE_MAP_ID;
  const code = where(isCode).flatMap(({ wanted }) => wanted);
  const named = code.filter((section) => !hasScore(section));
  const passages = code.filter(hasScore).sort((a, b) => (b.score ?? 0) - (a.score ?? 0));
  const uncited = ranked.filter(({ score, cited_by }) => score !== 0 && cited_by === undefined);
  return {
    attachment: where(isAttachment).flatMap(({ body }) => body),
    "code map": where(isMap).flatMap(({ body }) => body),
    cited: isRanked(work) ? cited : [],
    "seed lead": seeds.flatMap(({ lead }) => lead),
    seed: inTurns(
      wholeSeeds.map(({ body }) => body),
      favoured,
    ),
    "seed boilerplate": wholeSeeds.flatMap(({ excluded }) => excluded),
    "cited by a seed": cited,
    always: inTurns(where(isAlways).map(({ body }) => body)),
    code: named,
    "neighbour lead": isRanked(work) && ranked.length > 0 ? [] : strongFirst.flatMap(({ lead }) => lead),
    ranked: sharedWithCode(uncited, passages, tokensOf(cited), tokensOf(named)),
    "feature preferred": parts.flatMap(({ best }) => best),
    feature: parts.flatMap(({ body }) => body),
    "around the task": seeds.flatMap(({ body }) => body),
    "neighbour preferred": inTurns(neighbours.map(({ best }) => best)),
    neighbour: [...strongFirst, ...specs].flatMap(({ body }) => body),
    boilerplate: specs.flatMap(({ excluded }) => excluded),
  };
}

/** Each section's tier, and its priority: what a budget keeps first has the highest. */
export function prioritize(
  specs: readonly SortedSpec[],
  basis: PriorityBasis,
): Map<Section, Pick<Entry, "priority" | "tier">> {
  const tiers = tiersOf(
    specs.map((spec) => queuesOf(spec, basis.reading)),
    basis,
  );
  const count = sumOf(specs, ({ wanted, excluded }) => wanted.length + excluded.length);
  const priorities = new Map<Section, Pick<Entry, "priority" | "tier">>();
  for (const [tier, sections] of Object.entries(tiers)) {
    for (const section of sections) remember(priorities, section, () => ({ priority: count - priorities.size, tier }));
  }
  return priorities;
}
