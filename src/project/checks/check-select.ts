import { toList } from "../../core/base/data.js";
import { lines } from "../../core/base/error.js";
import { globMatcher } from "../../core/base/glob.js";
import { suggest } from "../../core/base/near-match.js";
import type { SelectRule } from "../../core/generated/config.js";
import { WORK } from "../../core/select/work.js";
import { rolesOf } from "../../engine/tree/roles.js";
import { placeOfRule, UNNAMED_WORK } from "../config/choose-preset.js";
import type { FoundConfig } from "../config/find-config.js";
import type { CheckFinding } from "./finding.js";

type When = SelectRule["when"];

/** True where all that `glob` matches is surely matched by `earlier` too. */
function covers(earlier: readonly string[], glob: string): boolean {
  if (earlier.includes(glob)) return !earlier.some((other) => other.startsWith("!"));
  if (!/[*?[{(!]/.test(glob)) return globMatcher(earlier)(glob);
  return earlier.some((other) => {
    const [, start, stars] = /^([^*?[{(!]*)(\*\*?)$/.exec(other) ?? [];
    return (
      start !== undefined && glob.startsWith(start) && (stars === "**" || !/\/|\*\*/.test(glob.slice(start.length)))
    );
  });
}

function shadows(earlier: When, later: When): boolean {
  return Object.entries({ work: UNNAMED_WORK, ...earlier }).every(([key, globs]) => {
    const mine = { work: UNNAMED_WORK, ...later }[key as keyof When];
    return mine !== undefined && toList(mine).every((glob) => covers(toList(globs), glob));
  });
}

/** The `select` rules that no seed can ever reach. */
export function checkSelect(config: FoundConfig): CheckFinding[] {
  const rules = config.data.prompt?.select ?? [];
  const roles = rolesOf(config.data.prompt?.context?.roles ?? {});
  const reasonFor = (rule: SelectRule) => {
    const { when } = rule;
    const empty = Object.entries(when).find(([, globs]) => toList(globs).length === 0);
    if (empty) return `Its list for "${empty[0]}" is empty.`;
    if (when.role && !roles.some(globMatcher(when.role)))
      return `No spec can have the role "${when.role}". ${suggest(`${when.role}`, roles)}`;
    const unknownWork = toList(when.work).find((glob) => !Object.keys(WORK).some(globMatcher(glob)));
    if (unknownWork && !Object.keys(WORK).some(globMatcher(when.work)))
      return `There is no kind of work called "${unknownWork}". ${suggest(unknownWork, Object.keys(WORK))}`;
    // A project's rule that takes the place of a shared config's is meant to.
    const own = config.files.map(({ data }) => data.prompt?.select ?? []).find((some) => some.includes(rule)) ?? [];
    const earlier = own.slice(0, own.indexOf(rule)).findIndex((other) => shadows(other.when, when));
    return earlier < 0 ? undefined : `prompt.select[${earlier}] comes first, and matches all that it does.`;
  };
  return rules.flatMap((rule) => {
    const reason = reasonFor(rule);
    return reason
      ? { kind: "select", preset: null, message: lines(`${placeOfRule(config, rule)} can never match`, reason) }
      : [];
  });
}
