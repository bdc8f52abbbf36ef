// Which specs and tasks may cite some requirements. With `wanted`, only what may cite those is read.

import { lazily } from "../../core/base/data.js";
import { nameOf } from "../../core/base/names.js";
import { cleanText } from "../../core/base/text.js";
import type { Spec } from "../documents/spec.js";
import { type Task, taskAt } from "../documents/tasks.js";
import type { Requirement } from "../requirements/read-requirements.js";
import { hintFor, type Mention, mentionsIn } from "../requirements/requirement-mentions.js";
import { listsAmong } from "../tasks/task-lists.js";
import { featureOf } from "../tree/features.js";
import type { Tree } from "../tree/tree.js";

export interface Citers {
  readonly requirements: readonly Requirement[];
  readonly wanted: readonly Requirement[] | undefined;
  /** The features of those that are wanted. */
  readonly homes: ReadonlySet<string>;
  readonly hint: RegExp;
  readonly tasks: readonly Task[];
  /** The tasks whose files are looked for. To follow a list through the history takes long. */
  readonly followed: readonly Task[];
  /** Each spec, with what it mentions. */
  specs(): readonly { readonly spec: Spec; readonly text: string; readonly mentions: readonly Mention[] }[];
  isWanted(mention: Mention): boolean;
  mayCite(source: Spec): boolean;
}

export function citersAmong(tree: Tree, requirements: readonly Requirement[], wanted?: readonly Requirement[]): Citers {
  const { conventions } = tree.settings;
  const hint = hintFor(wanted ?? requirements, conventions);
  const homes = new Set(wanted?.map(({ spec }) => featureOf(tree, spec).folder));
  const isNear = (spec: Spec) => !wanted || homes.has("") || homes.has(featureOf(tree, spec).folder);
  const specs = tree.specs.filter(
    (spec) =>
      !conventions.is.boilerplate(spec.file) &&
      (isNear(spec) ||
        featureOf(tree, spec).folder === "" ||
        [...homes].some((home) => spec.bytes.includes(nameOf(home)))),
  );
  const tasks = listsAmong(tree, specs).flatMap(({ spec, tasks: places }) =>
    places.map((place) => taskAt(spec, place, conventions)),
  );
  const keys = wanted && new Set(wanted.flatMap((each) => each.keys));
  const isWanted = (mention: Mention) => mention.keys.some((key) => keys?.has(key) ?? true);
  const ends = wanted?.every((each) => /\d/.test(each.keys[0] ?? "")) && [
    ...new Set(wanted.flatMap((each) => each.keys.map((key) => /\d+(?:\.\d+)*/.exec(key)?.[0] ?? ""))),
  ];
  return {
    requirements,
    wanted,
    homes,
    hint,
    tasks,
    followed: tasks.filter(({ spec, text }) => isNear(spec) || mentionsIn(text, hint, conventions).some(isWanted)),
    specs: lazily(() =>
      specs.map((spec) => {
        const text = cleanText(spec.bytes.toString());
        return { spec, text, mentions: mentionsIn(text, hint, conventions) };
      }),
    ),
    isWanted,
    // A range may cite a requirement with no word of its number, but only beside the number that its siblings share.
    mayCite: ({ bytes }) =>
      !ends || ends.length > 50 || ends.some((end) => bytes.includes(end.replace(/(?<=\.)\d+$/, ""))),
  };
}
