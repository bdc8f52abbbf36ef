// What git's history says of which files belong to which feature.
import { memoized, remember, toList } from "../../core/base/data.js";
import { type Commit, latestCommits } from "../io/git/history.js";
import { featureOf } from "../tree/features.js";
import { perSnapshot, type Snapshot } from "../tree/snapshot.js";
import { INDIRECT_WEIGHT } from "../words/query.js";

/** Links look far back. The next task depends only on recent work. */
export const COMMITS = { forLinks: 2000, forWork: 100 };
/** Code is often committed beside the commit that ticks its tasks, so this many commits to either side count too. */
const NEIGHBOURS = 4;
/** A commit that changes more files than this says less of each. */
const COMMIT_WEIGHT = 6;
/** From this value of `changedWith`, history ties a file to a feature. */
export const TIED_SCORE = 0.2;

export interface History {
  /** The newest first. */
  readonly commits: readonly Commit[];
  /** For each feature, how surely each commit belongs to it, by the commit's index. */
  readonly ofFeature: ReadonlyMap<string, ReadonlyMap<number, number>>;
}

function readHistory(snapshot: Snapshot, count: number): History {
  const commits = latestCommits(snapshot.settings.root, count);
  const ofFeature = new Map<string, Map<number, number>>();
  const featureAt = memoized(100_000, (file) =>
    toList(snapshot.at(file)).map((spec) => featureOf(snapshot, spec).folder || file),
  );
  commits.forEach(({ files }, age) => {
    const features = new Set(files.flatMap(featureAt));
    for (const feature of features) {
      const own = remember(ofFeature, feature, () => new Map<number, number>());
      for (let step = -NEIGHBOURS; step <= NEIGHBOURS; step++)
        own.set(age + step, Math.max(own.get(age + step) ?? 0, INDIRECT_WEIGHT ** Math.abs(step) / features.size));
    }
  });
  return { commits, ofFeature };
}

const historiesOf = perSnapshot(() => new Map<number, History>());

export const historyOf = (snapshot: Snapshot, count = COMMITS.forLinks): History =>
  remember(historiesOf(snapshot), count, () => readHistory(snapshot, count));

/** For each file of some commits, a value from 0 to 1 that grows with each commit. `worths` are by the commit's index. */
export function filesOfCommits({ commits }: History, worths: Iterable<readonly [number, number]>): Map<string, number> {
  const values = new Map<string, number>();
  for (const [age, worth] of worths) {
    const files = commits[age]?.files ?? [];
    const gain = worth * Math.sqrt(Math.min(1, COMMIT_WEIGHT / files.length));
    for (const file of files) values.set(file, 1 - (1 - (values.get(file) ?? 0)) * (1 - gain / 2));
  }
  return values;
}

/** How surely each file was changed for some features. */
export const changedWith = (history: History, features: readonly string[]): ReadonlyMap<string, number> =>
  filesOfCommits(
    history,
    features.flatMap((feature) => [...(history.ofFeature.get(feature) ?? [])]),
  );

/** For each name that a file has had in the last commits, the one that it has now. */
export const renamesIn = perSnapshot(
  (snapshot): ReadonlyMap<string, string> =>
    new Map(
      historyOf(snapshot)
        .commits.toReversed()
        .flatMap(({ moved, movedFrom }) => movedFrom.map((old, at) => [old, moved[at] as string] as const)),
    ),
);
