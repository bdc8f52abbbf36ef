// Whether a requirement is live, planned or retired. Every command asks `requirementState`.
import { groupBy, remember } from "../../core/base/data.js";
import { clipped } from "../../core/base/text.js";
import type { Spec } from "../documents/spec.js";
import { isDone, taskAt } from "../documents/tasks.js";
import { rawTextOf } from "../privacy/text-file.js";
import { type Mark, markOf, retiringStatusOf } from "../requirements/marks.js";
import type { Requirement } from "../requirements/read-requirements.js";
import { requirementsIn } from "../requirements/requirement-index.js";
import { hintFor, mentionsIn } from "../requirements/requirement-mentions.js";
import { listsAmong, type TaskList } from "../tasks/task-lists.js";
import { featureOf } from "../tree/features.js";
import { perSnapshot, type Snapshot } from "../tree/snapshot.js";
import { declaredSuccessorsIn } from "../tree/succession.js";
import { isArchived } from "../tree/text-kinds.js";
import type { Judged } from "./result.js";
import { verdictsOf } from "./verdicts.js";

/** Finished work is archived and stays live. These folders hold what no longer holds. */
const RETIRED_FOLDER = /(?:^|\/)(?:deprecated|obsolete|superseded)\//i;

const retiredSpecsOf = perSnapshot((snapshot) => {
  const { conventions } = snapshot.settings;
  const whyRetired = (spec: Spec): string => {
    const isPast = isArchived(spec, conventions);
    if (isPast && conventions.deltaAt(spec.file)) return "a living spec has replaced its change";
    if (isPast && RETIRED_FOLDER.test(spec.file)) return "its spec is in a folder of retired specs";
    const successor = declaredSuccessorsIn(snapshot).get(spec);
    const status = successor ? `superseded by ${successor.file}` : retiringStatusOf(spec, conventions);
    return status ? `its spec is ${clipped(status, 120)}` : "";
  };
  const known = new Map<Spec, string>();
  return (spec: Spec) => remember(known, spec, () => whyRetired(spec));
});

/** Why a requirement is retired, if it is. This needs no tasks, so it is cheap enough to ask of every candidate. */
export function retirementOf(snapshot: Snapshot, requirement: Requirement): Mark | undefined {
  const mark = markOf(requirement);
  if (mark?.state === "retired") return mark;
  const why = retiredSpecsOf(snapshot)(requirement.spec);
  return why ? { state: "retired", why } : undefined;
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
  const isMet = verdictsOf(snapshot).get(requirement)?.entry.verdict === "met";
  return !isMet && hasOnlyOpenTasks(snapshot, requirement)
    ? { state: "planned", why: "all of its tasks are open" }
    : undefined;
}

/** The fields that a result has for a requirement's state. */
export function stateFields(snapshot: Snapshot, requirement: Requirement): Pick<Judged, "state" | "state_because"> {
  const mark = requirementState(snapshot, requirement);
  return mark ? { state: mark.state, state_because: mark.why } : {};
}
