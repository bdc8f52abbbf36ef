// Which specs and tasks may cite some requirements. With `wanted`, only what may cite those is read.

import { nameOf } from "../../core/base/names.js";
import type { SourceFile } from "../code/source-files.js";
import type { Spec } from "../documents/spec.js";
import { type Task, taskAt } from "../documents/tasks.js";
import { rawTextOf } from "../privacy/text-file.js";
import type { Requirement } from "../requirements/read-requirements.js";
import { hintFor, type Mention, mentionsIn } from "../requirements/requirement-mentions.js";
import { listsAmong } from "../tasks/task-lists.js";
import { featureOf } from "../tree/features.js";
import type { Snapshot } from "../tree/snapshot.js";

export interface Citers {
  readonly requirements: readonly Requirement[];
  readonly wanted: readonly Requirement[] | undefined;
  /** The features of those that are wanted. */
  readonly features: ReadonlySet<string>;
  readonly hint: RegExp;
  readonly tasks: readonly Task[];
  /** The tasks whose files are looked for. To follow a list through the history takes long. */
  readonly followed: readonly Task[];
  /** Each spec, with what it mentions. */
  readonly specs: readonly { readonly spec: Spec; readonly text: string; readonly mentions: readonly Mention[] }[];
  isWanted(mention: Mention): boolean;
  mayCite(source: SourceFile): boolean;
}

export function citersAmong(
  snapshot: Snapshot,
  requirements: readonly Requirement[],
  wanted?: readonly Requirement[],
): Citers {
  const { conventions } = snapshot.settings;
  const hint = hintFor(wanted ?? requirements, conventions);
  const features = new Set(wanted?.map(({ spec }) => featureOf(snapshot, spec).folder));
  const isNear = (spec: Spec) => !wanted || features.has("") || features.has(featureOf(snapshot, spec).folder);
  const specs = snapshot.specs.filter(
    (spec) =>
      !conventions.is.boilerplate(spec.file) &&
      (isNear(spec) ||
        featureOf(snapshot, spec).folder === "" ||
        [...features].some((owner) => spec.bytes.includes(nameOf(owner)))),
  );
  const tasks = listsAmong(snapshot, specs).flatMap(({ spec, tasks: places }) =>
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
    features,
    hint,
    tasks,
    followed: tasks.filter(({ spec, text }) => isNear(spec) || mentionsIn(text, hint, conventions).some(isWanted)),
    specs: specs.map((spec) => {
      const text = rawTextOf(spec);
      return { spec, text, mentions: mentionsIn(text, hint, conventions) };
    }),
    isWanted,
    // A range may cite a requirement with no word of its number, but only beside the number that its siblings share.
    mayCite: ({ bytes }) =>
      !ends || ends.length > 50 || ends.some((end) => bytes.includes(end.replace(/(?<=\.)\d+$/, ""))),
  };
}
