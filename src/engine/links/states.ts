// Whether a requirement is live, planned or retired. Every command asks `requirementState`.
import { groupBy, remember } from "../../core/base/data.js";
import type { Spec } from "../documents/spec.js";
import { isDone, taskAt } from "../documents/tasks.js";
import { rawTextOf } from "../privacy/text-file.js";
import { settledOverridesOf } from "../record/overrides.js";
import { wasMet } from "../record/verdicts.js";
import { type Mark, markOf } from "../requirements/marks.js";
import type { Requirement } from "../requirements/read-requirements.js";
import { requirementsIn } from "../requirements/requirement-index.js";
import { hintFor, mentionsIn } from "../requirements/requirement-mentions.js";
import { ownRetirementOf } from "../requirements/retired-specs.js";
import { listsAmong, type TaskList } from "../tasks/task-lists.js";
import { featureOf } from "../tree/features.js";
import { perSnapshot, type Snapshot } from "../tree/snapshot.js";
import { isArchived } from "../tree/text-kinds.js";

/** Why a requirement is retired, if it is. This needs no tasks, so it is cheap enough to ask of every candidate. */
export function retirementOf(snapshot: Snapshot, requirement: Requirement): Mark | undefined {
  const later = settledOverridesOf(snapshot, requirement).find(({ extent }) => extent === "whole")?.later;
  return later
    ? { state: "retired", why: `${later.id} of ${later.spec.file} replaces it` }
    : ownRetirementOf(snapshot, requirement);
}

/** For a spec, whether each task of its feature is done, and the same for the tasks that cite each key. */
function tasksFor(snapshot: Snapshot, spec: Spec) {
  const { conventions } = snapshot.settings;
  const { folder } = featureOf(snapshot, spec);
  const own = listsAmong(snapshot, folder ? snapshot.below(folder) : [spec]);
  // Any feature may cite what is the whole project's.
  const isShared = folder === "" && requirementsIn(snapshot, spec).some(({ kind }) => kind === "id");
  const hint = hintFor(requirementsIn(snapshot, spec), conventions);
  const mayCite = (other: Spec) => rawTextOf(other).search(hint) >= 0;
  const lists = isShared ? listsAmong(snapshot, snapshot.specs.filter(mayCite)) : own;
  const tasksOf = (some: readonly TaskList[]) =>
    some.flatMap((list) => list.tasks.map((place) => taskAt(list.spec, place, conventions)));
  const citing = groupBy(tasksOf(lists), ({ text }) => mentionsIn(text, hint, conventions).flatMap(({ keys }) => keys));
  const isBegun = own.some((list) => list.tasks.some((place) => isDone(list.spec, place, conventions)));
  return { citing, isUnstarted: own.length > 0 && !isBegun };
}

const tasksBySpec = perSnapshot(() => new Map<Spec, ReturnType<typeof tasksFor>>());

function hasOnlyOpenTasks(snapshot: Snapshot, { spec, keys }: Requirement): boolean {
  if (isArchived(spec, snapshot.settings.conventions)) return false;
  const { citing, isUnstarted } = remember(tasksBySpec(snapshot), spec, () => tasksFor(snapshot, spec));
  const own = keys.flatMap((key) => citing.get(key) ?? []);
  return own.length > 0 ? own.every((task) => !task.isDone) : isUnstarted;
}

/** Undefined for a live requirement. */
export function requirementState(snapshot: Snapshot, requirement: Requirement): Mark | undefined {
  const marked = retirementOf(snapshot, requirement) ?? markOf(requirement);
  if (marked) return marked;
  return !wasMet(snapshot, requirement) && hasOnlyOpenTasks(snapshot, requirement)
    ? { state: "planned", why: "all of its tasks are open" }
    : undefined;
}
