// Which boxes and labels of a tree are its tasks. Many are not: criteria, checklists, and mentions of a task.

import { groupBy, highest, toList } from "../base/data.js";
import { IoriPromptError, lines } from "../base/error.js";
import { pathMatcher } from "../base/glob.js";
import { folderOf, idKey, stemOf } from "../base/names.js";
import { listOf } from "../base/near-match.js";
import { clipped } from "../base/text.js";
import { isPart } from "../select/reading-order.js";
import type { Block } from "../specs/document.js";
import { documentOf, overlaps } from "../specs/document.js";
import type { Place } from "../specs/places.js";
import { placesOf } from "../specs/places.js";
import { ruleIdOf } from "../specs/rule-id.js";
import type { Spec } from "../specs/spec.js";
import type { Task } from "../specs/tasks.js";
import { authorityOf, isDone, isTask, mayHaveTasks, placesAround, taskAt } from "../specs/tasks.js";
import type { Conventions } from "./conventions.js";
import { roleFinder } from "./roles.js";
import { resolveSeed, specsWithin } from "./seeds.js";
import { isArchived } from "./text-kinds.js";
import type { Tree } from "./tree.js";

/** Whether a place is among the criteria of a spec or of a task, or under a heading that only speaks of tasks. */
function standingOf(spec: Spec, place: Place, conventions: Conventions) {
  const around = placesAround(spec, place).filter(({ start }) => start !== documentOf(spec).title?.start);
  const names = around.filter(({ kind }) => kind !== "item").map(({ words }) => ruleIdOf(words));
  return {
    isCriterion: around.some(
      (outer) =>
        outer.kind !== "item" &&
        !isTask(outer, conventions) &&
        conventions.criteriaHeadings.test(ruleIdOf(outer.words)),
    ),
    isStep: around.some((outer) => outer.kind !== "item" && isTask(outer, conventions)),
    isAside: names.some(
      (name) =>
        conventions.aboutTasks.test(name) ||
        conventions.minorHeadings.test(name) ||
        conventions.boilerplateSections.includes(name),
    ),
    isUnderTasks: names.some((name) => conventions.taskHeadings.test(name)),
  };
}

const isBoxedItem = (spec: Spec, { kind, start }: Place) =>
  kind === "item" && /\[.\\?\]/.test(documentOf(spec).lines[start] as string);

/** The tasks of a spec. In one that is no list of tasks, a box needs a number, or a heading that says what it is. */
export function tasksIn(spec: Spec, conventions: Conventions, isTaskList: boolean): Place[] {
  const places = mayHaveTasks(spec) ? placesOf(spec).filter((place) => isTask(place, conventions)) : [];
  const byLabel = groupBy(places, ({ label }) => (conventions.taskLabel.test(label) ? [idKey(label)] : []));
  const defining = new Set(
    [...byLabel.values()].flatMap((alike) => highest(alike, (each) => authorityOf(spec, each, conventions))),
  );
  const defines = (place: Place) => defining.has(place) || !byLabel.has(idKey(place.label));
  const found = places.flatMap((place) => {
    const { isCriterion, isStep, isAside, isUnderTasks } = standingOf(spec, place, conventions);
    const isNamed = conventions.taskLabel.test(place.label) || /^\d/.test(place.label);
    if (isCriterion || (isStep && !isNamed) || !defines(place)) return [];
    const isMeant =
      isTaskList ||
      isUnderTasks ||
      (conventions.taskLabel.test(place.label)
        ? place.box !== undefined || place.kind === "heading"
        : isNamed && isBoxedItem(spec, place));
    return isMeant && (place.box !== undefined || !isAside)
      ? { place, isAside: isAside && !(isNamed && place.box) }
      : [];
  });
  // A list of tasks may be all under one heading, such as "Checklist".
  const main = found.filter(({ isAside }) => !isAside);
  return (main.length > 0 || !isTaskList ? main : found).map(({ place }) => place);
}

/** A spec's tasks, and the feature whose they are. */
export interface TaskList {
  readonly feature: string;
  readonly spec: Spec;
  readonly tasks: readonly Place[];
}

