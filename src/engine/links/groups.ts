// The groups in which requirements are looked for. No spec is parsed until its group seems to matter.
import { byText, groupBy, toList } from "../../core/base/data.js";
import type { Spec } from "../documents/spec.js";
import { hasSignOfRequirements, mayDefineRequirements } from "../requirements/requirement-index.js";
import { featureOf } from "../tree/features.js";
import { perSnapshot, type Snapshot } from "../tree/snapshot.js";
import { isArchived } from "../tree/text-kinds.js";
import { historyOf } from "./history.js";

/** A feature that has requirements, or a file of requirements that stands alone. */
export interface RequirementGroup {
  readonly path: string;
  /** The specs that may define requirements. */
  readonly specs: readonly Spec[];
  /** All that was written to build them. For a living spec, that includes the changes that made it. */
  readonly context: readonly Spec[];
  /** The features whose commits belong to it. */
  readonly features: readonly string[];
}

export const requirementGroupsOf = perSnapshot((snapshot): readonly RequirementGroup[] => {
  const { conventions } = snapshot.settings;
  const pathOf = (spec: Spec) => featureOf(snapshot, spec).folder || spec.file;
  const specs = snapshot.specs.filter(({ file }) => !conventions.is.boilerplate(file));
  const members = groupBy(specs, (spec) => [pathOf(spec)]);
  const changes = groupBy(specs, ({ file }) => toList(conventions.deltaAt(file)?.base));
  const defining = specs.filter(
    (spec) => mayDefineRequirements(snapshot, spec) && hasSignOfRequirements(snapshot, spec),
  );
  return Array.from(
    groupBy(defining, (spec) => [pathOf(spec)]),
    ([path, own]) => {
      const features = [...new Set([path, ...own.flatMap(({ file }) => changes.get(file) ?? []).map(pathOf)])];
      // A change's deltas are about other capabilities too.
      const context = features
        .flatMap((each) => members.get(each) ?? [])
        .filter((spec) => own.includes(spec) || !conventions.deltaAt(spec.file));
      return { path, specs: own, context, features };
    },
  );
});

/** Sorts groups by when they were begun, the newest first. With no history, a later name is a later feature. */
export function newestFirst(snapshot: Snapshot, groups: readonly RequirementGroup[]): RequirementGroup[] {
  if (groups.length < 2) return [...groups];
  const dated = groups.map((group) => ({
    group,
    age: Math.max(-1, ...(historyOf(snapshot).ofFeature.get(group.path)?.keys() ?? [])),
    isPast: Number(group.specs.every((spec) => isArchived(spec, snapshot.settings.conventions))),
  }));
  return dated
    .sort((a, b) => a.isPast - b.isPast || a.age - b.age || byText(b.group.path, a.group.path))
    .map(({ group }) => group);
}
