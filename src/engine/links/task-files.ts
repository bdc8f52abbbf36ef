// The source files of each task: those that it names, and those that the commit which ticked it changed.

import { groupBy, lazily, remember } from "../../core/base/data.js";
import { type FileChange, splitDiff } from "../../core/diff/diff.js";
import type { Task } from "../documents/tasks.js";
import { type Commit, commitsAt, hintOfPartial, isShallow, type Patch, patchesOf } from "../io/git/history.js";
import { fileFinder } from "../tasks/named-files.js";
import { innermost } from "../tasks/task-lists.js";
import { finishedAmong, taskKeyOf, ticksIn } from "../tasks/ticks.js";
import { featureOf } from "../tree/features.js";
import type { Snapshot } from "../tree/snapshot.js";
import { historyOf, renamesIn } from "./history.js";

const TRACE = {
  /** A commit that ticks more tasks, or changes more source files, does not say which file was for which task. */
  ticks: 4,
  files: 15,
};

export interface TaskFile {
  readonly file: string;
  readonly by: "names" | "commit";
  readonly commit?: string;
}

export interface TaskFiles {
  readonly files: ReadonlyMap<Task, readonly TaskFile[]>;
  /** What looks like a path in each task, and leads to no file. */
  readonly missing: ReadonlyMap<Task, readonly string[]>;
  /** For each source file, the features and the lists that changed or named it, each with whether that is sure or only by a large commit. */
  readonly features: ReadonlyMap<string, ReadonlyMap<string, boolean>>;
  readonly notes: readonly string[];
}

/** The commits that changed some lists of tasks. */
export interface ListHistory {
  /** Undefined where there is no history. */
  readonly patches: readonly Patch[] | undefined;
  readonly commits: ReadonlyMap<string, Commit>;
}

/** What each commit did to the lists of some tasks, under any of their names, and what else those commits changed. */
export function historyOfLists(snapshot: Snapshot, tasks: readonly Task[]): ListHistory {
  const { root } = snapshot.settings;
  const lists = new Set(tasks.map(({ spec }) => spec.file));
  if (lists.size === 0) return { patches: [], commits: new Map() };
  const earlier = [...renamesIn(snapshot)].flatMap(([old, now]) => (lists.has(now) ? old : []));
  const patches = patchesOf(root, [...lists, ...earlier]);
  const commits = new Map(historyOf(snapshot).commits.map((commit) => [commit.hash, commit]));
  const older = patches?.flatMap(({ hash }) => (commits.has(hash) ? [] : hash)) ?? [];
  for (const commit of commitsAt(root, older)) commits.set(commit.hash, commit);
  return { patches, commits };
}

export function filesOfTasks(
  snapshot: Snapshot,
  tasks: readonly Task[],
  sources: ReadonlySet<string>,
  { patches, commits }: ListHistory,
): TaskFiles {
  const { root, conventions } = snapshot.settings;
  const find = fileFinder(snapshot, [...sources]);
  const features = new Map<string, Map<string, boolean>>();
  const relate = (file: string, { spec }: Task, isSure = true) => {
    const own = remember(features, file, () => new Map<string, boolean>());
    for (const owner of [featureOf(snapshot, spec).folder, spec.file])
      own.set(owner, isSure || own.get(owner) === true);
  };
  const missing = new Map<Task, readonly string[]>();
  const files = new Map(
    tasks.map((task) => {
      const named = find(task.text, task.spec.file);
      missing.set(task, named.missing);
      const own = named.found.filter((file) => sources.has(file));
      for (const file of own) relate(file, task);
      return [task, own.map((file): TaskFile => ({ file, by: "names" }))];
    }),
  );

  const lists = groupBy(tasks, ({ spec }) => [spec.file]);
  const renamed = lazily(() => renamesIn(snapshot));

  const byKey = groupBy(tasks, ({ spec, place }) => [`${spec.file} ${taskKeyOf(place)}`]);
  const tickedKeys = (change: FileChange) => {
    const [card] = lists.get(change.file) ?? [];
    if (!card?.spec.style?.isCard) return [...ticksIn(change, conventions, card?.spec.style).keys()];
    return finishedAmong(card.spec, [card.place], new Map([[change.file, change]])).map(taskKeyOf);
  };
  const seen = new Set<Task>();
  for (const { hash, diff } of patches ?? []) {
    const { files: all = [], moved = [] } = commits.get(hash) ?? {};
    const changed = all.map((file) => renamed().get(file) ?? file).filter((file) => sources.has(file));
    // A list that was moved seems to be new, with all its boxes ticked.
    const changes = (changed.length > 0 ? splitDiff(diff).files : [])
      .map((change) => ({ ...change, file: renamed().get(change.file) ?? change.file }))
      .filter(({ file, isNew }) => !(isNew && moved.map((each) => renamed().get(each) ?? each).includes(file)));
    for (const task of changes.flatMap(({ file }) => lists.get(file)?.[0] ?? []))
      for (const file of changed) relate(file, task, changed.length <= 2 * TRACE.files);
    if (changed.length > TRACE.files) continue;
    const keys = changes.flatMap((change) => tickedKeys(change).map((key) => `${change.file} ${key}`));
    const known = keys.flatMap((key) => (byKey.get(key)?.length === 1 ? (byKey.get(key) ?? []) : []));
    const ticked = innermost(known);
    if (keys.length - known.length + ticked.length > TRACE.ticks) continue;
    // A file that one of these tasks names was changed for that one.
    const named = new Set(
      ticked.flatMap((task) => files.get(task) ?? []).flatMap(({ file, by }) => (by === "names" ? file : [])),
    );
    for (const task of ticked.filter((each) => each.isDone && !seen.has(each))) {
      seen.add(task);
      const others = changed.filter((file) => !named.has(file));
      files.get(task)?.push(...others.map((file): TaskFile => ({ file, by: "commit", commit: hash.slice(0, 12) })));
    }
  }
  const notes = !patches
    ? [`links from commits are not available. ${hintOfPartial(root)?.slice(0, -1) ?? "There is no git history"}`]
    : lists.size > 0 && isShallow(root)
      ? [
          'this clone is shallow, so links by the commits that it lacks cannot be known. "git fetch --unshallow" gets them',
        ]
      : [];
  return { files, missing, features, notes };
}
