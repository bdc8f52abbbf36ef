// What is known of a requirement beyond its own words. The tasks and the design that cite it have the code's own names,
// and so are a bridge from it to the code, even from Japanese to English.

import { hasLine, holds } from "../../core/base/blocks.js";
import { groupBy, remember } from "../../core/base/data.js";
import { cleanText } from "../../core/base/text.js";
import { documentOf, textOfLines } from "../documents/document.js";
import { blockOf } from "../documents/excerpts.js";
import { passagesOf } from "../documents/passages.js";
import { withoutReferences } from "../documents/references.js";
import type { Spec } from "../documents/spec.js";
import type { Task } from "../documents/tasks.js";
import { taskAt } from "../documents/tasks.js";
import type { Requirement } from "../requirements/read-requirements.js";
import { requirementsOf, styleOf } from "../requirements/requirement-index.js";
import { hintFor, mentionsIn } from "../requirements/requirement-mentions.js";
import { innermost, listsAmong } from "../tasks/task-lists.js";
import { featureOf } from "../tree/features.js";
import type { Tree } from "../tree/tree.js";
import { matchTexts } from "../words/bm25.js";
import { queryOf } from "../words/query.js";
import { termsOf } from "../words/terms.js";
import type { Home } from "./homes.js";

export interface Profile {
  readonly requirement: Requirement;
  readonly home: Home;
  /** Its own words, less its ID. */
  readonly text: string;
  /** The tasks and the lines of the design that cite it. Where none does, the tasks that most resemble it. */
  readonly bridge: string;
  /** The bridge is made of citations. */
  readonly isCited: boolean;
}

/** So many tasks resemble a requirement. A longer line of a table or a list stands for itself, and a shorter one for its passage. */
const BRIDGE = { tasks: 2, ownLine: 30 };
const ALIKE_SCORE = 0.5;

/** A story is a requirement only where it has no smaller ones beside it. */
export const smallestOf = (all: readonly Requirement[]) => {
  const live = all.filter(({ isWithdrawn }) => !isWithdrawn);
  const small = live.filter(
    (each) =>
      styleOf(each.keys[0]) !== "US" &&
      !live.some(
        (inner) =>
          inner !== each &&
          inner.spec === each.spec &&
          each.block.start < inner.block.start &&
          holds(each.block, inner.block),
      ),
  );
  return small.length > 0 ? small : live;
};

/** For each key, the texts of a spec that cite it. */
function citingTexts(
  tree: Tree,
  spec: Spec,
  tasks: readonly Task[],
  hint: RegExp,
): { keys: readonly string[]; text: string; line: number }[] {
  const { conventions } = tree.settings;
  return mentionsIn(cleanText(spec.bytes.toString()), hint, conventions).flatMap(({ keys, line, row }) => {
    const task = tasks.findLast(({ place }) => hasLine(place, line));
    // A file's front matter speaks for all its tasks.
    const texts = task
      ? [task.text]
      : spec.style?.carried && line < (tasks[0]?.place.start ?? 0)
        ? tasks.map(({ text }) => text)
        : undefined;
    const passage =
      !texts &&
      withoutReferences(row, conventions).replace(/[\d\W]+/g, " ").length < BRIDGE.ownLine &&
      row.split("|").length < 5 &&
      passagesOf(spec).find((each) => hasLine(blockOf(each), line));
    return (texts ?? [passage ? [...passage.trail.slice(-1), passage.heading, passage.body].join("\n") : row]).map(
      (text) => ({ keys, text, line }),
    );
  });
}

const known = new WeakMap<Home, Profile[]>();

/** Those of a home's smallest requirements. With `only`, those of just these. */
export function profilesOf(tree: Tree, home: Home, only?: readonly Requirement[]): readonly Profile[] {
  const make = (requirements: readonly Requirement[]) => {
    const { conventions } = tree.settings;
    const lists = listsAmong(tree, home.context);
    // Any feature may cite what is the whole project's.
    const isWide =
      featureOf(tree, home.specs[0] as Spec).folder === "" &&
      requirements.some(({ keys }) => /^[a-z]/.test(keys[0] ?? ""));
    const hint = hintFor(requirements, conventions);
    const citers = isWide
      ? tree.specs.filter(
          (spec) => !conventions.is.boilerplate(spec.file) && spec.bytes.toString("latin1").search(hint) >= 0,
        )
      : home.context;
    const tasksOf = new Map(
      (isWide ? listsAmong(tree, [...new Set([...citers, ...home.context])]) : lists).map(({ spec, tasks }) => [
        spec,
        tasks.map((place) => taskAt(spec, place, conventions)),
      ]),
    );
    const citing = citers.flatMap((spec) =>
      home.specs.includes(spec) && !tasksOf.has(spec) ? [] : citingTexts(tree, spec, tasksOf.get(spec) ?? [], hint),
    );
    const byKey = groupBy(citing, ({ keys }) => keys);
    const tasks = innermost(lists.flatMap(({ spec }) => tasksOf.get(spec) ?? [])).map(({ text }) => text);
    const taskTerms = tasks.map(termsOf);
    return requirements.map((requirement): Profile => {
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
              .filter(({ score }) => score > ALIKE_SCORE)
              .sort((a, b) => b.score - a.score);
      const texts = [...cited, ...alike.slice(0, BRIDGE.tasks).map(({ at }) => tasks[at])];
      return {
        requirement,
        home,
        text,
        bridge: withoutReferences(texts.join("\n"), conventions),
        isCited: cited.length > 0,
      };
    });
  };
  return only ? make(only) : remember(known, home, () => make(smallestOf(requirementsOf(tree, home.specs))));
}
