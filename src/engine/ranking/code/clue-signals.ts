// Which files the paths and the names in some clues point to.
import { memoized, remember } from "../../../core/base/data.js";
import { slugKey } from "../../../core/base/names.js";
import { modulesAmong, namesIn } from "../../code/names.js";
import { defines } from "../../code/outline.js";
import { isTest, type SourceFile } from "../../code/source-files.js";
import type { Reason } from "../../links/reasons.js";
import type { FileFinder } from "../../tasks/named-files.js";
import { findTerms, type Posting } from "../../words/find-terms.js";
import { INDIRECT_WEIGHT } from "../../words/query.js";
import type { Clue } from "./clues.js";

const BOUNDS = {
  names: 150,
  /** A name that more files have is not looked up, and a path that could mean more files means none. */
  commonName: 200,
  namesakes: 30,
};

/** How surely a file is named, from 0 to 1, and by what. */
export interface Naming {
  readonly file: string;
  readonly value: number;
  readonly reason: Reason;
}

/** What looks like a folder's path, as in "under `src/pay/`". */
const foldersIn = (text: string): string[] =>
  text.match(/(?<![\w./-])(?:[\w@.-]{1,60}\/){1,12}[\w-]{1,60}(?=\/?(?:[\s`)、。]|\*|$))/g) ?? [];

/** A path that could mean several files says less of each, and so does a folder. */
export function namedByPath(files: readonly string[], find: FileFinder, clues: readonly Clue[]): Naming[] {
  const below = memoized(10_000, (folder) => files.filter((file) => file.startsWith(folder)));
  return clues.flatMap(({ text, weight, source }) => {
    const { found, unsure } = find(text);
    const meant = [...found.map((file) => [file]), ...unsure, ...foldersIn(text).map((path) => below(`${path}/`))];
    const reason = { kind: "named", by: source } as const;
    return meant.flatMap((some) =>
      some.length > BOUNDS.namesakes
        ? []
        : some.map((file) => ({ file, value: weight / Math.sqrt(some.length), reason })),
    );
  });
}

/** The names that the clues have, each with its weight, the weightiest first. */
export function weightedNames(clues: readonly Clue[]): Map<string, number> {
  const weights = new Map<string, number>();
  for (const { text, weight } of clues.toSorted((a, b) => b.weight - a.weight))
    for (const name of namesIn(text)) if (weights.size < BOUNDS.names) remember(weights, name, () => weight);
  return weights;
}

export const searchTermsOfNames = (names: readonly string[]): string[] => names.map((name) => name.toLowerCase());

export type Definers = ReadonlyMap<string, { users: readonly SourceFile[]; defining: readonly SourceFile[] }>;

/** For each name, the files that have it, and those of them that define it. */
export function definersOf(
  sources: readonly SourceFile[],
  names: readonly string[],
  postings = findTerms(sources, searchTermsOfNames(names)),
): Definers {
  return new Map(
    names.map((name, at) => {
      const some = (postings[at] as Posting).places.map((index) => sources[index] as SourceFile);
      const users = some.length > BOUNDS.commonName ? [] : some.filter(({ bytes }) => bytes.includes(name));
      return [name, { users, defining: users.filter((source) => defines(source, name)) }];
    }),
  );
}

/** The files that define a name, or that are called so. Where several do, each counts for less. */
export function namedByDefinition(
  sources: readonly SourceFile[],
  weights: ReadonlyMap<string, number>,
  definers: Definers,
): Naming[] {
  return [...definers].flatMap(([name, { defining }]) => {
    const all = [...new Set([...defining, ...(modulesAmong(sources).get(slugKey(name)) ?? [])])];
    const value = (weights.get(name) as number) / Math.max(all.filter(({ file }) => !isTest(file)).length, 1);
    return all.map(({ file }) => ({ file, value, reason: { kind: "defines", name } as const }));
  });
}

/** One naming for each file. The strongest gives the reason, and each further one closes a part of the gap to 1. */
export function strongestNamings(namings: readonly Naming[]): Map<string, Naming> {
  const byFile = new Map<string, Naming>();
  for (const each of namings.toSorted((a, b) => b.value - a.value)) {
    const known = byFile.get(each.file);
    byFile.set(
      each.file,
      known ? { ...known, value: known.value + (1 - known.value) * each.value * INDIRECT_WEIGHT } : each,
    );
  }
  return byFile;
}
