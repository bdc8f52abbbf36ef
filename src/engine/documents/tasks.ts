// The one place where tasks are read, whether they are list items, headings, bold lines or table rows.

import type { Block } from "../../core/base/blocks.js";
import { holds, overlaps } from "../../core/base/blocks.js";
import { countWhile, remember } from "../../core/base/data.js";
import { documentOf, textOfLines } from "./document.js";
import type { Place } from "./places.js";
import { placesMatching, placesOf } from "./places.js";
import { ruleIdOf } from "./rule-id.js";
import type { Spec } from "./spec.js";

/** The part of the conventions that tells a task from other text. */
export interface TaskForms {
  /** The labels that make a task of something with no box. */
  readonly taskLabel: RegExp;
  /** What marks such a task as done, anywhere in its first line. */
  readonly doneMark: RegExp;
  /** The `rule_id` of sections that speak of tasks, and define none. */
  readonly aboutTasks: RegExp;
}

/** A task, or any other place that was asked for, with all that belongs to it. */
export interface Task {
  readonly spec: Spec;
  readonly place: Place;
  /** Its own lines and its subtasks'. */
  readonly blocks: readonly Block[];
  readonly text: string;
  readonly isDone: boolean;
}

/** `2.1` of "2.1 Oil it", "T2.1: Oil it" and "Subtask 2.1". */
export function numberOf({ label, number }: Place): string {
  return /\d+(?:\.\d+)*/.exec(label)?.[0] ?? number;
}

export const isTask = (place: Place, forms: TaskForms): boolean =>
  (place.box !== undefined && place.column !== "loose") || forms.taskLabel.test(place.label);

const HINT =
  /\[\s?[^\s\]]?\s?\\?\]|[☐☑☒✅⬜□■]|\bT-?\d|(?:task|タスク) ?#?\d|\|\W{0,4}(?:status|state|状態|状況|ステータス|進捗)\W{0,4}\|/i;

/** A look that spares most specs a search for their places. */
export const mayHaveTasks = (spec: Spec): boolean =>
  spec.style !== undefined || HINT.test(spec.bytes.toString().normalize("NFKC"));

