import { groupBy } from "../../core/base/data.js";
import { clipped, plural } from "../../core/base/text.js";
import type { FeatureProgress, ListedTask } from "../../project/index.js";

const TEXT_LENGTH = 100;

export const progressLine = ({ feature, done, total }: FeatureProgress): string =>
  `${feature}: ${done} of ${total} done`;

/** Each feature's progress, and under it its tasks, each with its seed. A finished one with no task to list is only counted. */
export function tasksLines({
  tasks,
  features,
}: {
  tasks: readonly ListedTask[];
  features: readonly FeatureProgress[];
}): string[] {
  const byFeature = groupBy(tasks, ({ feature }) => [feature]);
  const lineOf = ({ seed, done, text }: ListedTask) => {
    const name = seed.slice(seed.lastIndexOf("#") + 1);
    const rest = /\d/.test(name) && text.startsWith(name) ? text.slice(name.length).replace(/^[.:：]?\s*/, "") : text;
    return `  [${done ? "x" : " "}] ${seed}  ${clipped(rest, TEXT_LENGTH)}`;
  };
  const listed = features.filter(({ feature, done, total }) => done < total || byFeature.has(feature));
  const rows = listed.flatMap((each) => [progressLine(each), ...(byFeature.get(each.feature) ?? []).map(lineOf)]);
  const finished = features.length - listed.length;
  if (finished > 0) rows.push(`${plural(finished, listed.length > 0 ? "other feature" : "feature")}: all done`);
  return rows.length > 0 ? rows : ["No tasks were found."];
}
