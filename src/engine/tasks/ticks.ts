import type { DiffRow, FileChange } from "../../core/diff/diff.js";
import { placeOfLine } from "../documents/places.js";
import type { TaskForms } from "../documents/tasks.js";

/** What tells a task from the others of its list, whether it is done or not and wherever it has moved. */
export const taskKeyOf = ({ label, words }: { label: string; words: string }): string =>
  `${label} ${words
    .slice(label.length)
    .replace(/[^\p{L}\p{N}]/gu, "")
    .slice(0, 24)}`.toLowerCase();

/** The tasks that a change of one file marks as done, by their keys, each with its new line. */
export function ticksIn({ rows }: FileChange, { taskLabel, doneMark }: TaskForms): Map<string, number> {
  const doneAmong = (mark: DiffRow["mark"]) =>
    rows.flatMap((row) => {
      const place = row.mark === mark && placeOfLine(row.text);
      const isDone =
        place && (place.box ? place.box === "done" : taskLabel.test(place.label) && doneMark.test(row.text));
      return isDone ? { key: taskKeyOf(place), name: place.label || taskKeyOf(place), line: row.line } : [];
    });
  // A task that was done before has only been reworded, renumbered or moved.
  const before = new Set(doneAmong("-").flatMap(({ key, name }) => [name, key.replace(/^\S*/, "")]));
  const ticked = doneAmong("+").filter(({ key, name }) => !before.has(name) && !before.has(key.replace(/^\S*/, "")));
  return new Map(ticked.map(({ key, line }) => [key, line]));
}
