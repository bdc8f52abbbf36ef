// Which boxes and labels of a tree are its tasks. Many are not: criteria, checklists, and mentions of a task.

import { type Block, overlaps } from "../../core/base/blocks.js";
import { byText, groupBy, highest, memoized, remember } from "../../core/base/data.js";
import { idKey, stemOf } from "../../core/base/names.js";
import { isPart } from "../../core/select/reading-order.js";
import { documentOf } from "../documents/document.js";
import { type Place, placesOf } from "../documents/places.js";
import { ruleIdOf } from "../documents/rule-id.js";
import type { Spec } from "../documents/spec.js";
import { authorityOf, isTask, mayHaveTasks, placesAround, placesWithin, type Task } from "../documents/tasks.js";
import type { Conventions } from "../toolkits/merge.js";
import { featureOf } from "../tree/features.js";
import { roleFinder } from "../tree/roles.js";
import { isRuleFile } from "../tree/rules.js";
import { resolveSeed, specsWithin } from "../tree/seeds.js";
import type { Snapshot } from "../tree/snapshot.js";
import { isArchived } from "../tree/text-kinds.js";

/** Whether a place is among the criteria of a spec or of a task, or under a heading that only speaks of tasks. */
function standingOf(spec: Spec, place: Place, conventions: Conventions) {
  const around = placesAround(spec, place).filter(({ start }) => start !== documentOf(spec).title?.start);
  const names = around.filter(({ kind }) => kind !== "item").map(({ words }) => ruleIdOf(words));
  return {
    isCriterion: around.some(
      (outer) =>
        outer.kind !== "item" &&
        !isTask(outer, conventions) &&
        conventions.criteriaHeadings.test(ruleIdOf(outer.words)) &&
        !conventions.taskHeadings.test(ruleIdOf(outer.words)),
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

/** By its own name, or as one of a folder of them. A feature may be called so too. */
export const isChecklist = ({ file }: Spec): boolean => /checklist[^/]*$|(?:^|\/)checklists\/[^/]*$/i.test(file);

const PLAN = /(?:^|\/)plan\.md$/i;
const REPORT = /(?:summary|report|review|retro\w*|research|notes?|log|analysis|handoff|estimates?)[^/]*$/i;

/** A toolkit's plan has checks of its own, and says where it has tasks. */
const isOfToolkit = ({ file }: Spec, { kits }: Conventions) => kits.some(({ owns }) => owns(file));

const isBoxedItem = (spec: Spec, { kind, start }: Place) =>
  kind === "item" && /\[.\\?\]/.test(documentOf(spec).lines[start] as string);

/** Nothing is left of it but slots that nobody has filled in. */
const isUnfilled = (line: string) =>
  /\{\{|\[[A-Z]+_/.test(line) && !/\p{L}{2}/u.test(line.replace(/\{\{.*?\}\}|\[[A-Z_\d]+\]|\bTask\b/g, ""));

/** The tasks of a spec. In one that is no list of tasks, a box needs a number, or a heading that says what it is. */
function tasksIn(spec: Spec, conventions: Conventions, isTaskList: boolean): Place[] {
  if (spec.style?.given) return placesOf(spec).filter(({ kind }) => kind === "given");
  const isPlan = PLAN.test(spec.file);
  const isCandidate = (place: Place) =>
    (place.box || isTask(place, conventions)) && !isUnfilled(documentOf(spec).lines[place.start] as string);
  const places = mayHaveTasks(spec) ? placesOf(spec).filter(isCandidate) : [];
  const byLabel = groupBy(places, ({ label }) => (conventions.taskLabel.test(label) ? [idKey(label)] : []));
  const defining = new Set(
    [...byLabel.values()].flatMap((alike) => highest(alike, (each) => authorityOf(spec, each, conventions))),
  );
  const defines = (place: Place) => defining.has(place) || !byLabel.has(idKey(place.label));
  const found = places.flatMap((place) => {
    const { isCriterion, isStep, isAside, isUnderTasks } = standingOf(spec, place, conventions);
    const isNamed = conventions.taskLabel.test(place.label) || /^\d/.test(place.label);
    // A sample of Markdown has "Task 1", and nothing to do.
    const isBare = !isTaskList && place.kind === "item" && /^\W*\d*$/.test(place.words.slice(place.label.length));
    if (isBare || isCriterion || (isStep && !isNamed) || !defines(place)) return [];
    if (place.column === "loose" && !isNamed && (place.label === "" || !(isTaskList || isUnderTasks))) return [];
    if (place.column && (isAside || !(isTaskList || isUnderTasks || isPlan))) return [];
    const isMeant =
      isTaskList ||
      isUnderTasks ||
      (isPlan && place.box !== undefined && place.column !== "loose" && !isOfToolkit(spec, conventions)) ||
      (place.box !== undefined && conventions.taskOpening.test(place.words)) ||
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

/** How surely the author meant something as a task. In a feature, only the surest kind counts: the rest repeat or report on it. */
function surenessOf(spec: Spec, place: Place, isTaskList: boolean, conventions: Conventions): number {
  const most = mostSureness(spec, isTaskList, conventions);
  if (spec.style?.isCard) return most;
  const isBoxed = (each: Place) => each.box !== undefined && !each.column;
  if (!isBoxed(place) && !placesWithin(spec, place).some(isBoxed)) return Number(place.box !== undefined || isTaskList);
  return most;
}

/** That of a card, of a box in a list of tasks, and of a box in another part of a feature. */
const mostSureness = (spec: Spec, isTaskList: boolean, conventions: Conventions) =>
  spec.style?.isCard ? 4 : isTaskList || !isPart(conventions, spec.file) ? 3 : 2;

function listFinder(snapshot: Snapshot) {
  const { conventions } = snapshot.settings;
  const roleOf = roleFinder(snapshot);
  const found = new Map<Spec, { place: Place; sureness: number }[]>();
  const isList = (spec: Spec) =>
    roleOf(spec) === "task" || conventions.taskHeadings.test(stemOf(spec.file).toLowerCase());
  const candidatesIn = (spec: Spec) =>
    remember(found, spec, () => {
      const isTaskList = isList(spec);
      const isAside = (!isTaskList && isChecklist(spec)) || conventions.is.report(spec.file);
      const all = (isAside ? [] : tasksIn(spec, conventions, isTaskList)).map((place) => ({
        place,
        sureness: surenessOf(spec, place, isTaskList, conventions),
      }));
      // Of the headings of one list, only some may have steps with boxes.
      const ofHeadings = Math.max(
        0,
        ...all.flatMap(({ place, sureness }) => (place.kind === "heading" ? sureness : [])),
      );
      return all
        .map((each) => (each.place.kind === "heading" ? { ...each, sureness: ofHeadings } : each))
        .filter(({ sureness }) => sureness > 0 || !REPORT.test(spec.file));
    });
  const mostOf = (spec: Spec) => mostSureness(spec, isList(spec), conventions);
  // A design is not parsed for its tasks where none of them could count.
  const surest = memoized(Number.POSITIVE_INFINITY, (folder) =>
    snapshot
      .below(folder)
      .filter((spec) => featureOf(snapshot, spec).folder === folder && !isTemplateOrRule(spec, conventions))
      .sort((a, b) => mostOf(b) - mostOf(a) || Number(isList(b)) - Number(isList(a)))
      .reduce(
        (most, spec) =>
          most >= mostOf(spec) ? most : candidatesIn(spec).reduce((own, { sureness }) => Math.max(own, sureness), most),
        0,
      ),
  );
  return (spec: Spec, isAsked: boolean, within?: readonly Block[]): TaskList[] => {
    const { path, folder } = featureOf(snapshot, spec);
    const isIdle = isAsked || (folder !== "" && mostOf(spec) < surest(folder));
    const own = isIdle ? [] : highest(candidatesIn(spec), ({ sureness }) => sureness);
    const isOutdone = own[0] && folder !== "" && own[0].sureness < surest(folder);
    const all = isAsked ? tasksIn(spec, conventions, true) : isOutdone ? [] : own.map(({ place }) => place);
    const tasks = all.filter(({ start }) => within?.some((block) => block.start <= start && start < block.end) ?? true);
    return tasks.length > 0 ? [{ feature: path, spec, tasks }] : [];
  };
}

const isTemplateOrRule = ({ file }: Spec, conventions: Conventions) =>
  conventions.is.boilerplate(file) || isRuleFile(file, conventions);

/** Files are in the order of their names, in which task 10 comes before task 2. */
function withCardsInOrder(lists: readonly TaskList[]): TaskList[] {
  const isCard = ({ spec }: TaskList) => spec.style?.isCard;
  const keyOf = ({ feature, tasks }: TaskList) =>
    `${feature} ${tasks[0]?.label}`.replace(/\d+/g, (digits) => digits.padStart(9, "0"));
  return [...lists.filter((list) => !isCard(list)), ...lists.filter(isCard).sort((a, b) => byText(keyOf(a), keyOf(b)))];
}

/** The tasks of these specs, archived or not. A template or a rule file has none. */
export function listsAmong(snapshot: Snapshot, specs: readonly Spec[]): TaskList[] {
  const listOfTasks = listFinder(snapshot);
  return specs.flatMap((spec) =>
    isTemplateOrRule(spec, snapshot.settings.conventions) ? [] : listOfTasks(spec, false),
  );
}

/** The tasks of what the seeds name or, with none, of all that is live. */
export function taskLists(snapshot: Snapshot, seeds: readonly string[]): TaskList[] {
  const { conventions } = snapshot.settings;
  const listOfTasks = listFinder(snapshot);
  const liveOf = (specs: readonly Spec[]) => {
    const live = specs.filter((spec) => !isArchived(spec, conventions) && !isTemplateOrRule(spec, conventions));
    return withCardsInOrder(
      (live.length > 0 || seeds.length === 0 ? live : specs).flatMap((spec) => listOfTasks(spec, false)),
    );
  };
  if (seeds.length === 0) return liveOf([...snapshot.specs, ...snapshot.outerSpecs()]);
  return seeds.flatMap((seed) => {
    const { specs, task } = resolveSeed(snapshot, seed);
    if (task) return listOfTasks(task.spec, true, task.blocks);
    const within = [...specsWithin(snapshot, [seed])];
    // A file that is named has the tasks that it has in the overview. Only where those are none does any box count.
    const lists = liveOf(within);
    return lists.length === 0 && within.length === 1 ? listOfTasks(specs[0] as Spec, true) : lists;
  });
}

/** Those of some tasks that have none of the others as a subtask. */
export const innermost = (tasks: readonly Task[]): Task[] =>
  tasks.filter(({ spec, blocks }, at) => {
    const next = tasks[at + 1];
    return next?.spec !== spec || !blocks.some((block) => overlaps(block, next.place));
  });
