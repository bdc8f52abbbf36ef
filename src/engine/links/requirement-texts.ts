// What is known of a requirement beyond its own words. The tasks and the design that cite it use the code's own names,
// so they link it to the code, even from Japanese to English.

import { hasLine, holds } from "../../core/base/blocks.js";
import { groupBy, remember } from "../../core/base/data.js";
import { documentOf, textOfLines } from "../documents/document.js";
import { blockOf } from "../documents/excerpts.js";
import { passagesOf } from "../documents/passages.js";
import { withoutReferences } from "../documents/references.js";
import type { Spec } from "../documents/spec.js";
import { type Task, taskAt } from "../documents/tasks.js";
import { rawTextOf, textOf } from "../privacy/text-file.js";
import type { Requirement } from "../requirements/read-requirements.js";
import { requirementsAmong } from "../requirements/requirement-index.js";
import { hintFor, mentionsIn } from "../requirements/requirement-mentions.js";
import { innermost, listsAmong } from "../tasks/task-lists.js";
import { featureOf } from "../tree/features.js";
import { perSnapshot, type Snapshot } from "../tree/snapshot.js";
import { matchTexts } from "../words/bm25.js";
import { INDIRECT_WEIGHT, queryOf } from "../words/query.js";
import { termsOf } from "../words/terms.js";
import { type RequirementGroup, requirementGroupsOf } from "./groups.js";
import { retirementOf } from "./states.js";

export interface RequirementText {
  readonly requirement: Requirement;
  readonly group: RequirementGroup;
  /** Its own words, less its ID. */
  readonly text: string;
  /** The tasks and the lines of the design that cite it. Where none does, the tasks that most resemble it. */
  readonly citingText: string;
  /** The `citingText` really cites it. */
  readonly isCited: boolean;
}

/** So many tasks resemble a requirement. A longer line of a table or a list stands for itself, and a shorter one for its passage. */
const CITING = { tasks: 2, ownLine: 30 };

/** A story is a requirement only where it has no smaller ones beside it. */
export const smallestOf = (all: readonly Requirement[]): readonly Requirement[] => {
  const small = all.filter(
    (each) =>
      each.kind !== "story" &&
      !all.some(
        (inner) =>
          inner !== each &&
          inner.spec === each.spec &&
          each.block.start < inner.block.start &&
          holds(each.block, inner.block),
      ),
  );
  return small.length > 0 ? small : all;
};

/** For each key, the texts of a spec that cite it. */
function citingTexts(
  snapshot: Snapshot,
  spec: Spec,
  tasks: readonly Task[],
  hint: RegExp,
): { keys: readonly string[]; text: string; line: number }[] {
  const { conventions } = snapshot.settings;
  if (rawTextOf(spec).search(hint) < 0) return [];
  return mentionsIn(textOf(spec), hint, conventions).flatMap(({ keys, line, row }) => {
    const task = tasks.findLast(({ place }) => hasLine(place, line));
    // A file's front matter speaks for all its tasks.
    const texts = task
      ? [task.text]
      : spec.style?.carried && line < (tasks[0]?.place.start ?? 0)
        ? tasks.map(({ text }) => text)
        : undefined;
    const passage =
      !texts &&
      withoutReferences(row, conventions).replace(/[\d\W]+/g, " ").length < CITING.ownLine &&
      row.split("|").length < 5 &&
      passagesOf(spec).find((each) => hasLine(blockOf(each), line));
    return (texts ?? [passage ? [...passage.trail.slice(-1), passage.heading, passage.body].join("\n") : row]).map(
      (text) => ({ keys, text, line }),
    );
  });
}

const textsByGroup = perSnapshot(() => new Map<RequirementGroup, RequirementText[]>());

/** Those of a group's smallest requirements, less the retired ones. With `only`, those of just these. */
export function requirementTextsOf(
  snapshot: Snapshot,
  group: RequirementGroup,
  only?: readonly Requirement[],
): readonly RequirementText[] {
  const make = (requirements: readonly Requirement[]) => {
    const { conventions } = snapshot.settings;
    const lists = listsAmong(snapshot, group.context);
    // Any feature may cite what is the whole project's.
    const isWide =
      featureOf(snapshot, group.specs[0] as Spec).folder === "" &&
      requirements.some(({ keys }) => /^[a-z]/.test(keys[0] ?? ""));
    const hint = hintFor(requirements, conventions);
    const citers = isWide
      ? snapshot.specs.filter(
          (spec) => !conventions.is.boilerplate(spec.file) && spec.bytes.toString("latin1").search(hint) >= 0,
        )
      : group.context;
    const tasksOf = new Map(
      (isWide ? listsAmong(snapshot, [...new Set([...citers, ...group.context])]) : lists).map(({ spec, tasks }) => [
        spec,
        tasks.map((place) => taskAt(spec, place, conventions)),
      ]),
    );
    const citing = citers.flatMap((spec) =>
      group.specs.includes(spec) && !tasksOf.has(spec)
        ? []
        : citingTexts(snapshot, spec, tasksOf.get(spec) ?? [], hint),
    );
    const byKey = groupBy(citing, ({ keys }) => keys);
    const tasks = innermost(lists.flatMap(({ spec }) => tasksOf.get(spec) ?? [])).map(({ text }) => text);
    const taskTerms = tasks.map(termsOf);
    return requirements.map((requirement): RequirementText => {
      const { spec, block, keys, id } = requirement;
      const text = withoutReferences(textOfLines(documentOf(spec), block), conventions).replace(
        /^\d/.test(id) || keys[0]?.[0] === "#" ? /^\W*(?:\d[\d.]*|Requirement:)/ : id,
        " ",
      );
      const cited = [...new Set(keys.flatMap((key) => byKey.get(key) ?? []).map((each) => each.text))];
      const alike =
        cited.length > 0
          ? []
          : matchTexts(taskTerms, queryOf([{ text, weight: 1 }]))
              .map(({ score }, at) => ({ score, at }))
              .filter(({ score }) => score > INDIRECT_WEIGHT)
              .sort((a, b) => b.score - a.score);
      const texts = [...cited, ...alike.slice(0, CITING.tasks).map(({ at }) => tasks[at])];
      return {
        requirement,
        group,
        text,
        citingText: withoutReferences(texts.join("\n"), conventions),
        isCited: cited.length > 0,
      };
    });
  };
  return only
    ? make(only)
    : remember(textsByGroup(snapshot), group, () =>
        make(smallestOf(requirementsAmong(snapshot, group.specs)).filter((each) => !retirementOf(snapshot, each))),
      );
}

/** The texts of any requirements, whether or not they are the smallest. */
export function requirementTextsFor(snapshot: Snapshot, requirements: readonly Requirement[]): RequirementText[] {
  const groupOf = new Map(requirementGroupsOf(snapshot).flatMap((group) => group.specs.map((spec) => [spec, group])));
  const alone = (spec: Spec): RequirementGroup => ({
    path: spec.file,
    specs: [spec],
    context: [spec],
    features: [spec.file],
  });
  return [...groupBy(requirements, ({ spec }) => [remember(groupOf, spec, () => alone(spec))])].flatMap(
    ([group, own]) => requirementTextsOf(snapshot, group, own),
  );
}

/** The smallest requirements of each spec, in the order of its file. */
export const smallestInEach = (all: readonly Requirement[]): Requirement[] =>
  [...groupBy(all, ({ spec }) => [spec]).values()].flatMap((own) =>
    smallestOf(own).toSorted((a, b) => a.block.start - b.block.start),
  );
