// Which tasks a diff does: those that it ticks, or else the open ones that it most likely does.

import { groupBy, highest, sumOf, toList } from "../../core/base/data.js";
import { folderOf, isMarkdown, nameOf, withoutEnding } from "../../core/base/names.js";
import type { WorkTask } from "../../core/contracts/context.js";
import type { Diff, FileChange } from "../../core/diff/diff.js";
import { withoutReferences } from "../documents/references.js";
import type { Spec } from "../documents/spec.js";
import { type Task, taskAt } from "../documents/tasks.js";
import { newFiles } from "../io/git/files.js";
import { fileFinder, hasName } from "../tasks/named-files.js";
import { innermost, listsAmong, type TaskList } from "../tasks/task-lists.js";
import { finishedAmong, taskKeyOf, ticksIn } from "../tasks/ticks.js";
import { activeAmong, featureOf } from "../tree/features.js";
import type { Snapshot } from "../tree/snapshot.js";
import { isArchived } from "../tree/text-kinds.js";
import { matchTexts, rarity } from "../words/bm25.js";
import { queryOf } from "../words/query.js";
import { termsOf } from "../words/terms.js";
import { historyOf } from "./history.js";
import { combine } from "./signals.js";

const WEIGHTS = {
  /** The share of a task's words that the diff must have, in a list that is being worked on and in any other. */
  leastCover: 0.1,
  leastCoverOfIdle: 0.7,
  /** Further tasks of the best one's list need this share of its fit. */
  besideBest: 0.65,
};
/** The last commits that say which list is being worked on, the tasks that are guessed, and the changed files that are looked for in all lists. */
const BOUNDS = { commits: 7, tasks: 5, files: 30 };

export interface DiffTask {
  readonly task: Task;
  readonly by: WorkTask["by"];
}

export function tickedTasks(snapshot: Snapshot, { files }: Diff): Task[] {
  const { conventions } = snapshot.settings;
  const changes = groupBy(files, ({ file }) => toList(snapshot.at(file)));
  // A change that is finished may be archived by the same diff.
  const byFile = new Map(files.map((change) => [change.file, change]));
  const reported = files.flatMap(({ file, isNew }) =>
    isNew ? snapshot.inFolder(folderOf(file)).filter(({ style }) => style?.given?.[0]?.finished_by) : [],
  );
  return listsAmong(snapshot, [...new Set([...changes.keys(), ...reported])]).flatMap(({ spec, tasks }) => {
    if (spec.style?.given) return finishedAmong(spec, tasks, byFile).map((place) => taskAt(spec, place, conventions));
    const ticks = new Map(changes.get(spec)?.flatMap((change) => [...ticksIn(change, conventions, spec.style)]));
    const byKey = groupBy(tasks, (place) => [taskKeyOf(place)]);
    const places = [...ticks].flatMap(([key, line]) =>
      highest(byKey.get(key) ?? [], ({ start }) => -Math.abs(start + 1 - line)).slice(0, 1),
    );
    return innermost(places.map((place) => taskAt(spec, place, conventions)));
  });
}

/** Gives how surely a list is being worked on, from 0 to 1: by the branch's name, by the diff itself, or by the last commits. */
function activityIn(snapshot: Snapshot, changed: readonly string[]): (spec: Spec) => number {
  const { root } = snapshot.settings;
  const commits = historyOf(snapshot).commits.slice(0, BOUNDS.commits);
  const uncommitted = commits.length > 0 ? newFiles(root) : [];
  const active = activeAmong(
    snapshot.specs.map((spec) => featureOf(snapshot, spec).path),
    snapshot.settings,
  );
  const steps = [[...changed, ...uncommitted], ...commits.map(({ files }) => files)].map(
    (files) => new Set(files.flatMap((file) => [file, folderOf(file)])),
  );
  return (spec) => {
    const { path, folder } = featureOf(snapshot, spec);
    if (path === active) return 1;
    const age = steps.findIndex((files) => files.has(folder || spec.file));
    return age < 0 ? 0 : 1 / (1 + age);
  };
}

