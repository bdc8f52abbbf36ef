// What a person would open for a task, before any match of words: the definitions of its names, their callers, and the
// tests of the code that it changes.

import { groupBy, highest } from "../../../core/base/data.js";
import { moduleKeyOf, modulesAmong, namesIn } from "../../code/names.js";
import { definitionsNamed } from "../../code/outline.js";
import { ASIDE_WEIGHT, isTest, type SourceFile } from "../../code/source-files.js";
import type { Reason } from "../../links/reasons.js";
import type { FileFinder } from "../../tasks/named-files.js";
import { INDIRECT_WEIGHT } from "../../words/query.js";
import type { Definers } from "./clue-signals.js";
import type { Clues } from "./clues.js";

/** The least score of such a passage, where the best of all is about 1. What only a passage of the specs names has that of their clues. */
const OPENED_SCORE = 0.8;
/** A name that more files define means none of them. Tests come for the first few files of code. */
const BOUNDS = { definers: 2, callers: 3, tested: 5, tests: 4 };

/** A reason to show one passage of a file: that of a line, or else the best. */
export interface Opening {
  readonly source: SourceFile;
  readonly line?: number;
  readonly score: number;
  readonly reason: Reason;
}

const quotedNames = (texts: readonly string[]) =>
  namesIn(texts.flatMap((text) => text.match(/`[^`\n/]{3,200}`/g) ?? []).join("\n"));

function firstCall({ bytes }: SourceFile, name: string): number | undefined {
  const text = bytes.toString("latin1");
  const at = text.search(new RegExp(String.raw`\b${name}\(`));
  return at < 0 ? undefined : text.slice(0, at).split("\n").length;
}

/** `isLikely` says which of the files that share a name are meant. */
export function openedByName(clues: Clues, definers: Definers, isLikely: (source: SourceFile) => boolean): Opening[] {
  const own = namesIn(clues.own.map(({ text }) => text).join("\n"));
  const cited = quotedNames(clues.specs.flatMap(({ text, isClose }) => (isClose ? text : [])));
  return [...new Set([...own, ...cited])].flatMap((name) => {
    const { users = [], defining = [] } = definers.get(name) ?? {};
    const owners = defining.filter(({ file }) => !isTest(file));
    if (owners.length === 0 || owners.length > BOUNDS.definers) return [];
    const definitions = owners
      .filter((source) => owners.length === 1 || isLikely(source))
      .map((source) => ({
        source,
        line: definitionsNamed(source, name)[0]?.line,
        score: own.includes(name) ? OPENED_SCORE : INDIRECT_WEIGHT,
        reason: { kind: "defines" as const, name },
      }));
    const callers = (own.includes(name) ? users : []).flatMap((source) => {
      const line = !owners.includes(source) && !isTest(source.file) && firstCall(source, name);
      return line ? { source, line, score: OPENED_SCORE, reason: { kind: "calls" as const, name } } : [];
    });
    return [...definitions, ...(callers.length > BOUNDS.callers ? [] : callers)];
  });
}

/** The files that the closest passages of the specs name. A passage that names many is a list, and means none of them. */
export function openedByPath({ specs }: Clues, find: FileFinder, sources: readonly SourceFile[]): Opening[] {
  return specs.flatMap(({ text, source: by, isClose }) => {
    const files = isClose ? find(text).found : [];
    if (files.length === 0 || files.length > BOUNDS.callers) return [];
    return sources
      .filter(({ file }) => files.includes(file))
      .map((source) => ({
        source,
        score: INDIRECT_WEIGHT,
        reason: { kind: "named" as const, by },
      }));
  });
}

/** Of the files that are called as this one is, the test of some code or the code of a test: the nearest, and then the best. */
function partnerOf(
  { file }: SourceFile,
  sources: readonly SourceFile[],
  order: ReadonlyMap<SourceFile, number>,
): SourceFile | undefined {
  const folders = new Set(file.split("/"));
  const alike = modulesAmong(sources)
    .get(moduleKeyOf(file))
    ?.filter((other) => isTest(other.file) !== isTest(file));
  return highest(
    alike ?? [],
    (other) => other.file.split("/").filter((part) => folders.has(part)).length + (order.get(other) ?? 0),
  )[0];
}

/** The code that the work's own tests are of. */
export const subjectsToOpen = (
  order: ReadonlyMap<SourceFile, number>,
  sources: readonly SourceFile[],
  named: ReadonlySet<SourceFile>,
): Opening[] =>
  [...named].flatMap((test) => {
    const source = isTest(test.file) && partnerOf(test, sources, order);
    return source ? { source, score: OPENED_SCORE, reason: { kind: "testedBy" as const, file: test.file } } : [];
  });

/** The tests that are named after the best files, and then those that rank well by themselves. A task that names a test has said which. */
export function testsToOpen(
  order: ReadonlyMap<SourceFile, number>,
  sources: readonly SourceFile[],
  named: ReadonlySet<SourceFile>,
): Opening[] {
  const namesTest = [...named].some(({ file }) => isTest(file));
  const ranked = [...order].filter(([source]) => !namesTest || named.has(source));
  const paired = ranked
    .filter(([{ file }]) => !isTest(file))
    .slice(0, BOUNDS.tested)
    .flatMap(([code, share]) => {
      const source = partnerOf(code, sources, order);
      return source ? { source, score: share, reason: { kind: "tests" as const, file: code.file } } : [];
    });
  const alone = ranked
    .filter(([{ file }]) => isTest(file))
    .map(([source, share]) => ({
      source,
      score: Math.min(1, share / ASIDE_WEIGHT),
      reason: { kind: "modelTest" as const },
    }));
  const best = [...paired, ...alone.slice(0, 2)].sort((a, b) => b.score - a.score);
  return [...groupBy(best, ({ source }) => [source]).values()]
    .map(([first]) => first as Opening)
    .slice(0, BOUNDS.tests);
}