/** Whatever `isTask` passes has this, even where emphasis is mixed into its label. */
const MAY_BE_TASK = /[[☐☑☒✅⬜□■]|t[*_`~\]\\-]*\d|task|タスク/i;

/** The lines of all tasks. Few other places are looked at. */
export function taskBlocks(spec: Spec, forms: TaskForms): Block[] {
  return mayHaveTasks(spec) ? placesMatching(spec, MAY_BE_TASK).filter((place) => isTask(place, forms)) : [];
}

/** For the first line of each place, the places that it is in. */
function nestingOf(places: readonly Place[]): Map<number, readonly Place[]> {
  const around = new Map<number, readonly Place[]>();
  let open: Place[] = [];
  for (const place of places) {
    open = open.filter(({ end }) => place.start < end);
    remember(around, place.start, () => [...open]);
    open.push(place);
  }
  return around;
}

const nestings = new WeakMap<readonly Place[], ReturnType<typeof nestingOf>>();

/** The places that a place is nested in, the outermost first. */
export function placesAround(spec: Spec, place: Place): readonly Place[] {
  const places = placesOf(spec);
  return remember(nestings, places, () => nestingOf(places)).get(place.start) ?? [];
}

/** The places that start below a place's first line, and within it. */
export function placesWithin(spec: Spec, { start, end }: Place): readonly Place[] {
  const places = placesOf(spec);
  const before = (line: number) => countWhile(places, (place) => place.start < line);
  return places.slice(before(start + 1), before(end));
}

const parentNumbers = new WeakMap<readonly Place[], ReadonlySet<string>>();

/** The subtasks that belong to a task by their numbers alone, as 4.1 does to 4. */
function numberedSubtasks(spec: Spec, task: Place): Place[] {
  const [number, places] = [numberOf(task), placesOf(spec)];
  const parents = remember(
    parentNumbers,
    places,
    () => new Set(places.map((place) => numberOf(place).replace(/\.?\d+$/, ""))),
  );
  const found: Place[] = [];
  for (const place of number && parents.has(number) ? places : []) {
    if (place.start < (found.at(-1) ?? task).end || (place.kind !== task.kind && place.box === undefined)) continue;
    if (numberOf(place).startsWith(`${number}.`)) found.push(place);
    else if (place.label !== "" && numberOf(place) === number) break;
  }
  return found;
}

/** What a task is a subtask of, by number or by nesting, the nearest first. The title is none. */
export function parentsOf({ spec, place }: Task): Place[] {
  const title = documentOf(spec).title;
  const earlier = placesOf(spec).filter(
    (other) =>
      other.start < place.start && (other.box !== undefined || other.kind === "heading" || other.kind === place.kind),
  );
  const numbers = numberOf(place).split(".");
  const byNumber = numbers.slice(1).flatMap((_, cut) => {
    const number = numbers.slice(0, cut + 1).join(".");
    return earlier.findLast((other) => numberOf(other) === number && (other.label !== "" || other.box)) ?? [];
  });
  const parents = new Set([...byNumber, ...placesAround(spec, place)]);
  return [...parents].filter(({ start }) => start !== title?.start).sort((a, b) => b.start - a.start);
}

/** A place's text less the tasks and the headings that are nested in it. */
export function ownTextOf(spec: Spec, place: Place, forms: TaskForms): string {
  const { lines } = documentOf(spec);
  const own = lines.slice(place.start, place.end);
  for (const inner of placesWithin(spec, place)) {
    if (inner.kind === "heading" || isTask(inner, forms))
      own.fill("", inner.start - place.start, inner.end - place.start);
  }
  return own.filter(Boolean).join("\n");
}

/** The boxes that belong to a task, by nesting or by number. */
export const subtasksOf = (spec: Spec, place: Place): Place[] =>
  [...placesWithin(spec, place), ...numberedSubtasks(spec, place)].filter(({ box, column }) => box && !column);

/** By its box, else by a mark in its first line. Else it is done once all its subtasks are, though nobody has ticked it. */
export function isDone(spec: Spec, place: Place, forms: TaskForms): boolean {
  if (spec.style?.whole?.done) return true;
  if (place.box === "done" || place.kind === "given") return place.box === "done";
  if (!place.box && isTask(place, forms) && forms.doneMark.test(documentOf(spec).lines[place.start] as string))
    return true;
  const boxes = subtasksOf(spec, place);
  return boxes.length > 0 && boxes.every(({ box }) => box === "done");
}

export function taskAt(spec: Spec, place: Place, forms: TaskForms): Task {
  const document = documentOf(spec);
  const blocks: Block[] = [];
  for (const { start, end } of [place, ...numberedSubtasks(spec, place)]) {
    const last = blocks.at(-1);
    const follows = last && textOfLines(document, { start: last.end, end: start }) === "";
    blocks.push({ start: follows ? (blocks.pop() as Block).start : start, end });
  }
  // A row says little without the names of its columns.
  const table = document.tables.find((rows) => place.kind === "row" && holds(rows, place));
  const header = table ? `${textOfLines(document, { start: table.start, end: table.start + 2 })}\n` : "";
  const title = [spec.style?.isCard && place.typed, spec.style?.carried]
    .flatMap((part) => (part ? `${part}\n\n` : []))
    .join("");
  // In a file of one line, that line is every task's.
  const body =
    place.kind === "given" && document.lines.length < 3
      ? place.typed
      : blocks.map((block) => textOfLines(document, block)).join(table ? "\n" : "\n\n");
  const text = title + header + body;
  return { spec, place, blocks, text, isDone: isDone(spec, place, forms) };
}

/** Where several places start alike, the highest defines the thing, and the others only mention it. */
export function authorityOf(spec: Spec, place: Place, forms: TaskForms): number {
  const { kind, box, label, isBold } = place;
  if (kind === "heading" || kind === "given") return 6;
  const isAside = placesAround(spec, place).some(
    (outer) => outer.kind === "heading" && forms.aboutTasks.test(ruleIdOf(outer.words)),
  );
  if (box && place.column !== "loose") return isAside ? 5 : 6;
  if (isAside || (label === "" && kind !== "item")) return 1;
  return label === "" ? 2 : kind === "line" || (isBold && kind === "item") ? 4 : kind === "row" ? 3 : 2;
}

/** The texts of the other tasks of its kind in its file, less those that are in one of them. */
export function peersOf({ spec, place }: Task, forms: TaskForms): string[] {
  const peers: Place[] = [];
  for (const other of placesOf(spec)) {
    const isInPeer = other.start < (peers.at(-1)?.end ?? 0);
    if (other.kind === place.kind && isTask(other, forms) && !overlaps(other, place) && !isInPeer) peers.push(other);
  }
  return peers.map((peer) => textOfLines(documentOf(spec), peer));
}
