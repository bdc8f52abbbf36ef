// The ways in which a file may be known to belong with the work. Each gives files a value up to about 1, with a reason.

import { memoized, remember } from "../../../core/base/data.js";
import { slugKey } from "../../../core/base/names.js";
import { defines, modulesAmong, namesIn } from "../../code/names.js";
import { isTest } from "../../code/source-files.js";
import type { Spec } from "../../documents/spec.js";
import { type Commit, weightOfCommit } from "../../io/git/history.js";
import type { FileFinder } from "../../tasks/named-files.js";
import { rarity } from "../../words/bm25.js";
import { findNeedles, type Posting } from "../../words/needles.js";
import type { Clue } from "./clues.js";

const WEIGHTS = {
  /** How much a second piece of evidence of one kind adds. */
  further: 0.5,
  /** Each commit counts so much of the one after it. */
  fading: 0.8,
};
const BOUNDS = {
  names: 150,
  /** A name that more files have is not looked up, and a path that could mean more files means none. */
  commonName: 200,
  namesakes: 30,
  /** An older one has faded to nearly nothing. */
  commits: 16,
};

/** By the file's path. */
export type Signal = ReadonlyMap<string, { readonly value: number; readonly reason: string }>;

type Evidence = readonly [file: string, value: number, reason: string];

/** Each further piece of evidence closes a part of the gap to 1. The strongest gives the reason. */
function signalOf(evidence: readonly Evidence[]): Signal {
  const signal = new Map<string, { value: number; reason: string }>();
  for (const [file, value, reason] of evidence.toSorted((a, b) => b[1] - a[1])) {
    const known = signal.get(file);
    if (known) known.value += (1 - known.value) * value * WEIGHTS.further;
    else if (value > 0) signal.set(file, { value, reason });
  }
  return signal;
}

/** The same, with the best at 1. */
function sharesOf(values: ReadonlyMap<string, number>, reasonOf: (file: string) => string): Signal {
  const best = [...values.values()].reduce((most, value) => Math.max(most, value), 0);
  return signalOf(Array.from(values, ([file, value]) => [file, value / best, reasonOf(file)]));
}

/** What looks like a folder's path, as in "under `src/pay/`". */
const foldersIn = (text: string): string[] =>
  text.match(/(?<![\w./-])(?:[\w@.-]{1,60}\/){1,12}[\w-]{1,60}(?=\/?(?:[\s`)、。]|\*|$))/g) ?? [];

/** A path that could mean several files says less of each, and so does a folder. */
export function byPath(files: readonly string[], find: FileFinder, clues: readonly Clue[]): Signal {
  const below = memoized(10_000, (folder) => files.filter((file) => file.startsWith(folder)));
  return signalOf(
    clues.flatMap(({ text, weight, source }) => {
      const { found, unsure } = find(text);
      const meant = [...found.map((file) => [file]), ...unsure, ...foldersIn(text).map((path) => below(`${path}/`))];
      return meant.flatMap((some) =>
        some.length > BOUNDS.namesakes
          ? []
          : some.map((file): Evidence => [file, weight / Math.sqrt(some.length), `named by ${source}`]),
      );
    }),
  );
}

/** The names that the clues have, each with its weight, the weightiest first. */
export function weightedNames(clues: readonly Clue[]): Map<string, number> {
  const weights = new Map<string, number>();
  for (const { text, weight } of clues.toSorted((a, b) => b.weight - a.weight))
    for (const name of namesIn(text)) if (weights.size < BOUNDS.names) remember(weights, name, () => weight);
  return weights;
}

export const needlesOfNames = (names: readonly string[]): string[] => names.map((name) => name.toLowerCase());

/** For each name, the files that have it, and those of them that define it. */
export function definersOf(
  sources: readonly Spec[],
  names: readonly string[],
  postings = findNeedles(sources, needlesOfNames(names)),
) {
  return new Map(
    names.map((name, n) => {
      const some = (postings[n] as Posting).places.map((place) => sources[place] as Spec);
      if (some.length > BOUNDS.commonName) return [name, { users: some, defining: [] }];
      const users = some.filter(({ bytes }) => bytes.includes(name));
      return [name, { users, defining: users.filter((source) => defines(source, name)) }];
    }),
  );
}

/** Which files define the names, and which use them. A name that many files have says little. */
export function byName(
  sources: readonly Spec[],
  weights: ReadonlyMap<string, number>,
  definers: ReturnType<typeof definersOf>,
) {
  const found = [...definers];
  const byModule = modulesAmong(sources);
  const definitions = found.flatMap(([name, { defining }]) => {
    const homes = [...new Set([...defining, ...(byModule.get(slugKey(name)) ?? [])])];
    const places = Math.max(homes.filter(({ file }) => !isTest(file)).length, 1);
    const value = (weights.get(name) as number) / places;
    return homes.map(({ file }): Evidence => [file, value, `defines ${name}`]);
  });
  const uses = new Map<string, number>();
  const firstUsed = new Map<string, string>();
  for (const [name, { users }] of found) {
    const worth = (weights.get(name) as number) * rarity(users.length, sources.length);
    for (const { file } of users.length > BOUNDS.commonName ? [] : users) {
      uses.set(file, (uses.get(file) ?? 0) + worth);
      remember(firstUsed, file, () => name);
    }
  }
  return { defines: signalOf(definitions), uses: sharesOf(uses, (file) => `uses ${firstUsed.get(file)}`) };
}

/** What is being worked on is likely to be worked on again, the more so within one feature. A large commit says little. */
export function byHistory(commits: readonly Commit[], features: readonly string[]) {
  const changedIn = (some: readonly Commit[], reason: string) =>
    signalOf(
      some
        .slice(0, BOUNDS.commits)
        .flatMap((commit, age) =>
          commit.files.map((file): Evidence => [file, WEIGHTS.fading ** age * weightOfCommit(commit), reason]),
        ),
    );
  const isOfFeature = ({ files }: Commit) =>
    files.some((file) => features.some((path) => `${file}/`.startsWith(`${path}/`)));
  return {
    recent: changedIn(commits, "changed lately"),
    feature: changedIn(commits.filter(isOfFeature), "changed with this feature"),
  };
}
