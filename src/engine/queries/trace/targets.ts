// What a trace is of.

import { resolve } from "node:path";
import { hasLine, holds } from "../../../core/base/blocks.js";
import { highest } from "../../../core/base/data.js";
import { IoriPromptError, lines } from "../../../core/base/error.js";
import { idKey, isMarkdown, slugKey } from "../../../core/base/names.js";
import { didYouMean } from "../../../core/base/near-match.js";
import type { Diff } from "../../../core/diff/diff.js";
import { isInside, pathFrom, statOf, typedPath } from "../../../core/files/paths.js";
import { defines, definitionsIn } from "../../code/names.js";
import { codeOf, isTest, readSource } from "../../code/source-files.js";
import { documentOf, trimmed } from "../../documents/document.js";
import { firstLineOf, type Place, placeOfLine } from "../../documents/places.js";
import { indentOf } from "../../documents/read-indented.js";
import type { Spec } from "../../documents/spec.js";
import type { Task } from "../../documents/tasks.js";
import { isTask } from "../../documents/tasks.js";
import { mayRead } from "../../io/reach.js";
import type { CodePlace } from "../../links/code-places.js";
import { placesIn, placesOfDiff } from "../../links/code-places.js";
import { editedRequirements } from "../../requirements/edited-requirements.js";
import type { Requirement } from "../../requirements/read-requirements.js";
import { definitionsOfId, isId } from "../../requirements/requirement-index.js";
import { mentionsIn } from "../../requirements/requirement-mentions.js";
import { namesSpec, resolveSeed, specsWithin } from "../../tree/seeds.js";
import { isArchived } from "../../tree/text-kinds.js";
import type { Tree } from "../../tree/tree.js";
import { tickedTasks } from "../../work/tasks-of-diff.js";

/** `requirements` are shown with their links, and `files` with what is behind them. Gaps are looked for in `specs`. */
export interface Target {
  readonly requirements: readonly Requirement[];
  readonly files?: (file: string) => boolean;
  readonly specs?: (spec: Spec) => boolean;
  /** The code whose governing requirements are asked for. */
  readonly places?: readonly CodePlace[];
  /** The tasks whose requirements are asked for. */
  readonly tasks?: readonly Task[];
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

/** The lines that `FILE:LINE` or `FILE:FIRST-LAST` names, if that file is code. */
export function placesNamed(tree: Tree, name: string): CodePlace[] | undefined {
  const [, typed, first, last = first] = /^(.+?)(?::|#L)(\d+)(?:-L?(\d+)|:\d+)?$/.exec(name.normalize("NFKC")) ?? [];
  const file = typed && fileTyped(tree, typed);
  if (!file || isMarkdown(file) || tree.at(file)) return undefined;
  const source = readSource(tree, file);
  const { end: count } = trimmed(documentOf(source), { start: 0, end: documentOf(source).lines.length });
  if (Number(first) < 1 || Number(first) > Math.min(Number(last), count))
    throw new IoriPromptError("USAGE", `${file} has lines 1 to ${count}, and not ${name.slice(typed.length + 1)}`);
  return placesIn([source], { start: Number(first) - 1, end: Math.min(Number(last), count) });
}

function fileTyped({ settings }: Tree, name: string): string | undefined {
  const { root, bases } = settings;
  const path = bases
    .map((base) => resolve(base, typedPath(name)))
    .find((each) => statOf(each) && isInside(root, each) && mayRead(settings, each));
  return path && pathFrom(root, path);
}

/** Each definition of a name, as far as the next that is no deeper. */
function placesDefining(tree: Tree, typed: string): CodePlace[] {
  const name = /^[\w$.:#]*?(\w+)(?:\(\))?$/.exec(typed)?.[1] ?? "";
  const defining = name ? codeOf(tree).sources.filter((source) => defines(source, name)) : [];
  return highest(defining, ({ file }) => Number(!isTest(file))).flatMap((source) => {
    const [{ lines }, line] = [documentOf(source), definitionsIn(source).get(name) ?? 1];
    const end = lines.findIndex(
      (row, at) => at >= line && /^\s*[\w@]/.test(row) && indentOf(row) <= indentOf(lines[line - 1] ?? ""),
    );
    return placesIn([source], { start: line - 1, end: end < 0 ? lines.length : end });
  });
}

export function targetOf(tree: Tree, all: readonly Requirement[], name: string | undefined): Target {
  const { conventions } = tree.settings;
  const live = all.filter(({ spec }) => !isArchived(spec, conventions));
  if (name === undefined) return { requirements: live, specs: () => true };
  const file = fileTyped(tree, name);
  if (
    file &&
    !isMarkdown(file) &&
    !tree.at(file) &&
    !tree.below(file).some((spec) => all.some((each) => each.spec === spec) || tree.partsOf(file).length > 0)
  ) {
    const files = (other: string) => `${other}/`.startsWith(`${file}/`);
    return { requirements: [], files, places: placesIn(codeOf(tree).sources.filter((source) => files(source.file))) };
  }

  const named = (/#/.test(name) && namesSpec(tree, name.split("#", 1)[0] as string) ? [] : [live, all])
    .map((some) => called(tree, some, name))
    .find(({ length }) => length > 0);
  if (named && !file) return { requirements: named };
  if (namesSpec(tree, name)) {
    const specs = specsWithin(tree, [name]);
    return { requirements: all.filter(({ spec }) => specs.has(spec)), specs: (spec) => specs.has(spec) };
  }
  const [, seed, text = ""] = /^(.+?)#(.+)$/s.exec(name.replace(/(?<=\.md):(?=\d+$)/, "#L")) ?? [];
  if (seed) {
    const specs = specsWithin(tree, [seed]);
    const atLine = all.filter(
      ({ spec, block }) =>
        specs.size === 1 && specs.has(spec) && /^L\d+$/.test(text) && hasLine(block, Number(text.slice(1))),
    );
    const starting = atLine.filter(({ block }) => `L${block.start + 1}` === text);
    if (starting.length > 0) return { requirements: starting };
    const within = called(
      tree,
      all.filter(({ spec }) => specs.has(spec)),
      text,
    );
    if (within.length > 0) return { requirements: within };
    if (atLine.length > 0) return { requirements: atLine.slice(-1) };
    const task = resolveSeed(tree, `${seed}#${text}`).task as Task;
    const { spec, place } = task;
    if (isTask(place, conventions)) return { requirements: [], tasks: [task] };
    const inside = all.filter((each) => each.spec === spec && holds(place, each.block));
    return { requirements: inside.length > 0 ? inside : [asRequirement(spec, place)] };
  }
  const defined = isId(name) ? definitionsOfId(tree, name) : [];
  if (defined.length > 0) return { requirements: defined.map(({ spec, block }) => asRequirement(spec, block)) };
  const places = placesDefining(tree, name);
  if (places.length > 0) return { requirements: [], places };
  const hint =
    didYouMean(name, [...new Set(live.map(({ id }) => id))]) ?? 'Run "iori-prompt trace" to see all requirements.';
  throw new IoriPromptError(
    "SEED_NOT_FOUND",
    lines(`"${name}" is no requirement, feature, source file or definition of this project`, hint),
  );
}

/** What a diff edits, and what it removes: that is known only from the diff, and may still be cited. */
export function targetOfDiff(tree: Tree, all: readonly Requirement[], diff: Diff): Target {
  const { files } = diff;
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
    places: placesOfDiff(tree, diff),
    tasks: tickedTasks(tree, diff),
  };
}
