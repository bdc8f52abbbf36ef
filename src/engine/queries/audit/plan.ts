// Which requirements an audit is about, and how they are divided into calls.
import { groupBy } from "../../../core/base/data.js";
import { IoriPromptError } from "../../../core/base/error.js";
import type { Diff } from "../../../core/diff/diff.js";
import { bestMatches } from "../../links/governing.js";
import { citedByTasks } from "../../links/links.js";
import { smallestInEach } from "../../links/requirement-texts.js";
import { requirementState, retirementOf } from "../../links/states.js";
import { verdictsAt, verdictsTouchedBy } from "../../links/touched-verdicts.js";
import type { Requirement } from "../../requirements/read-requirements.js";
import { requirementsOf } from "../../requirements/requirement-index.js";
import { noRequirementsText } from "../../tasks/nothing-found.js";
import { featureOf } from "../../tree/features.js";
import type { Snapshot } from "../../tree/snapshot.js";
import { placesNamed, type Target, targetOf, targetOfDiff } from "../trace/targets.js";

/** A call's requirements share its code, so a larger call is cheaper. A model judges more than this many less carefully. */
const CALL_SIZE = 12;
/** The budget of a call, and what each further requirement adds to it. */
const CALL_TOKENS = { first: 9500, further: 1500 };

export const budgetOfCall = (size: number): number => CALL_TOKENS.first + CALL_TOKENS.further * (size - 1);

export interface AuditScope {
  /** Planned and retired ones included. */
  readonly requirements: readonly Requirement[];
  /** It is live, or it is planned and the target names it or its feature. */
  counts(requirement: Requirement): boolean;
}

/** The smallest requirements of a target. For code or a diff, they are those that govern it. */
export function auditScopeOf(snapshot: Snapshot, name: string | undefined, diff: Diff | undefined): AuditScope {
  const all = requirementsOf(snapshot);
  const lines = name === undefined ? undefined : placesNamed(snapshot, name);
  const target: Target = lines
    ? { requirements: [], places: lines }
    : diff
      ? targetOfDiff(snapshot, all, diff)
      : targetOf(snapshot, all, name);
  const { places = [], tasks = [], specs } = target;
  const touched = diff ? verdictsTouchedBy(snapshot, diff) : places.length > 0 ? verdictsAt(snapshot, places) : [];
  const wanted = new Set([
    ...target.requirements.filter(({ block }) => block.end > block.start),
    ...[...touched, ...bestMatches(snapshot, places)].map(({ requirement }) => requirement),
    ...citedByTasks(snapshot, all, tasks),
  ]);
  if (wanted.size === 0 && specs)
    throw new IoriPromptError("NOTHING_FOUND", noRequirementsText(snapshot, snapshot.specs.filter(specs)));
  const requirements = smallestInEach([...wanted]);
  const isNamed =
    name !== undefined &&
    !target.places &&
    new Set(requirements.map(({ spec }) => featureOf(snapshot, spec).path)).size === 1;
  return {
    requirements,
    counts: (requirement) => !(isNamed ? retirementOf(snapshot, requirement) : requirementState(snapshot, requirement)),
  };
}

/** Neighbours in a spec mostly share their code, so each spec is cut into calls of equal size. */
export function callsOf(requirements: readonly Requirement[], most = CALL_SIZE): Requirement[][] {
  return [...groupBy(requirements, ({ spec }) => [spec]).values()].flatMap((own) => {
    const size = Math.ceil(own.length / Math.ceil(own.length / most));
    const calls: Requirement[][] = [];
    for (const requirement of own) {
      const call = calls.at(-1);
      // A reply names a requirement by its ID.
      if (call && call.length < size && call.every(({ id }) => id !== requirement.id)) call.push(requirement);
      else calls.push([requirement]);
    }
    return calls;
  });
}
