// The units in which requirements are looked for. None is parsed until it seems to matter.

import { byText, groupBy, memoized, remember, toList } from "../../core/base/data.js";
import { nameOf, stemOf, withoutEnding } from "../../core/base/names.js";
import { CODE_CONVENTIONS } from "../code/conventions.js";
import type { Spec } from "../documents/spec.js";
import type { Commit } from "../io/git/history.js";
import { commitsAhead, latestCommits, weightOfCommit } from "../io/git/history.js";
import { hasSignOfRequirements, mayDefineRequirements } from "../requirements/requirement-index.js";
import { featureOf } from "../tree/features.js";
import type { SpecSettings } from "../tree/settings.js";
import { isArchived } from "../tree/text-kinds.js";
import type { Tree } from "../tree/tree.js";

/** A feature that has requirements, or a file of them that stands alone. */
export interface Home {
  readonly path: string;
  /** The specs that may define requirements. */
  readonly specs: readonly Spec[];
  /** All that was written to build them. For a living spec, that is also the changes that made it. */
  readonly context: readonly Spec[];
  /** The features whose commits are its own. */
  readonly features: readonly string[];
}

const known = new WeakMap<SpecSettings, Home[]>();

export function homesOf(tree: Tree): readonly Home[] {
  return remember(known, tree.settings, () => {
    const { conventions } = tree.settings;
    const pathOf = (spec: Spec) => featureOf(tree, spec).folder || spec.file;
    const specs = tree.specs.filter(({ file }) => !conventions.is.boilerplate(file));
    const members = groupBy(specs, (spec) => [pathOf(spec)]);
    const changes = groupBy(specs, ({ file }) => toList(conventions.deltaAt(file)?.base));
    const defining = specs.filter((spec) => mayDefineRequirements(tree, spec) && hasSignOfRequirements(tree, spec));
    return Array.from(
      groupBy(defining, (spec) => [pathOf(spec)]),
      ([path, own]) => {
        const features = [...new Set([path, ...own.flatMap(({ file }) => changes.get(file) ?? []).map(pathOf)])];
        // A change's deltas are about other capabilities too.
        const context = features
          .flatMap((each) => members.get(each) ?? [])
          .filter((spec) => own.includes(spec) || !conventions.deltaAt(spec.file));
        return { path, specs: own, context, features };
      },
    );
  });
}

/** What it adds to a link that one of its ends names the other. A bare stem, as a class or a module has it, says so much of a name. */
export const NAMED_WEIGHT = 0.5;

/** How surely a text names a file: by its path, by its name, or by that name as a class or a module has it. */
export function namingOf(has: (name: string) => boolean, file: string): number {
  const [name, stem, tail] = [nameOf(file), stemOf(file), file.split("/").slice(-2).join("/")];
  if (CODE_CONVENTIONS.plainStems.test(stem)) return Number(has(tail));
  if (!has(stem)) return 0;
  return has(name) || has(tail) ? 1 : /[a-z][A-Z_-]./.test(stem) ? NAMED_WEIGHT : 0;
}

/** For `namingOf`, where many files are asked about one text. */
export function namesOfText(text: string): (name: string) => boolean {
  const paths = new Set(text.match(/[\w.-]*\w(?:\/[\w.-]*\w)*/g));
  const names = new Set(
    [...paths].flatMap((path) => [
      path.split("/").slice(-2).join("/"),
      ...path.split("/").flatMap((name) => [name, withoutEnding(name)]),
    ]),
  );
  return (name) => names.has(name);
}

export const hasHistory = (tree: Tree): boolean => historyOf(tree).ofFeature.size > 0;

/** Code is often committed beside the commit that ticks its tasks. So many commits to either side count, each so much of the nearer one. */
const HISTORY = { commits: 2000, neighbours: 4 };
const FADING_WEIGHT = 0.5;

const histories = new WeakMap<SpecSettings, { commits: Commit[]; ofFeature: Map<string, Map<number, number>> }>();

/** Sets git to read the history now. The function that it gives waits for that. */
export const historyAhead = (settings: SpecSettings) => commitsAhead(settings, HISTORY.commits);

/** For the last commits, how surely each belongs to each feature. */
function historyOf(tree: Tree) {
  return remember(histories, tree.settings, () => {
    const commits = latestCommits(tree.settings, HISTORY.commits);
    const ofFeature = new Map<string, Map<number, number>>();
    const featureAt = memoized(100_000, (file) =>
      toList(tree.at(file)).map((spec) => featureOf(tree, spec).folder || file),
    );
    commits.forEach(({ files }, age) => {
      const features = new Set(files.flatMap(featureAt));
      for (const feature of features) {
        const own = remember(ofFeature, feature, () => new Map<number, number>());
        for (let step = -HISTORY.neighbours; step <= HISTORY.neighbours; step++)
          own.set(age + step, Math.max(own.get(age + step) ?? 0, FADING_WEIGHT ** Math.abs(step) / features.size));
      }
    });
    return { commits, ofFeature };
  });
}

/** From this value of `changedWith`, history ties a file to a feature. */
export const TIED_SCORE = 0.2;

/** For each file that was changed with a feature, how surely that was for the feature, from 0 to 1. */
export function changedWith(tree: Tree, { features }: Home): ReadonlyMap<string, number> {
  const { commits, ofFeature } = historyOf(tree);
  const values = new Map<string, number>();
  for (const [age, sureness] of features.flatMap((feature) => [...(ofFeature.get(feature) ?? [])])) {
    const commit = commits[age];
    if (!commit) continue;
    const value = sureness * weightOfCommit(commit);
    for (const file of commit.files) values.set(file, 1 - (1 - (values.get(file) ?? 0)) * (1 - value / 2));
  }
  return values;
}

/** The homes by when they were begun, the newest first. With no history, a later name is a later feature. */
export function newestFirst(tree: Tree, homes: readonly Home[]): Home[] {
  // One alone needs no history.
  if (homes.length < 2) return [...homes];
  const dated = homes.map((home) => ({
    home,
    age: Math.max(-1, ...(historyOf(tree).ofFeature.get(home.path)?.keys() ?? [])),
    isPast: Number(home.specs.every((spec) => isArchived(spec, tree.settings.conventions))),
  }));
  return dated
    .sort((a, b) => a.isPast - b.isPast || a.age - b.age || byText(b.home.path, a.home.path))
    .map(({ home }) => home);
}

export const recentCommits = (tree: Tree): readonly Commit[] => historyOf(tree).commits;

/** For each name that a file has had in the last commits, the one that it has now. */
export const renamesIn = (tree: Tree): ReadonlyMap<string, string> =>
  new Map(
    historyOf(tree)
      .commits.toReversed()
      .flatMap(({ moved, movedFrom }) => movedFrom.map((old, at) => [old, moved[at] as string] as const)),
  );
