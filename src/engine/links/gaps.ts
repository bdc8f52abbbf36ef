import { resolve } from "node:path";
import { groupBy, memoized, remember } from "../../core/base/data.js";
import { folderOf, isMarkdown, nameOf } from "../../core/base/names.js";
import { listOf } from "../../core/base/near-match.js";
import { cleanText, plural } from "../../core/base/text.js";
import { statOf } from "../../core/files/paths.js";
import { isPart } from "../../core/select/reading-order.js";
import type { Spec } from "../documents/spec.js";
import type { Requirement } from "../requirements/read-requirements.js";
import { definitionsOfId, styleOf } from "../requirements/requirement-index.js";
import type { Mention } from "../requirements/requirement-mentions.js";
import { innermost } from "../tasks/task-lists.js";
import { featureOf } from "../tree/features.js";
import { isArchived } from "../tree/text-kinds.js";
import type { Tree } from "../tree/tree.js";
import type { Links } from "./links.js";
import type { TraceGap } from "./result.js";

/** Where tasks cite a smaller share of a feature's requirements, that is not how the team works. */
const CITED_SHARE = 0.2;

/** Where the tasks hardly cite the requirements of some style, the team does not work so. That is one note, and no gap. */
export function untasked(
  tree: Tree,
  all: readonly Requirement[],
  shown: readonly Requirement[],
  links: Links,
): { gaps: TraceGap[]; notes: string[] } {
  const hasTask = (requirement: Requirement) =>
    links.of.get(requirement)?.some(({ kind, ambiguous }) => kind === "task" && !ambiguous);
  const groupOf = ({ spec, keys }: Requirement) => `${featureOf(tree, spec).folder} ${styleOf(keys[0])}`;
  const tasked = [...links.of.keys()].filter(hasTask);
  const sizes = groupBy(all, (each) => [groupOf(each)]);
  const cited = [...groupBy(tasked, (each) => [groupOf(each)])].filter(
    ([group, some]) => some.length >= CITED_SHARE * (sizes.get(group)?.length ?? 0),
  );
  const groups = new Set(cited.map(([group]) => group));
  const styles = new Set(cited.map(([, [first]]) => styleOf(first?.keys[0])));
  const withTasks = new Set(
    [...new Set(links.tasks.map(({ spec }) => spec))].map((spec) => featureOf(tree, spec).folder),
  );
  const isExpected = (each: Requirement) =>
    groups.has(groupOf(each)) ||
    (!withTasks.has(featureOf(tree, each.spec).folder) &&
      styleOf(each.keys[0]) !== "#" &&
      styles.has(styleOf(each.keys[0])));
  // Teams plan by stories. A criterion is a part of one, and another requirement serves any of its feature's.
  const storyOf = ({ spec, keys }: Requirement) =>
    `${featureOf(tree, spec).folder} ${styleOf(keys[0]) === "R" ? keys.at(-1) : styleOf(keys[0]) === "US" ? "US" : ""}`;
  const planned = new Set(tasked.filter(({ keys }) => /^(?:R|US)\d/.test(keys[0] ?? "")).map(storyOf));
  const isPlanned = (each: Requirement) =>
    styleOf(each.keys[0]) !== "US" && planned.has(styleOf(each.keys[0]) === "R" ? storyOf(each) : `${storyOf(each)}US`);
  const gaps = shown
    .filter((each) => isExpected(each) && !hasTask(each) && !each.isWithdrawn && !isPlanned(each))
    .map(
      ({ id, spec, block }): TraceGap => ({
        kind: "no_task",
        file: spec.file,
        line: block.start + 1,
        message: `no task cites ${id}`,
      }),
    );
  const others = shown.filter((each) => !isExpected(each));
  const examples = Array.from(
    groupBy(others, ({ keys }) => [styleOf(keys[0])]).values(),
    (some) => (some[0] as Requirement).id,
  );
  const note = `the tasks seldom or never cite requirements such as ${listOf(examples, 3)} in ${listOf([...new Set(others.map(({ spec }) => spec.file))], 3)}, so the lack of a task is no gap there`;
  return { gaps, notes: others.length > 0 ? [note] : [] };
}

const TAKES_AWAY =
  /\b(?:remov|delet|renam|mov|drop|replac|migrat|deprecat)(?:e|es|ed|ing|al)?\b|削除|移動|廃止|置き?換|リネーム/i;

