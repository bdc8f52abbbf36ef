// What a trace is of.

import { resolve } from "node:path";
import { hasLine, holds } from "../../../core/base/blocks.js";
import { highest } from "../../../core/base/data.js";
import { IoriPromptError, lines } from "../../../core/base/error.js";
import { idKey, isMarkdown, slugKey } from "../../../core/base/names.js";
import { didYouMean } from "../../../core/base/near-match.js";
import type { Diff } from "../../../core/diff/diff.js";
import { isInside, pathFrom, statOf, typedPath } from "../../../core/files/paths.js";
import { defines, definitionsNamed, outlineOf } from "../../code/outline.js";
import { isTest, readSource, sourcesOf } from "../../code/source-files.js";
import { trimmed } from "../../documents/document.js";
import { firstLineOf, type Place, placeOfLine } from "../../documents/places.js";
import type { Spec } from "../../documents/spec.js";
import { isTask, type Task } from "../../documents/tasks.js";
import { mayRead } from "../../io/reach.js";
import { type CodePlace, placesIn, placesOfDiff } from "../../links/code-places.js";
import { tickedTasks } from "../../links/tasks-of-diff.js";
import type { TextFile } from "../../privacy/text-file.js";
import { editedRequirements } from "../../requirements/edited-requirements.js";
import type { Requirement } from "../../requirements/read-requirements.js";
import { definitionsOfId, isId } from "../../requirements/requirement-index.js";
import { mentionsIn } from "../../requirements/requirement-mentions.js";
import { namesSpec, resolveSeed, specsWithin } from "../../tree/seeds.js";
import type { Snapshot } from "../../tree/snapshot.js";
import { isArchived } from "../../tree/text-kinds.js";

/** `requirements` are shown with their links, and `files` with what is behind them. Gaps are looked for in `specs`. */
export interface Target {
  readonly requirements: readonly Requirement[];
  readonly files?: (file: string) => boolean;
  readonly specs?: (spec: TextFile) => boolean;
  /** The code whose governing requirements are asked for. */
  readonly places?: readonly CodePlace[];
  /** The tasks whose requirements are asked for. */
  readonly tasks?: readonly Task[];
}

/** Anything that has an ID can be traced, such as a decision of the design. */
const asRequirement = (spec: Spec, place: Place): Requirement => ({
  id: place.label || place.words,
  kind: place.label ? "id" : "named",
  spec,
  block: place,
  text: firstLineOf(spec, place),
  keys: [place.label ? idKey(place.label) : `#${slugKey(place.words)}`],
});

function called(snapshot: Snapshot, among: readonly Requirement[], name: string): Requirement[] {
  const keys = [
    `#${slugKey(name)}`,
    `R${name}`,
    ...mentionsIn(name, /^/g, snapshot.settings.conventions).flatMap((each) => each.keys.slice(0, 1)),
  ];
  return among.filter((each) => each.keys.some((key) => keys.includes(key)) || idKey(each.id) === idKey(name));
}

