import { sumOf, toList } from "../../core/base/data.js";
import { pathMatcher } from "../../core/base/glob.js";
import type { Spec } from "../documents/spec.js";
import { requirementsOf } from "../requirements/requirement-index.js";
import { taskLists } from "../tasks/task-lists.js";
import { featureOf } from "../tree/features.js";
import { ruleFiles } from "../tree/rules.js";
import type { Tree } from "../tree/tree.js";

/** The toolkits that some file of the tree belongs to, with how much each has found. */
export function recognisedIn(tree: Tree) {
  const [requirements, lists] = [requirementsOf(tree), taskLists(tree, [])];
  return tree.settings.conventions.kits.flatMap(
    ({ toolkit: { name, rules = [] }, owns, hasRequirements, hasTasks }) => {
      const isOwn = ({ file }: Spec) => owns(file) || hasRequirements(file) || hasTasks(file);
      const counts = {
        features: new Set(
          tree.specs
            .filter(isOwn)
            .map((spec) => featureOf(tree, spec).folder)
            .filter(Boolean),
        ).size,
        requirements: requirements.filter(({ spec }) => isOwn(spec)).length,
        tasks: sumOf(lists, ({ spec, tasks }) => (isOwn(spec) ? tasks.length : 0)),
        rules: ruleFiles(tree)
          .map(({ file }) => file)
          .filter(pathMatcher(rules.flatMap(({ files }) => toList(files)))).length,
      };
      return counts.rules > 0 || tree.specs.some(isOwn) ? { name, ...counts } : [];
    },
  );
}
