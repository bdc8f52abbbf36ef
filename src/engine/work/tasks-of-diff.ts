// Which tasks a diff does: those that it ticks, or else the open ones that it most likely does.

import { highest, sumOf } from "../../core/base/data.js";
import { folderOf, isMarkdown, nameOf, withoutEnding } from "../../core/base/names.js";
import type { WorkTask } from "../../core/contracts/context.js";
import type { Diff, FileChange } from "../../core/diff/diff.js";
import { GUESS } from "../../core/select/weights.js";
import { withoutReferences } from "../documents/references.js";
import type { Spec } from "../documents/spec.js";
import { isDone, type Task, taskAt } from "../documents/tasks.js";
import { newFiles } from "../io/git/files.js";
import { branchOf, latestCommits } from "../io/git/history.js";
import { pathsIn, reasonToOmit } from "../ranking/brief.js";
import { innermost, listsAmong, type TaskList } from "../tasks/task-lists.js";
import { taskKeyOf, ticksIn } from "../tasks/ticks.js";
import { homeOf } from "../tree/features.js";
import { isArchived } from "../tree/text-kinds.js";
import type { Tree } from "../tree/tree.js";
import { rank, rarity } from "../words/bm25.js";
import { queryOf } from "../words/query.js";
import { termsOf } from "../words/terms.js";
import { changesByFile } from "./read-diff.js";

export interface DiffTask {
  readonly task: Task;
  readonly by: WorkTask["by"];
}

function tickedTasks(tree: Tree, changes: ReadonlyMap<string, FileChange>): Task[] {
  const { conventions } = tree.settings;
  // A change that is finished may be archived by the same diff.
  const lists = listsAmong(
    tree,
    [...changes.keys()].flatMap((file) => tree.at(file) ?? []),
  );
  return lists.flatMap(({ spec, tasks }) => {
    const ticks = ticksIn(changes.get(spec.file)?.text ?? "", conventions);
    const alike = (key: string) => tasks.filter((place) => taskKeyOf(place) === key);
    const places = [...ticks].flatMap(([key, line]) =>
      highest(alike(key), ({ start }) => -Math.abs(start + 1 - line)).slice(0, 1),
    );
    return innermost(places.map((place) => taskAt(spec, place, conventions)));
  });
}

/** Gives how surely a list is being worked on, from 0 to 1: by the branch's name, by the diff itself, or by the last commits. */
function activityIn(tree: Tree, changed: readonly string[]): (spec: Spec) => number {
  const { root } = tree.settings;
  const commits = latestCommits(root, GUESS.commits);
  const [branch, uncommitted] = commits.length > 0 ? [nameOf(branchOf(root)), newFiles(root)] : ["", []];
  const steps = [[...changed, ...uncommitted], ...commits.map(({ files }) => files)].map(
    (files) => new Set(files.flatMap((file) => [file, folderOf(file)])),
  );
  return (spec) => {
    const home = homeOf(tree, spec) || spec.file;
    if (branch !== "" && withoutEnding(nameOf(home)) === branch) return 1;
    const age = steps.findIndex((files) => files.has(home));
    return age < 0 ? 0 : GUESS.fading ** age;
  };
}

/** The open tasks of some lists, each with how well the diff fits it. */
function weighed(tree: Tree, lists: readonly TaskList[], changes: readonly FileChange[]) {
  const { conventions } = tree.settings;
  const open = lists.flatMap(({ spec, tasks }) =>
    innermost(
      tasks.filter((place) => !isDone(spec, place, conventions)).map((place) => taskAt(spec, place, conventions)),
    ).map((task, order) => ({ task, order, terms: termsOf(withoutReferences(task.text, conventions)) })),
  );
  const query = queryOf(
    changes.map(({ file, changed }) => ({ text: `${withoutEnding(file)}\n${changed}`, weight: 1 })),
  );
  const files = open.map(({ terms }) => ({
    name: [],
    passages: [{ body: terms, headings: [], continues: false, section: "" }],
    weights: [1],
    cited: new Set<number>(),
  }));
  const matches = rank(files, { ...query, isWhole: true });
  const having = new Map<string, number>();
  for (const { terms } of open) for (const term of new Set(terms)) having.set(term, (having.get(term) ?? 0) + 1);
  const worthOf = (term: string) => rarity(having.get(term) as number, open.length);
  return open.map(({ task, order, terms }, place) => {
    const own = [...new Set(terms)];
    const paths = pathsIn(task.text).filter((path) => !isMarkdown(path));
    const touched = paths.filter((path) => changes.some(({ file }) => `/${file}`.endsWith(`/${path}`)));
    /** The share of its words that the diff has, and of the files that it names. */
    const cover = sumOf(own, (term) => (query.weights.has(term) ? worthOf(term) : 0)) / (sumOf(own, worthOf) || 1);
    const named = touched.length > 0 ? (1 + touched.length / paths.length) / 2 : 0;
    const { words, next, nextFading } = GUESS;
    const fit =
      words * (matches[place]?.[0]?.score ?? 0) +
      GUESS.cover * cover +
      GUESS.named * named +
      next * nextFading ** order;
    return { task, cover, named, fit };
  });
}

function guessedTasks(tree: Tree, all: ReadonlyMap<string, FileChange>): Task[] {
  const changes = [...all].flatMap(([file, change]) =>
    tree.at(file) || reasonToOmit(change, tree.settings.conventions) ? [] : change,
  );
  if (changes.length === 0) return [];
  const activityOf = activityIn(tree, [...all.keys()]);
  const names = changes.slice(0, GUESS.files).map(({ file }) => nameOf(file));
  const mayBeMeant = (spec: Spec) =>
    isMarkdown(spec.file) &&
    !isArchived(spec, tree.settings.conventions) &&
    (activityOf(spec) > 0 || (spec.bytes.includes("[ ]") && names.some((name) => spec.bytes.includes(name))));
  const tasks = weighed(tree, listsAmong(tree, tree.specs.filter(mayBeMeant)), changes);
  // A list that nobody has touched lately is likely to be forgotten, and needs much more proof.
  const likely = tasks.filter(({ task, cover, named }) =>
    activityOf(task.spec) > 0 ? named > 0 || cover >= GUESS.leastCover : named > 0 && cover >= GUESS.leastCoverOfIdle,
  );
  const [best] = highest(likely, ({ task, fit }) => fit + GUESS.active * activityOf(task.spec));
  return tasks
    .filter(({ task, fit }) => best && task.spec === best.task.spec && fit >= GUESS.besideBest * best.fit)
    .sort((a, b) => b.fit - a.fit)
    .slice(0, GUESS.tasks)
    .map(({ task }) => task);
}

export function tasksOfDiff(tree: Tree, diff: Diff): DiffTask[] {
  const changes = changesByFile(diff, tree.settings);
  const ticked = tickedTasks(tree, changes);
  return ticked.length > 0
    ? ticked.map((task) => ({ task, by: "ticked" }))
    : guessedTasks(tree, changes).map((task) => ({ task, by: "guessed" }));
}
