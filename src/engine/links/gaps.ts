import { resolve } from "node:path";
import { groupBy, remember } from "../../core/base/data.js";
import { idKey, isMarkdown, nameOf } from "../../core/base/names.js";
import { listOf } from "../../core/base/near-match.js";
import { cleanText, plural } from "../../core/base/text.js";
import { statOf } from "../../core/files/paths.js";
import { isPart } from "../../core/select/reading-order.js";
import type { Spec } from "../documents/spec.js";
import { ignoredAmong } from "../io/git/files.js";
import type { TextFile } from "../privacy/text-file.js";
import { markOf } from "../requirements/marks.js";
import type { Requirement } from "../requirements/read-requirements.js";
import { definitionsOfId } from "../requirements/requirement-index.js";
import type { Mention } from "../requirements/requirement-mentions.js";
import { innermost } from "../tasks/task-lists.js";
import { featureOf } from "../tree/features.js";
import type { Snapshot } from "../tree/snapshot.js";
import { isArchived } from "../tree/text-kinds.js";
import type { Links } from "./links.js";
import type { TraceGap } from "./result.js";
import { retirementOf } from "./states.js";

/** Where tasks cite a smaller share of a feature's requirements, that is not how the team works. */
const CITED_SHARE = 0.2;

/** Nobody is expected to build a requirement that is retired or deferred. */
const isSetAside = (snapshot: Snapshot, each: Requirement) => retirementOf(snapshot, each) ?? markOf(each);

/** Requirements that are numbered alike, such as all `FR-…` or all criteria. */
const seriesOf = ({ kind, id }: Requirement) => (kind === "id" ? idKey(id).replace(/\d.*/, "") : kind);

/** Gives whether a team's tasks are expected to cite a requirement: they cite others of its series, in its feature. */
function expectedFinder(snapshot: Snapshot, all: readonly Requirement[], tasked: readonly Requirement[], links: Links) {
  const folderOf = (spec: Spec) => featureOf(snapshot, spec).folder;
  const groupOf = (each: Requirement) =>
    `${each.keys[0]?.startsWith("AC") ? each.spec.file : folderOf(each.spec)} ${seriesOf(each)}`;
  const sizes = groupBy(all, (each) => [groupOf(each)]);
  const cited = [...groupBy(tasked, (each) => [groupOf(each)])].flatMap(([group, some]) =>
    some.length >= CITED_SHARE * (sizes.get(group)?.length ?? 0) ? some.slice(0, 1) : [],
  );
  const [groups, series] = [new Set(cited.map(groupOf)), new Set(cited.map(seriesOf))];
  const withTasks = new Set(links.tasks.map(({ spec }) => folderOf(spec)));
  // A feature with no tasks at all is held to the habits of the others.
  return (each: Requirement) =>
    groups.has(groupOf(each)) ||
    (!withTasks.has(folderOf(each.spec)) &&
      (each.kind === "id" || each.kind === "criterion" || each.kind === "story") &&
      !isArchived(each.spec, snapshot.settings.conventions) &&
      series.has(seriesOf(each)));
}

/** Teams that plan by stories cite only those, so a task for a story covers its feature's other requirements. */
function coveredFinder(snapshot: Snapshot, tasked: readonly Requirement[]): (requirement: Requirement) => boolean {
  const folderOf = ({ spec }: Requirement) => featureOf(snapshot, spec).folder;
  const byStories = new Set(tasked.filter(({ kind }) => kind === "story").map(folderOf));
  return (each) => each.kind !== "story" && each.kind !== "criterion" && byStories.has(folderOf(each));
}

/** The requirements that no task cites. Where tasks hardly cite any of a series, that gives one note and no gap. */
export function untasked(
  snapshot: Snapshot,
  all: readonly Requirement[],
  shown: readonly Requirement[],
  links: Links,
): { gaps: TraceGap[]; notes: string[] } {
  const hasTask = (requirement: Requirement) =>
    links.of.get(requirement)?.some(({ kind, ambiguous }) => kind === "task" && !ambiguous);
  const tasked = [...links.of.keys()].filter(hasTask);
  const [isExpected, isCovered] = [expectedFinder(snapshot, all, tasked, links), coveredFinder(snapshot, tasked)];
  const gaps = shown
    .filter((each) => isExpected(each) && !hasTask(each) && !isSetAside(snapshot, each) && !isCovered(each))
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
    groupBy(others, (each) => [seriesOf(each)]).values(),
    (some) => (some[0] as Requirement).id,
  );
  const note = `the tasks seldom or never cite requirements such as ${listOf(examples, 3)} in ${listOf([...new Set(others.map(({ spec }) => spec.file))], 3)}, so a missing task is not reported there`;
  return { gaps, notes: others.length > 0 ? [note] : [] };
}