/** A file counts as missing only if none of the project has its name, for files are often put elsewhere than was planned. */
export function missingFiles(
  tree: Tree,
  { tasks, taskFiles }: Links,
  files: readonly string[],
  isShown: (spec: Spec) => boolean,
): TraceGap[] {
  const { root, isIgnored, conventions } = tree.settings;
  const names = new Set([...files, ...tree.specs.map(({ file }) => file)].map(nameOf));
  const endingOf = (name: string) => name.slice(name.lastIndexOf("."));
  const endings = new Set([...names].map(endingOf));
  const isIgnoredFolder = memoized(
    100_000,
    (folder) => statOf(resolve(root, folder)) !== undefined && isIgnored(resolve(root, folder), true),
  );
  const mayBeIgnored = (path: string) =>
    /^\.|(?:^|\/)(?:dist|build|node_modules|target)\//.test(path) || isIgnoredFolder(folderOf(path));
  const done = innermost(tasks).filter(
    ({ spec, isDone, text }) => isDone && isShown(spec) && !isArchived(spec, conventions) && !TAKES_AWAY.test(text),
  );
  return done.flatMap((task) => {
    const { spec, place } = task;
    const missing = (taskFiles.missing.get(task) ?? []).filter(
      (path) =>
        /^[^/.]+\//.test(path) &&
        !isMarkdown(path) &&
        endings.has(endingOf(path)) &&
        !names.has(nameOf(path)) &&
        !mayBeIgnored(path),
    );
    const message = `${place.label || "the task"} is done, but ${listOf(missing)} cannot be found`;
    return missing.length > 0 ? { kind: "missing_file", file: spec.file, line: place.start + 1, message } : [];
  });
}

/** A range may pass over a number that is gone, and a note may cite a document that is not here. */
export function danglingReferences(tree: Tree, { dangling }: Links, isShown: (spec: Spec) => boolean): TraceGap[] {
  const { conventions } = tree.settings;
  const quoted = new Map<Spec, string[]>();
  const isQuoted = (spec: Spec, { line }: Mention) =>
    remember(quoted, spec, () =>
      cleanText(spec.bytes.toString())
        .replace(/<!--.*?-->|^ *(```|~~~).*?^ *\1/gms, (text) => text.replace(/[^\n]+/g, ""))
        .split("\n"),
    )[line - 1]?.trim() === "";
  const isBinding = ({ file }: Spec) => isPart(conventions, file) || !conventions.is.secondary(file);
  const isPlain = ({ row, written }: Mention) =>
    row.includes(/[\d.]+$/.exec(written)?.[0] ?? "") && !/\.md\b/.test(row);
  const isOfCode = ({ file }: Spec) => !tree.at(file);
  const real = dangling.filter(({ spec, mention }) =>
    isOfCode(spec)
      ? isShown(spec) &&
        mention.row.includes(mention.written) &&
        /^[A-Z]+[-_].*\d$/.test(mention.written) &&
        tree.withId(mention.written).length === 0 &&
        definitionsOfId(tree, mention.written).length === 0
      : isShown(spec) &&
        !isArchived(spec, conventions) &&
        isBinding(spec) &&
        isPlain(mention) &&
        !isQuoted(spec, mention) &&
        tree.withId(mention.written).length === 0,
  );
  // One ID that is not defined is one row, however many lines have it.
  const byId = groupBy(real, ({ spec, mention }) => [
    `${isOfCode(spec) ? "" : featureOf(tree, spec).folder} ${mention.keys[0]}`,
  ]);
  return Array.from(byId.values(), ([first, ...others]) => {
    const { spec, mention } = first as (typeof real)[number];
    const more = others.length > 0 ? `, and is cited at ${plural(others.length, "more place")}` : "";
    return {
      kind: "dangling_reference",
      file: spec.file,
      line: mention.line,
      message: `${mention.written.trim()} is not defined${more}`,
    };
  });
}

export const duplicateIds = (requirements: readonly Requirement[]): TraceGap[] =>
  requirements.flatMap(({ id, spec: { file }, block, twins = [] }) =>
    twins.map(
      ({ start }): TraceGap => ({
        kind: "duplicate_id",
        file,
        line: start + 1,
        message: `${id} is already the ID of the requirement at line ${block.start + 1}`,
      }),
    ),
  );
