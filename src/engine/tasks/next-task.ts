// Which task `--next` takes, and which it skips.

import { holds } from "../../core/base/blocks.js";
import { groupBy } from "../../core/base/data.js";
import { IoriPromptError, lines } from "../../core/base/error.js";
import { idKey } from "../../core/base/names.js";
import { listOf } from "../../core/base/near-match.js";
import { clipped } from "../../core/base/text.js";
import { documentOf } from "../documents/document.js";
import { firstLineOf, type Place } from "../documents/places.js";
import type { Spec } from "../documents/spec.js";
import { isDone, numberOf, ownTextOf, placesAround, subtasksOf, type Task, taskAt } from "../documents/tasks.js";
import type { Conventions } from "../toolkits/merge.js";
import { activeAmong } from "../tree/features.js";
import { specsWithin } from "../tree/seeds.js";
import type { Snapshot } from "../tree/snapshot.js";
import { whyNoTasks } from "./nothing-found.js";
import { type TaskList, taskLists } from "./task-lists.js";

interface Open {
  readonly spec: Spec;
  readonly place: Place;
}

const keyOf = (label: string) => idKey(label.replace(/^(?:(?:sub)?tasks?|タスク)[ -]?#?|^#/i, ""));
const shortNameOf = ({ place }: Open) => place.label || place.number || `"${clipped(place.typed, 40)}"`;

const isOptional = ({ spec, place }: Open) =>
  /^\W*\[ \]\\?\*(?!\*)/.test(documentOf(spec).lines[place.start] as string);

const priorityOf = ({ spec, place }: Open) => place.priority ?? spec.style?.whole?.priority;
const byPriority = (a: Open, b: Open) => (priorityOf(a) ?? 0) - (priorityOf(b) ?? 0);

/** The word with which a place's first line puts it off. */
function markOf(spec: Spec, place: Place, { heldMarks }: Conventions): string | undefined {
  const held = spec.style?.whole?.held ?? place.held;
  if (held || place.kind === "given") return held;
  const line = (documentOf(spec).lines[place.start] as string).normalize("NFKC");
  const isStruck = /^[^a-z\u3041-\u9fff]*(?:T\d+[^a-z]*)?~~[^~]+~~\s*(?:$|[-–—(:[*])/i.test(line.replace(/\[.?\]/, ""));
  return isStruck ? "struck through" : heldMarks.first.exec(line.replace(/`[^`]*`/g, "x"))?.[1]?.toLowerCase();
}

/** The keys of the tasks that a text waits for. Of a range, its end is enough. */
const awaitedIn = (text: string, { dependencies }: Conventions) =>
  dependencies.flatMap((pattern) =>
    Array.from(text.matchAll(pattern)).flatMap(([, list = ""]) => list.match(/(?:[a-z]{1,8}-?)?\d+(?:\.\d+)*/gi) ?? []),
  );

/** Why an open task cannot be started, to end "which …". `open` are its feature's open tasks, by their labels. */
function holdOn({ spec, place }: Open, open: ReadonlyMap<string, readonly Open[]>, conventions: Conventions) {
  const isGiven = place.kind === "given";
  const own = isGiven ? "" : ownTextOf(spec, place, conventions).normalize("NFKC");
  const outer = placesAround(spec, place).filter(({ start }) => start !== documentOf(spec).title?.start);
  const mark = [place, ...outer].map((each) => markOf(spec, each, conventions)).find(Boolean);
  const word = mark ?? conventions.heldMarks.own.exec(own)?.[1]?.toLowerCase();
  if (word) return `is marked as ${word}`;
  const isKin = (other: Open) =>
    other.place === place ||
    (other.spec === spec &&
      !isGiven &&
      (holds(other.place, place) ||
        holds(place, other.place) ||
        numberOf(place).startsWith(`${numberOf(other.place)}.`)));
  const parts = spec.style?.isCard
    ? [...open.values()].flat().filter((other) => keyOf(other.spec.style?.parent ?? "") === keyOf(place.label))
    : [];
  const ordered = spec.style?.waits?.()[place.label || place.number] ?? [];
  const awaited = [...(place.after ?? []), ...ordered, ...awaitedIn(own, conventions)]
    .flatMap((label) => open.get(keyOf(label)) ?? [])
    .concat(parts)
    .filter((other) => !isKin(other) && !isOptional(other));
  return awaited.length > 0 ? `waits for ${[...new Set(awaited.map(shortNameOf))].join(", ")}` : undefined;
}

/** A feature's first task that can be started. A numbered subtask stands for its task, and a mere step does not. */
function firstOf(lists: readonly TaskList[], conventions: Conventions): { task?: Task; passed: string[] } {
  const all = lists
    .flatMap(({ spec, tasks }) => tasks.flatMap((place) => (isDone(spec, place, conventions) ? [] : { spec, place })))
    .sort(byPriority);
  // What is optional waits for all that is required. A task that has only optional subtasks left waits with them.
  const isRequired = (each: Open) => {
    const subtasks = subtasksOf(each.spec, each.place);
    return (
      !isOptional(each) &&
      !(subtasks.length > 0 && subtasks.every((place) => place.box === "done" || isOptional({ ...each, place })))
    );
  };
  const required = firstAmong(all.filter(isRequired), conventions);
  return required.task || !all.some(isOptional) ? required : firstAmong(all, conventions);
}

function firstAmong(open: readonly Open[], conventions: Conventions): { task?: Task; passed: string[] } {
  const byLabel = groupBy(open, ({ place }) =>
    place.label || place.number ? [keyOf(place.label || place.number)] : [],
  );
  const passed: string[] = [];
  for (let at = 0; at < open.length; ) {
    const each = open[at++] as Open;
    const task = taskAt(each.spec, each.place, conventions);
    const isInside = (other?: Open) =>
      other?.spec === task.spec &&
      (task.place.kind !== "given" ||
        other.place.start > task.place.start ||
        other.place.label.startsWith(`${task.place.label}.`)) &&
      task.blocks.some((block) => holds(block, other.place));
    let end = at;
    while (isInside(open[end])) end++;
    const hold = holdOn(each, byLabel, conventions);
    if (hold) {
      passed.push(`${shortNameOf(each)} at ${task.spec.file}:${task.place.start + 1}, which ${hold}`);
      at = end;
      continue;
    }
    const subtask = open.slice(at, end).findIndex(({ place }) => place.label !== "");
    if (subtask < 0) return { task, passed };
    at += subtask;
  }
  return { passed };
}

const firstFew = (rows: readonly string[], most: number) => [
  ...rows.slice(0, most),
  rows.length > most && `and ${rows.length - most} more`,
];

/** The task to do next. Where several features have one, and nothing says which is active, the user must choose. */
export function nextTask(snapshot: Snapshot, seeds: readonly string[]): Task {
  const { conventions, warn } = snapshot.settings;
  const lists = taskLists(snapshot, seeds);
  const unfinished = [...groupBy(lists, ({ feature }) => [feature])]
    .map(([feature, own]) => ({ feature, ...firstOf(own, conventions) }))
    .filter(({ task, passed }) => task || passed.length > 0);
  const active =
    seeds.length === 0 &&
    unfinished.length > 1 &&
    activeAmong(
      unfinished.map(({ feature }) => feature),
      snapshot.settings,
    );
  const meant = unfinished.filter(({ feature }) => !active || feature === active);
  const ready = meant.filter(({ task }) => task);
  // A toolkit that orders its tasks has chosen among its features too.
  const isOrdered = ready.every(({ task }) => priorityOf(task as Task) !== undefined);
  const [first] = isOrdered ? ready.toSorted((a, b) => byPriority(a.task as Task, b.task as Task)) : ready;
  if (first?.task && (ready.length === 1 || seeds.length > 0 || isOrdered)) {
    const passed = meant.flatMap((each) => (each === first || !each.task ? each.passed : []));
    if (passed.length > 0) warn(lines("--next skipped these open tasks:", ...firstFew(passed, 5)));
    return first.task;
  }
  if (first) {
    const choices = ready.map(
      ({ feature, task }) => `${feature}  (next: ${clipped(task ? firstLineOf(task.spec, task.place) : "", 60)})`,
    );
    const headline = `${ready.length} features have open tasks. Give one as the seed:`;
    throw new IoriPromptError("SEED_AMBIGUOUS", lines(headline, ...firstFew(choices, 30)));
  }
  const where = active || (seeds.length > 0 ? listOf(seeds) : "this project");
  const held = meant.flatMap(({ passed }) => passed);
  const none =
    lists.length > 0
      ? `all tasks of ${where} are done`
      : lines(
          `${where} has no tasks`,
          ...whyNoTasks(
            snapshot,
            seeds.length > 0
              ? [
                  ...specsWithin(
                    snapshot,
                    seeds.map((seed) => seed.replace(/#.*/, "")),
                  ),
                ]
              : snapshot.specs,
          ),
        );
  const headline = `no open task of ${where} can be started. To take one even so, give it as FILE#TASK:`;
  throw new IoriPromptError("NOTHING_FOUND", held.length > 0 ? lines(headline, ...firstFew(held, 10)) : none);
}