const TAKES_AWAY =
  /\b(?:remov|delet|renam|mov|drop|replac|migrat|deprecat)(?:e|es|ed|ing|al)?\b|削除|移動|廃止|置き?換|リネーム/i;

/** A file counts as missing only if none of the project has its name, for files are often put elsewhere than was planned. */
export function missingFiles(
  snapshot: Snapshot,
  { tasks, taskFiles }: Links,
  files: readonly string[],
  isShown: (spec: Spec) => boolean,
): TraceGap[] {
  const { root, conventions } = snapshot.settings;
  const names = new Set([...files, ...snapshot.specs.map(({ file }) => file)].map(nameOf));
  const endingOf = (name: string) => name.slice(name.lastIndexOf("."));
  const endings = new Set([...names].map(endingOf));
  const mayBeBuilt = (path: string) => /^\.|(?:^|\/)(?:dist|build|node_modules|target)\//.test(path);
  const done = innermost(tasks).filter(
    ({ spec, isDone, text }) => isDone && isShown(spec) && !isArchived(spec, conventions) && !TAKES_AWAY.test(text),
  );
  const named = done.flatMap((task) => taskFiles.missing.get(task) ?? []);
  const ignored = new Set(
    ignoredAmong(
      root,
      named.filter((path) => /^[^/.]+\/(?!.*\.\.)/.test(path)),
    ),
  );
  return done.flatMap((task) => {
    const { spec, place } = task;
    const missing = (taskFiles.missing.get(task) ?? []).filter(
      (path) =>
        /^[^/.]+\//.test(path) &&
        !isMarkdown(path) &&
        endings.has(endingOf(path)) &&
        !names.has(nameOf(path)) &&
        !mayBeBuilt(path) &&
        !ignored.has(path) &&
        !statOf(resolve(root, path)),
    );
    const message = `${place.label || "the task"} is done, but ${listOf(missing)} cannot be found`;
    return missing.length > 0 ? { kind: "missing_file", file: spec.file, line: place.start + 1, message } : [];
  });
}

/** A range may skip a number that is gone, and a note may cite a document that is not here. */
export function danglingReferences(
  snapshot: Snapshot,
  { dangling }: Links,
  isShown: (spec: TextFile) => boolean,
): TraceGap[] {
  const { conventions } = snapshot.settings;
  const quoted = new Map<TextFile, string[]>();
  const isQuoted = (spec: TextFile, { line }: Mention) =>
    remember(quoted, spec, () =>
      cleanText(spec.bytes.toString())
        .replace(/<!--.*?-->|^ *(```|~~~).*?^ *\1/gms, (text) => text.replace(/[^\n]+/g, ""))
        .split("\n"),
    )[line - 1]?.trim() === "";
  const isBinding = ({ file }: TextFile) =>
    isPart(conventions, file) || !conventions.is.secondary(file) || snapshot.at(file)?.style?.given !== undefined;
  const isPlain = ({ row, written }: Mention) =>
    row.includes(/[\d.]+$/.exec(written)?.[0] ?? "") && !/\.md\b/.test(row);
  const isOfCode = ({ file }: TextFile) => !snapshot.at(file);
  const real = dangling.filter(({ spec, mention }) =>
    isOfCode(spec)
      ? isShown(spec) &&
        mention.row.includes(mention.written) &&
        /^[A-Z]+[-_].*\d$/.test(mention.written) &&
        snapshot.withId(mention.written).length === 0 &&
        definitionsOfId(snapshot, mention.written).length === 0
      : isShown(spec) &&
        !conventions.is.archived(spec.file) &&
        isBinding(spec) &&
        isPlain(mention) &&
        !isQuoted(spec, mention) &&
        snapshot.withId(mention.written).length === 0,
  );
  // One ID that is not defined is one row, however many lines have it.
  const byId = groupBy(real, ({ spec, mention }) => [
    `${isOfCode(spec) ? "" : featureOf(snapshot, snapshot.at(spec.file) as Spec).folder} ${mention.keys[0]}`,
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