/** The open tasks of some lists, or all of them, each with how well the diff fits it. */
function weighed(snapshot: Snapshot, lists: readonly TaskList[], changes: readonly FileChange[], withDone: boolean) {
  const { conventions } = snapshot.settings;
  const all = lists.flatMap(({ spec, tasks }) =>
    innermost(tasks.map((place) => taskAt(spec, place, conventions)).filter(({ isDone }) => withDone || !isDone)).map(
      (task) => ({
        task,
        terms: termsOf(withoutReferences(task.text, conventions)),
      }),
    ),
  );
  const query = queryOf(
    changes.map(({ file, changed }) => ({ text: `${withoutEnding(file)}\n${changed}`, weight: 1 })),
  );
  const matches = matchTexts(
    all.map(({ terms }) => terms),
    query,
  );
  const having = new Map<string, number>();
  for (const { terms } of all) for (const term of new Set(terms)) having.set(term, (having.get(term) ?? 0) + 1);
  const worthOf = (term: string) => rarity(having.get(term) as number, all.length);
  const changed = new Set(changes.map(({ file }) => file));
  const find = fileFinder(snapshot, [...changed]);
  return all.map(({ task, terms }, place) => {
    const own = [...new Set(terms)];
    const { found, missing, unsure } = find(task.text, task.spec.file);
    const paths = [...found, ...missing, ...unsure.flat()].filter((path) => !isMarkdown(path));
    const touched = paths.filter((path) => changed.has(path));
    /** The share of its words that the diff has, and of the files that it names. */
    const cover = sumOf(own, (term) => (query.weights.has(term) ? worthOf(term) : 0)) / (sumOf(own, worthOf) || 1);
    const named = touched.length > 0 ? (1 + touched.length / paths.length) / 2 : 0;
    return { task, cover, named, fit: combine({ words: matches[place]?.score, named }) };
  });
}

function guessedTasks(snapshot: Snapshot, { files }: Diff): Task[] {
  const changes = files.filter(({ file }) => !snapshot.at(file) && !file.startsWith("../"));
  if (changes.length === 0) return [];
  const activityOf = activityIn(
    snapshot,
    files.map(({ file }) => file),
  );
  const names = changes.slice(0, BOUNDS.files).map(({ file }) => nameOf(file));
  const mayBeMeant = (spec: Spec) =>
    isMarkdown(spec.file) &&
    !isArchived(spec, snapshot.settings.conventions) &&
    (activityOf(spec) > 0 || (spec.bytes.includes("[ ]") && names.some((name) => hasName(spec.bytes, name))));
  const lists = listsAmong(snapshot, snapshot.specs.filter(mayBeMeant));
  const tasks = weighed(snapshot, lists, changes, false);
  // A list that nobody has touched lately is likely to be forgotten, and needs much more proof.
  const likely = tasks.filter(({ task, cover, named }) =>
    activityOf(task.spec) > 0
      ? named > 0 || cover >= WEIGHTS.leastCover
      : named > 0 && cover >= WEIGHTS.leastCoverOfIdle,
  );
  const worthOf = ({ task, fit }: (typeof tasks)[number]) => fit + combine({ changedTogether: activityOf(task.spec) });
  const [best] = highest(likely, worthOf);
  // Words alone would take a change to finished work for whatever task is still open, so finished tasks compete for the list.
  const [leader = best] = best?.named === 0 ? highest(weighed(snapshot, lists, changes, true), worthOf) : [];
  if (leader?.task.spec !== best?.task.spec) return [];
  return tasks
    .filter(({ task, fit }) => best && task.spec === best.task.spec && fit >= WEIGHTS.besideBest * best.fit)
    .sort((a, b) => b.fit - a.fit)
    .slice(0, BOUNDS.tasks)
    .map(({ task }) => task);
}

export function tasksOfDiff(snapshot: Snapshot, diff: Diff): DiffTask[] {
  const ticked = tickedTasks(snapshot, diff);
  return ticked.length > 0
    ? ticked.map((task) => ({ task, by: "ticked" }))
    : guessedTasks(snapshot, diff).map((task) => ({ task, by: "guessed" }));
}
