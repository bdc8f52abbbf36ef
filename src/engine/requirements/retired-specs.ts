// The requirements that their own spec retires, by a mark, a status or its folder.
import { remember } from "../../core/base/data.js";
import { clipped } from "../../core/base/text.js";
import type { Spec } from "../documents/spec.js";
import { perSnapshot, type Snapshot } from "../tree/snapshot.js";
import { declaredSuccessorsIn } from "../tree/succession.js";
import { isArchived } from "../tree/text-kinds.js";
import { type Mark, markOf, retiringStatusOf } from "./marks.js";
import type { Requirement } from "./read-requirements.js";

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

export function ownRetirementOf(snapshot: Snapshot, requirement: Requirement): Mark | undefined {
  const mark = markOf(requirement);
  if (mark?.state === "retired") return mark;
  const why = retiredSpecsOf(snapshot)(requirement.spec);
  return why ? { state: "retired", why } : undefined;
}
