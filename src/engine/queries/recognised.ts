import { sumOf, toList } from "../../core/base/data.js";
import { pathMatcher } from "../../core/base/glob.js";
import type { Spec } from "../documents/spec.js";
import { requirementsOf } from "../requirements/requirement-index.js";
import { taskLists } from "../tasks/task-lists.js";
import { featureOf } from "../tree/features.js";
import { ruleFiles } from "../tree/rules.js";
import type { Snapshot } from "../tree/snapshot.js";

/** The toolkits that some file of the tree belongs to, with how much each has found. */
export function recognisedIn(snapshot: Snapshot) {
  const [requirements, lists] = [requirementsOf(snapshot), taskLists(snapshot, [])];
  return snapshot.settings.conventions.kits.flatMap(
    ({ toolkit: { name, rules = [] }, owns, hasRequirements, hasTasks }) => {
      const isOwn = ({ file }: Spec) => owns(file) || hasRequirements(file) || hasTasks(file);
      const counts = {
        features: new Set(
          snapshot.specs
            .filter(isOwn)
            .map((spec) => featureOf(snapshot, spec).folder)
            .filter(Boolean),
        ).size,
        requirements: requirements.filter(({ spec }) => isOwn(spec)).length,
        tasks: sumOf(lists, ({ spec, tasks }) => (isOwn(spec) ? tasks.length : 0)),
        rules: ruleFiles(snapshot)
          .map(({ file }) => file)
          .filter(pathMatcher(rules.flatMap(({ files }) => toList(files)))).length,
      };
      return counts.rules > 0 || snapshot.specs.some(isOwn) ? { name, ...counts } : [];
    },
  );
}