/** The lines that `FILE:LINE` or `FILE:FIRST-LAST` names, if that file is code. */
export function placesNamed(snapshot: Snapshot, name: string): CodePlace[] | undefined {
  const [, typed, first, last = first] = /^(.+?)(?::|#L)(\d+)(?:-L?(\d+)|:\d+)?$/.exec(name.normalize("NFKC")) ?? [];
  const file = typed && fileTyped(snapshot, typed);
  if (!file || isMarkdown(file) || snapshot.at(file)) return undefined;
  const source = readSource(snapshot, file);
  const { lines: rows } = outlineOf(source);
  const { end: count } = trimmed({ lines: rows }, { start: 0, end: rows.length });
  if (Number(first) < 1 || Number(first) > Math.min(Number(last), count))
    throw new IoriPromptError("USAGE", `${file} has lines 1 to ${count}, and not ${name.slice(typed.length + 1)}`);
  return placesIn(snapshot, [source], { start: Number(first) - 1, end: Math.min(Number(last), count) });
}

function fileTyped({ settings }: Snapshot, name: string): string | undefined {
  const { root, bases } = settings;
  const path = bases
    .map((base) => resolve(base, typedPath(name)))
    .find((each) => statOf(each) && isInside(root, each) && mayRead(settings, each));
  return path && pathFrom(root, path);
}

/** The places of each definition of a name. One in a test counts only if there is no other. */
function placesDefining(snapshot: Snapshot, typed: string): CodePlace[] {
  const name = /^[\w$.:#]*?(\w+)(?:\(\))?$/.exec(typed)?.[1] ?? "";
  const defining = name ? sourcesOf(snapshot).sources.filter((source) => defines(source, name)) : [];
  return highest(defining, ({ file }) => Number(!isTest(file))).flatMap((source) =>
    definitionsNamed(source, name).flatMap((definition) => placesIn(snapshot, [source], definition)),
  );
}

export function targetOf(snapshot: Snapshot, all: readonly Requirement[], name: string | undefined): Target {
  const { conventions } = snapshot.settings;
  const live = all.filter(({ spec }) => !isArchived(spec, conventions));
  if (name === undefined) return { requirements: all, specs: () => true };
  const file = fileTyped(snapshot, name);
  if (
    file &&
    !isMarkdown(file) &&
    !snapshot.at(file) &&
    !snapshot.below(file).some((spec) => all.some((each) => each.spec === spec) || snapshot.partsOf(file).length > 0)
  ) {
    const files = (other: string) => `${other}/`.startsWith(`${file}/`);
    return {
      requirements: [],
      files,
      places: placesIn(
        snapshot,
        sourcesOf(snapshot).sources.filter((source) => files(source.file)),
      ),
    };
  }

  const named = (/#/.test(name) && namesSpec(snapshot, name.split("#", 1)[0] as string) ? [] : [live, all])
    .map((some) => called(snapshot, some, name))
    .find(({ length }) => length > 0);
  if (named && !file) return { requirements: named };
  if (namesSpec(snapshot, name)) {
    const specs = specsWithin(snapshot, [name]);
    return { requirements: all.filter(({ spec }) => specs.has(spec)), specs: (spec) => specs.has(spec as Spec) };
  }
  const [, seed, text = ""] = /^(.+?)#(.+)$/s.exec(name.replace(/(?<=\.md):(?=\d+$)/, "#L")) ?? [];
  if (seed) {
    const specs = specsWithin(snapshot, [seed]);
    const atLine = all.filter(
      ({ spec, block }) =>
        specs.size === 1 && specs.has(spec) && /^L\d+$/.test(text) && hasLine(block, Number(text.slice(1))),
    );
    const starting = atLine.filter(({ block }) => `L${block.start + 1}` === text);
    if (starting.length > 0) return { requirements: starting };
    const within = called(
      snapshot,
      all.filter(({ spec }) => specs.has(spec)),
      text,
    );
    if (within.length > 0) return { requirements: within };
    if (atLine.length > 0) return { requirements: atLine.slice(-1) };
    const task = resolveSeed(snapshot, `${seed}#${text}`).task as Task;
    const { spec, place } = task;
    if (isTask(place, conventions)) return { requirements: [], tasks: [task] };
    if (conventions.requirementLabel.test(place.label) && place.kind !== "heading" && place.kind !== "given")
      throw new IoriPromptError(
        "SEED_NOT_FOUND",
        `${place.label} is not defined. It is only mentioned, at ${spec.file}:${place.start + 1}`,
      );
    const inside = all.filter((each) => each.spec === spec && holds(place, each.block));
    return { requirements: inside.length > 0 ? inside : [asRequirement(spec, place)] };
  }
  const defined = isId(name) ? definitionsOfId(snapshot, name) : [];
  if (defined.length > 0) return { requirements: defined.map(({ spec, block }) => asRequirement(spec, block)) };
  const places = placesDefining(snapshot, name);
  if (places.length > 0) return { requirements: [], places };
  const hint =
    didYouMean(name, [...new Set(live.map(({ id }) => id))]) ?? 'Run "iori-prompt trace" to see all requirements.';
  throw new IoriPromptError(
    "SEED_NOT_FOUND",
    lines(`"${name}" is not a requirement, feature, source file or definition of this project`, hint),
  );
}

/** What a diff edits, and what it removes: that is known only from the diff, and may still be cited. */
export function targetOfDiff(snapshot: Snapshot, all: readonly Requirement[], diff: Diff): Target {
  const { files } = diff;
  const { requirementLabel, requirementName } = snapshot.settings.conventions;
  const edited = new Set(editedRequirements(snapshot, files));
  const removed = files.flatMap(({ file, rows }) => {
    const spec = snapshot.at(file);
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
              kind: name ? "named" : "id",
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
    files: (file) => changed.has(file) && !snapshot.at(file),
    places: placesOfDiff(snapshot, diff),
    tasks: tickedTasks(snapshot, diff),
  };
}
