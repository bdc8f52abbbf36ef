// What the work, and the specs around it, say of the code.

import { toList } from "../../../core/base/data.js";
import { LEAST_SCORE } from "../../../core/select/work.js";
import { documentOf } from "../../documents/document.js";
import { ownTextOf, parentsOf, type Task } from "../../documents/tasks.js";
import { featureOf } from "../../tree/features.js";
import type { Snapshot } from "../../tree/snapshot.js";
import { INDIRECT_WEIGHT } from "../../words/query.js";
import type { Brief } from "../brief.js";
import { bestFirst, isCited, type Scores, scoreOf } from "../scores.js";

/** The specs' best passages and the work's first tasks give clues. The closest few count as if they were cited. */
const BOUNDS = { specPassages: 8, tasks: 10, closest: 3 };

/** A text that may name files and functions, with how much that counts. */
export interface Clue {
  readonly text: string;
  readonly weight: number;
  /** As `explain` calls it. */
  readonly source: string;
  /** The file that has it, from which a path may start. */
  readonly file?: string;
  /** The work cites it, or few passages match the work better. */
  readonly isClose?: boolean;
}

export interface Clues {
  /** The task, the question or the diff itself. */
  readonly own: readonly Clue[];
  /** The specs' best passages. */
  readonly specs: readonly Clue[];
  /** What stands around a task: its parents, and the rest of its feature. */
  readonly around: readonly Clue[];
}

function cluesAround(snapshot: Snapshot, task: Task): Clue[] {
  const { conventions } = snapshot.settings;
  const { spec } = task;
  const at = (start: number) => `the task at ${spec.file}:${start + 1}`;
  const parents = parentsOf(task).map((parent) => ({
    text: ownTextOf(spec, parent, conventions),
    weight: INDIRECT_WEIGHT,
    source: at(parent.start),
  }));
  const feature = featureOf(snapshot, spec).parts.map((part) => ({
    text: documentOf(part).lines.join("\n"),
    weight: INDIRECT_WEIGHT ** 2,
    source: part.file,
  }));
  return [...parents, ...feature];
}

export function cluesFor(snapshot: Snapshot, brief: Brief, scores: Scores): Clues {
  const { tasks, work, diff } = brief;
  const own = [
    ...(work.kind === "task" ? tasks : []).map(({ spec, place, text }) => ({
      text,
      file: spec.file,
      source: `the task at ${spec.file}:${place.start + 1}`,
    })),
    ...toList(work.task).map((text) => ({ text, file: "", source: "the task" })),
    ...[...work.queries, ...(work.terms ?? [])].map((text) => ({ text, source: "the question" })),
    ...(diff?.files ?? []).map(({ changed }) => ({ text: changed, source: "the diff" })),
  ];
  const best = bestFirst(scores)
    .filter(({ passage }) => isCited(passage) || scoreOf(passage) >= LEAST_SCORE)
    .sort((a, b) => scoreOf(b.passage) - scoreOf(a.passage))
    .slice(0, BOUNDS.specPassages);
  const closest = best.flatMap(({ passage }) => (isCited(passage) ? [] : passage)).slice(0, BOUNDS.closest);
  return {
    own: own.map((clue) => ({ ...clue, weight: 1 })),
    specs: best.map(({ spec, passage }) => ({
      text: `${passage.heading}\n${passage.body}`,
      weight: INDIRECT_WEIGHT * scoreOf(passage),
      source: `${spec.file}:${passage.start_line}`,
      isClose: isCited(passage) || closest.includes(passage),
    })),
    around: tasks.slice(0, work.kind === "task" ? BOUNDS.tasks : 0).flatMap((task) => cluesAround(snapshot, task)),
  };
}
