// Which features have to do with some places in the code. No spec is parsed for it.

import { lazily, memoized } from "../../core/base/data.js";
import { hasName } from "../tasks/named-files.js";
import type { Tree } from "../tree/tree.js";
import type { Query } from "../words/query.js";
import { scanForAll } from "../words/shortlist.js";
import type { CodePlace } from "./code-places.js";
import { changedWith, type Home, homesOf, NAMED_WEIGHT, namingOf, newestFirst, TIED_SCORE } from "./homes.js";

/** A feature's specs match the function. The history counts 1. */
const WORDS_WEIGHT = 1.5;
/** The words of a place that are looked for. */
const NEEDLES = 40;

/** What holds a feature and a file together, each from 0 to 1. */
export interface Ties {
  readonly featureNames: number;
  readonly history: number;
}

export const isTied = ({ featureNames, history }: Ties): boolean => featureNames > 0 || history >= TIED_SCORE;

export interface NearHomes {
  tiesOf(home: Home, file: string): Ties;
  tiedTo(file: string): Home[];
  /** For one of the places, by its index. */
  scoreOf(home: Home, place: number): number;
  /** Those whose requirements are worth reading, the newest first. One that the code cites goes before any other. */
  best(isCited: (home: Home) => boolean): Home[];
}

/** `queries` gives the words of each place. With `isTiedOnly`, words alone choose no feature. */
export function nearHomes(
  tree: Tree,
  places: readonly CodePlace[],
  queries: () => readonly Query[],
  { mostHomes, isTiedOnly }: { mostHomes: number; isTiedOnly: boolean },
): NearHomes {
  const homes = newestFirst(tree, homesOf(tree));
  const indices = new Map(homes.map((home, at) => [home, at]));
  const words = lazily(() =>
    queries().map(
      scanForAll(
        homes.map(({ context }) => context),
        queries(),
        NEEDLES,
      ),
    ),
  );
  const histories = homes.map((home) => changedWith(tree, home));
  const allTies = memoized(1000, (file) =>
    homes.map(({ context }, at) => ({
      featureNames: namingOf((name) => context.some(({ bytes }) => hasName(bytes, name)), file),
      history: histories[at]?.get(file) ?? 0,
    })),
  );
  const tiesOf = (home: Home, file: string) => allTies(file)[indices.get(home) as number] as Ties;
  const scoreOf = (home: Home, place: number) => {
    const { featureNames, history } = tiesOf(home, (places[place] as CodePlace).file);
    return (
      WORDS_WEIGHT * (words()[place]?.[indices.get(home) as number] as number) + NAMED_WEIGHT * featureNames + history
    );
  };
  const bestOf = (home: Home, isCited: boolean) =>
    Math.max(
      ...places.map(({ file }, place) =>
        isTiedOnly && !isCited && !isTied(tiesOf(home, file)) ? 0 : scoreOf(home, place),
      ),
    );
  return {
    tiesOf,
    tiedTo: (file) => homes.filter((home) => isTied(tiesOf(home, file))),
    scoreOf,
    best(isCited) {
      const above = WORDS_WEIGHT + NAMED_WEIGHT + 1;
      const worths = homes.map((home) => (isCited(home) ? above + bestOf(home, true) : bestOf(home, false)));
      const least = worths.toSorted((a, b) => b - a)[mostHomes - 1] ?? 0;
      return homes.filter((_, at) => (worths[at] as number) >= least && (worths[at] as number) > 0);
    },
  };
}
