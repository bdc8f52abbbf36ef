// What a change claims and does not do, or takes away.

import { groupBy } from "../../core/base/data.js";
import { isMarkdown, nameOf } from "../../core/base/names.js";
import { listOf } from "../../core/base/near-match.js";
import { clipped } from "../../core/base/text.js";
import type { Diff } from "../../core/diff/diff.js";
import { AUDIT_FILE } from "../../core/files/own-output.js";
import { CODE_CONVENTIONS } from "../code/conventions.js";
import { moduleKeyOf } from "../code/names.js";
import { isTest, kindAt, sourcesOf } from "../code/source-files.js";
import type { Task } from "../documents/tasks.js";
import { textFile } from "../privacy/text-file.js";
import { anyCitation, hintFor } from "../requirements/requirement-mentions.js";
import { fileFinder } from "../tasks/named-files.js";
import { innermost } from "../tasks/task-lists.js";
import type { Snapshot } from "../tree/snapshot.js";
import { citationsInCode, citingAmong } from "./code-citations.js";
import type { Links } from "./links.js";
import type { TraceGap } from "./result.js";
import { retirementOf } from "./states.js";

/** What a task that names no source file does where it needs no code: to write documents, or to look, run or decide. */
const NO_CODE = new RegExp(
  [
    String.raw`^\W*(?:\[[^\]]*\]\s*)*(?:manually |re-?)?(?:verify|validate|check|confirm|ensure|review|run|execute|inspect|measure|investigate|research|analy[sz]e|audit|identify|evaluate|decide|discuss|read|ask|document|deploy|release|publish|commit|merge|tag|archive|test (?:that|with|on|in)|perform)\b`,
    String.raw`\b(?:manual(?:ly)?|by hand|checkpoint|docs?|documentation|readme|changelog|quickstart|smoke)\b|\.mdx?\b`,
    "(?:確認|検証|調査|検討|レビュー|実行|計測)(?:する|を行う)?[。\\s]*$|手動|目視|ドキュメント|文書|チェックポイント",
  ].join("|"),
  "i",
);

const isCodeFile = (file: string) => !isMarkdown(file) && !CODE_CONVENTIONS.prose.test(file);

function tickedWithoutCode(snapshot: Snapshot, diff: Diff, ticked: readonly Task[]): TraceGap[] {
  if (ticked.length === 0) return [];
  const { sources } = sourcesOf(snapshot);
  const changed = [...diff.files, ...diff.leftOut]
    .map(({ file }) => file)
    .filter((file) => isCodeFile(file) && !snapshot.at(file) && nameOf(file) !== AUDIT_FILE);
  // A file is often put elsewhere than was planned.
  const modules = groupBy(changed, (file) => [moduleKeyOf(file)]);
  const isChanged = (named: string) => modules.get(moduleKeyOf(named))?.some((file) => isTest(named) || !isTest(file));
  const find = fileFinder(
    snapshot,
    sources.map(({ file }) => file),
  );
  const endingOf = (file: string) => file.slice(file.lastIndexOf("."));
  const endings = new Set(sources.map(({ file }) => endingOf(file)));
  return innermost(ticked).flatMap(({ spec, place, text }): TraceGap[] => {
    const { found, missing, unsure } = find(text, spec.file);
    const named = [
      ...found,
      ...unsure.flat(),
      ...missing.filter((path) => path.includes("/") && endings.has(endingOf(path))),
    ].filter((file) => isCodeFile(file) && !CODE_CONVENTIONS.noLogic.test(file));
    const needsNoCode = NO_CODE.test(place.words.slice(place.label.length).trim());
    const isDone = named.length > 0 ? named.some(isChanged) : needsNoCode || changed.length > 0;
    const lack = named.length > 0 ? `none of the files that it names (${listOf([...new Set(named)], 3)})` : "no code";
    const message = `${place.label || `"${clipped(place.words, 60)}"`} is ticked, but the diff changes ${lack}`;
    return isDone ? [] : [{ kind: "ticked_without_code", file: spec.file, line: place.start + 1, message }];
  });
}

function lostTests(snapshot: Snapshot, { files }: Diff, links: () => Links): TraceGap[] {
  const removed = files.flatMap(({ file, rows }) => {
    // Only Rust has tests among its code.
    const source = file.endsWith(".rs") && sourcesOf(snapshot).sources.find((each) => each.file === file);
    const gone = rows.filter(
      ({ mark, text, now }) =>
        mark === "-" &&
        (isTest(file) || /^\s*#\[(?:cfg\()?test/.test(text) || (source && kindAt(source, now) === "test")),
    );
    const text = (gone.length > 0 && isCodeFile(file) ? rows : [])
      .flatMap((row) => (row.mark === "-" ? row.text : []))
      .join("\n");
    return text ? { ...textFile(file, Buffer.from(text), snapshot.settings), isSource: true as const } : [];
  });
  const { conventions } = snapshot.settings;
  const any = anyCitation(conventions);
  const citing = citingAmong(snapshot, removed, any);
  if (citing.length === 0) return [];
  const { features } = links().taskFiles;
  const requirementGroupsOf = (file: string) => features.get(file);
  const lost = citationsInCode(snapshot, citing, requirementGroupsOf).filter(
    ({ requirements }) => requirements.length > 0,
  );
  if (lost.length === 0) return [];
  const hint = hintFor(
    lost.flatMap(({ requirements }) => requirements),
    conventions,
  );
  const tested = new Set(
    citationsInCode(snapshot, citingAmong(snapshot, sourcesOf(snapshot).sources, hint), requirementGroupsOf).flatMap(
      ({ source, mention, requirements }) => (kindAt(source, mention.line) === "test" ? requirements : []),
    ),
  );
  // A mention that may be of several features has lost a test only if none of them has one.
  const untested = lost.flatMap(({ source, requirements, isAmbiguous }) => {
    const bare = requirements.filter((each) => !tested.has(each) && !retirementOf(snapshot, each));
    const meant = !isAmbiguous ? bare : bare.length === requirements.length ? bare.slice(0, 1) : [];
    return meant.map((requirement) => [requirement, { from: source.file, isAmbiguous }] as const);
  });
  return Array.from(new Map(untested), ([{ id, spec, block }, { from, isAmbiguous }]) => ({
    kind: "lost_test",
    file: spec.file,
    line: block.start + 1,
    message: `the last test that cites ${id}${isAmbiguous ? ", of this feature or another," : ""} is removed from ${from}`,
  }));
}

export const gapsOfDiff = (snapshot: Snapshot, diff: Diff, ticked: readonly Task[], links: () => Links): TraceGap[] => [
  ...tickedWithoutCode(snapshot, diff, ticked),
  ...lostTests(snapshot, diff, links),
];
