import { posix } from "node:path";
import { hasLine } from "../../core/base/blocks.js";
import { folderOf } from "../../core/base/names.js";
import type { DiffRow, FileChange } from "../../core/diff/diff.js";
import type { Place } from "../documents/places.js";
import { placeOfLine } from "../documents/places.js";
import type { Spec } from "../documents/spec.js";
import type { TaskStyle } from "../documents/statuses.js";
import { cellsOf, stateOf } from "../documents/statuses.js";
import type { TaskForms } from "../documents/tasks.js";

/** What tells a task from the others of its list, whether it is done or not and wherever it has moved. */
export const taskKeyOf = ({ label, words }: { label: string; words: string }): string =>
  `${label} ${words
    .slice(label.length)
    .replace(/[^\p{L}\p{N}]/gu, "")
    .slice(0, 24)}`.toLowerCase();

/** The tasks that a change of one file marks as done, by their keys, each with its new line. */
export function ticksIn(
  { rows }: FileChange,
  { taskLabel, doneMark }: TaskForms,
  style?: TaskStyle,
): Map<string, number> {
  const doneAmong = (mark: DiffRow["mark"]) =>
    rows.flatMap((row) => {
      const place = row.mark === mark && placeOfLine(row.text);
      const isShipped = () =>
        /^\s*\|/.test(row.text) && cellsOf(row.text).some((cell) => cell.length < 24 && stateOf(cell, style).done);
      const isDone =
        place &&
        (place.box ? place.box === "done" : isShipped() || (taskLabel.test(place.label) && doneMark.test(row.text)));
      return isDone ? { key: taskKeyOf(place), name: place.label || taskKeyOf(place), line: row.line } : [];
    });
  // A task that was done before has only been reworded, renumbered or moved.
  const before = new Set(doneAmong("-").flatMap(({ key, name }) => [name, key.replace(/^\S*/, "")]));
  const ticked = doneAmong("+").filter(({ key, name }) => !before.has(name) && !before.has(key.replace(/^\S*/, "")));
  return new Map(ticked.map(({ key, line }) => [key, line]));
}

/** Those of the tasks that a toolkit or a reader gave which a diff finishes: by a status, or by the coming of a report. */
export function finishedAmong(
  { file, style }: Spec,
  tasks: readonly Place[],
  changes: ReadonlyMap<string, FileChange>,
): Place[] {
  const { rows = [] } = changes.get(file) ?? {};
  const marked = (mark: DiffRow["mark"]) =>
    rows.filter(
      (row) => row.mark === mark && stateOf(/^\W*(?:status|state|lane)\W+(.*)/i.exec(row.text)?.[1] ?? "", style).done,
    );
  const wasDone = new Set(marked("-").map(({ now }) => now));
  const lines = marked("+").flatMap(({ now }) => (wasDone.has(now) ? [] : now));
  // A status that stands in no task is the whole file's.
  const byStatus = lines.flatMap((line) => tasks.findLast((place) => hasLine(place, line)) ?? tasks);
  return tasks.filter((place) => {
    const report = style?.given?.find(({ line }) => line === place.start + 1)?.finished_by;

    return byStatus.includes(place) || (report && changes.get(posix.join(folderOf(file), report))?.isNew);
  });
}