function listFinder({ settings }: Tree) {
  const { conventions } = settings;
  const roleOf = roleFinder(settings);
  return (spec: Spec, isAsked: boolean, within?: readonly Block[]): TaskList[] => {
    const isTaskList =
      isAsked || roleOf(spec) === "task" || conventions.taskHeadings.test(stemOf(spec.file).toLowerCase());
    const tasks = tasksIn(spec, conventions, isTaskList).filter(
      ({ start }) => within?.some((block) => block.start <= start && start < block.end) ?? true,
    );
    const feature = (isPart(conventions, spec.file) && folderOf(spec.file)) || spec.file;
    return tasks.length > 0 ? [{ feature, spec, tasks }] : [];
  };
}

/** The tasks of these specs, archived or not. A template has none. */
export function listsAmong(tree: Tree, specs: readonly Spec[]): TaskList[] {
  const listOfTasks = listFinder(tree);
  return specs.flatMap((spec) =>
    pathMatcher(tree.settings.conventions.boilerplate)(spec.file) ? [] : listOfTasks(spec, false),
  );
}

/** The tasks of what the seeds name or, with none, of all that is live. */
export function taskLists(tree: Tree, seeds: readonly string[]): TaskList[] {
  const { conventions } = tree.settings;
  const listOfTasks = listFinder(tree);
  const liveOf = (specs: readonly Spec[]) => {
    const live = specs.filter(
      (spec) => !isArchived(spec, conventions) && !pathMatcher(conventions.boilerplate)(spec.file),
    );
    return (live.length > 0 || seeds.length === 0 ? live : specs).flatMap((spec) => listOfTasks(spec, false));
  };
  if (seeds.length === 0) return liveOf([...tree.specs, ...tree.outerSpecs()]);
  return seeds.flatMap((seed) => {
    const { specs, task } = resolveSeed(tree, seed);
    if (task) return listOfTasks(task.spec, true, task.blocks);
    const within = [...specsWithin(tree, [seed])];
    return within.length === 1 ? listOfTasks(specs[0] as Spec, true) : liveOf(within);
  });
}

/** Those of some tasks that have none of the others as a subtask. */
export const innermost = (tasks: readonly Task[]): Task[] =>
  tasks.filter(({ spec, blocks }, at) => {
    const next = tasks[at + 1];
    return next?.spec !== spec || !blocks.some((block) => overlaps(block, next.place));
  });

/** The first open task, and within it the first open subtask, as deep as they go. */
function firstOpen({ spec, tasks }: TaskList, conventions: Conventions): Task | undefined {
  let found: Task | undefined;
  for (const place of tasks.filter((each) => !isDone(spec, each, conventions))) {
    if (found && !found.blocks.some(({ start, end }) => start <= place.start && place.start < end)) break;
    found = taskAt(spec, place, conventions);
  }
  return found;
}

/** The task to do next. Where several features have open ones, the user must choose. */
export function nextTask(tree: Tree, seeds: readonly string[]): Task {
  const { conventions } = tree.settings;
  const lists = taskLists(tree, seeds);
  const open = lists.flatMap((list) =>
    toList(firstOpen(list, conventions)).map((task) => ({ feature: list.feature, task })),
  );
  const features = [...groupBy(open, ({ feature }) => [feature])];
  const [first] = open;
  if (first && (features.length === 1 || seeds.length > 0)) return first.task;
  if (!first) {
    const where = seeds.length > 0 ? listOf(seeds) : "this project";
    throw new IoriPromptError(
      "NOTHING_FOUND",
      lists.length > 0 ? `all tasks of ${where} are done` : `${where} has no tasks`,
    );
  }
  const choices = features
    .slice(0, 30)
    .map(([feature, [next]]) => `${feature}  (next: ${clipped(next?.task.place.words ?? "", 60)})`);
  const more = features.length > 30 && `and ${features.length - 30} more`;
  throw new IoriPromptError(
    "SEED_AMBIGUOUS",
    lines(`${features.length} features have open tasks. Give one as the seed:`, ...choices, more),
  );
}
