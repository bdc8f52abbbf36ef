// What a trace is of.

import { resolve } from "node:path";
import { holds } from "../../../core/base/blocks.js";
import { IoriPromptError, lines } from "../../../core/base/error.js";
import { idKey, isMarkdown, slugKey } from "../../../core/base/names.js";
import { didYouMean } from "../../../core/base/near-match.js";
import type { Diff } from "../../../core/diff/diff.js";
import { isInside, pathFrom, statOf } from "../../../core/files/paths.js";
import { firstLineOf, type Place, placeOfLine } from "../../documents/places.js";
import type { Spec } from "../../documents/spec.js";
import { mayRead } from "../../io/reach.js";
import { editedRequirements } from "../../requirements/edited-requirements.js";
import type { Requirement } from "../../requirements/read-requirements.js";
import { definitionsOfId, isId } from "../../requirements/requirement-index.js";
import { mentionsIn } from "../../requirements/requirement-mentions.js";
import { namesSpec, resolveSeed, specsWithin } from "../../tree/seeds.js";
import { isArchived } from "../../tree/text-kinds.js";
import type { Tree } from "../../tree/tree.js";

/** `requirements` are shown with their links, and `files` with what is behind them. Gaps are looked for in `specs`. */
export interface Target {
  readonly requirements: readonly Requirement[];
  readonly files?: (file: string) => boolean;
  readonly specs?: (spec: Spec) => boolean;
}

/** Anything that has an ID can be traced, such as a decision of the design. */
const asRequirement = (spec: Spec, place: Place): Requirement => ({
  id: place.label || place.words,
  spec,
  block: place,
  text: firstLineOf(spec, place),
  keys: [place.label ? idKey(place.label) : `#${slugKey(place.words)}`],
});

function called(tree: Tree, among: readonly Requirement[], name: string): Requirement[] {
  const keys = [
    `#${slugKey(name)}`,
    `R${name}`,
    ...mentionsIn(name, /^/g, tree.settings.conventions).flatMap((each) => each.keys.slice(0, 1)),
  ];
  return among.filter((each) => each.keys.some((key) => keys.includes(key)) || idKey(each.id) === idKey(name));
}

export function targetOf(tree: Tree, all: readonly Requirement[], name: string | undefined): Target {
  const { root, bases, conventions } = tree.settings;
  const live = all.filter(({ spec }) => !isArchived(spec, conventions));
  if (name === undefined) return { requirements: live, specs: () => true };
  const path = bases
    .map((base) => resolve(base, name))
    .find((each) => statOf(each) && isInside(root, each) && mayRead(tree.settings, each));
  const file = path && pathFrom(root, path);
  if (
    file &&
    !isMarkdown(file) &&
    !tree.at(file) &&
    !tree.below(file).some((spec) => all.some((each) => each.spec === spec) || tree.partsOf(file).length > 0)
  )
    return { requirements: [], files: (other) => `${other}/`.startsWith(`${file}/`) };

  const named = (/#/.test(name) && namesSpec(tree, name.split("#", 1)[0] as string) ? [] : [live, all])
    .map((some) => called(tree, some, name))
    .find(({ length }) => length > 0);
  if (named && !file) return { requirements: named };
  if (namesSpec(tree, name)) {
    const specs = specsWithin(tree, [name]);
    return { requirements: all.filter(({ spec }) => specs.has(spec)), specs: (spec) => specs.has(spec) };
  }
  const [, seed, text = ""] = /^(.+?)#(.+)$/s.exec(name) ?? [];
  if (seed) {
    const specs = specsWithin(tree, [seed]);
    const within = called(
      tree,
      all.filter(({ spec }) => specs.has(spec)),
      text,
    );
    if (within.length > 0) return { requirements: within };
    const { spec, place } = resolveSeed(tree, name).task as NonNullable<ReturnType<typeof resolveSeed>["task"]>;
    const inside = all.filter((each) => each.spec === spec && holds(place, each.block));
    return { requirements: inside.length > 0 ? inside : [asRequirement(spec, place)] };
  }
  const defined = isId(name) ? definitionsOfId(tree, name) : [];
  if (defined.length > 0) return { requirements: defined.map(({ spec, block }) => asRequirement(spec, block)) };
  const hint =
    didYouMean(name, [...new Set(live.map(({ id }) => id))]) ?? 'Run "iori-prompt trace" to see all requirements.';
  throw new IoriPromptError(
    "SEED_NOT_FOUND",
    lines(`"${name}" is no requirement, feature or source file of this project`, hint),
  );
}

/** What a diff edits, and what it removes: that is known only from the diff, and may still be cited. */
export function targetOfDiff(tree: Tree, all: readonly Requirement[], { files }: Diff): Target {
  const { requirementLabel, requirementName } = tree.settings.conventions;
  const edited = new Set(editedRequirements(tree, files));
  const removed = files.flatMap(({ file, rows }) => {
    const spec = tree.at(file);
    const own = all.filter((each) => each.spec === spec);
    return (spec && own.length > 0 ? rows : []).flatMap(({ mark, text, line }): Requirement[] => {
      const place = placeOfLine(text);
      const { label, words } = place;
      const name = text.startsWith("#") ? requirementName.exec(words)?.[1] : undefined;
      const key = name ? `#${slugKey(name)}` : requirementLabel.test(label) && idKey(label);
      const isGone = mark === "-" && key && !own.some(({ keys }) => keys.includes(key));
      return isGone
        ? [
            {
              id: name ?? label,
              spec: spec as Spec,
              block: { ...place, start: line - 1, end: line - 1 },
              text: words,
              keys: [key],
            },
          ]
        : [];
    });
  });
  const changed = new Set(files.map(({ file }) => file));
  return {
    requirements: [...all.filter((each) => edited.has(each)), ...removed],
    files: (file) => changed.has(file) && !tree.at(file),
  };
}
