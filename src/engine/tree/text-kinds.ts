// What kind of text a file or a passage is, and so how much a match in it counts.

import { remember } from "../../core/base/data.js";
import { globMatcher } from "../../core/base/glob.js";
import { documentOf } from "../documents/document.js";
import type { Excerpt } from "../documents/excerpts.js";
import { ruleIdOf } from "../documents/rule-id.js";
import type { Spec, SpecFile } from "../documents/spec.js";
import { taskBlocks } from "../documents/tasks.js";
import type { Conventions } from "../toolkits/merge.js";

/** What a match counts for, by where it is. These multiply. */
export const KIND_WEIGHTS = {
  /** Directory trees, progress tables, lists of links, other tasks, and templates. */
  minor: 0.3,
  /** What is no longer true, or is only proposed by another change. */
  retired: 0.5,
  /** Plans, proposals, research and overviews repeat what the specs say better. */
  secondary: 0.7,
  /** A seed's feature, its links, the standing rules, and what the work names or cites. */
  near: 2,
};

/** A template or a framework's own file, which is about no project. */
export const isStock = ({ file }: SpecFile, { is }: Conventions): boolean =>
  is.boilerplate(file) && !is.placedRule(file);

export const isArchived = ({ file }: SpecFile, { is }: Conventions): boolean => is.archived(file);

/** What can be told with no parsing. A `near` file is the work's own, even if that work is archived or only proposed. */
export function fileWeight(spec: Spec, conventions: Conventions, isNear: boolean): number {
  const { is } = conventions;
  const { minor, retired, secondary, near } = KIND_WEIGHTS;
  const kind = is.secondary(spec.file) ? secondary : 1;
  if (isNear) return kind * near;
  if (isStock(spec, conventions)) return minor * retired;
  return kind * (isArchived(spec, conventions) ? retired : 1) * (is.changes(spec.file) ? retired : 1);
}

const TREE_LINE = /[│├└]/;
const ONLY_A_LINK = /^\W*(?:\d+\.\s*)?\[[^\]]*\]\([^)]*\)\W*$/;

function isMostly(text: string, pattern: RegExp): boolean {
  const rows = text.split("\n").filter((row) => row.trim() !== "");
  return 2 * rows.filter((row) => pattern.test(row)).length > rows.length;
}

/** For each line, whether it is in a task. */
function taskLines(spec: Spec, conventions: Conventions): Uint8Array {
  const { lines } = documentOf(spec);
  const marks = new Uint8Array(lines.length);
  for (const { start, end } of taskBlocks(spec, conventions)) marks.fill(1, start, end);
  return marks;
}

const sectionMatchers = new WeakMap<Conventions, (name: string) => boolean>();

export type PassageKind = "minor" | "task" | "secondary" | "plain";

export const weightOfKind = (kind: PassageKind): number =>
  kind === "plain" ? 1 : KIND_WEIGHTS[kind === "task" ? "minor" : kind];

/** Gives the kind of each passage of a spec. */
export function passageJudge(spec: Spec, conventions: Conventions): (passage: Excerpt) => PassageKind {
  const inTask = taskLines(spec, conventions);
  const isBoilerplate = remember(sectionMatchers, conventions, () => globMatcher(conventions.boilerplateSections));
  const isMinor = (name: string) => isBoilerplate(name) || conventions.minorHeadings.test(name);
  return ({ rule_id, heading, trail, body, start_line, end_line }) => {
    const names = trail.concat(heading).filter(Boolean).map(ruleIdOf).concat(rule_id);
    const isTree = TREE_LINE.test(body) && isMostly(body, TREE_LINE);
    if (isTree || names.some(isMinor) || (body.includes("](") && isMostly(body, ONLY_A_LINK))) return "minor";
    const marks = inTask.subarray(start_line - 1, end_line);
    if (
      2 * marks.reduce((sum, mark) => sum + mark, 0) > marks.length &&
      !names.some((name) => conventions.criteriaHeadings.test(name))
    )
      return "task";
    return conventions.secondaryHeadings.test(rule_id) ? "secondary" : "plain";
  };
}
