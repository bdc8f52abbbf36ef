import { resolve } from "node:path";
import { attempt } from "../../../core/base/error.js";
import { isMarkdown } from "../../../core/base/names.js";
import { readSource, type SourceFile } from "../../code/source-files.js";
import { privateAmong } from "../../io/private-files.js";
import { reasonToWithhold } from "../../io/reach.js";
import { fileFinder } from "../../tasks/named-files.js";
import type { Snapshot } from "../../tree/snapshot.js";
import type { Clue } from "./clues.js";

/**
 * The files that the work itself names, by their paths or by an end that only one has. These may be of any kind, but not
 * among `specs`, which are in the prompt already. One that cannot come gets a warning.
 */
export function namedSources(
  snapshot: Snapshot,
  clues: readonly Clue[],
  sources: readonly SourceFile[],
  specs: ReadonlySet<string>,
): SourceFile[] {
  const { root, warn, excludes } = snapshot.settings;
  const byFile = new Map(sources.map((source) => [source.file, source]));
  const find = fileFinder(snapshot, [...byFile.keys()]);
  const files = clues.flatMap(({ text, file }) => find(text, file).found);
  return [...new Set(files)].flatMap((file) => {
    if (specs.has(file) || (isMarkdown(file) && excludes(file))) return [];
    const withheld = reasonToWithhold(snapshot.settings, resolve(root, file));
    const leftOut = (why: string) => warn(`the work names ${file}, which is left out, as ${why}`);
    const isPrivate = !byFile.has(file) && privateAmong(root, [file]).size > 0;
    if (withheld) leftOut(withheld === "outside" ? "outside the project" : withheld);
    else if (isPrivate) leftOut("it is private. Add it with --attach if you mean to send it");
    const source =
      withheld || isPrivate
        ? undefined
        : (byFile.get(file) ??
          attempt(
            () => readSource(snapshot, file),
            ({ message }) => leftOut(message),
          ));
    const isEmpty = source && !/\S/.test(source.bytes.toString("latin1", 0, 10_000));
    if (isEmpty) leftOut("it is empty");
    return source && !isEmpty ? source : [];
  });
}
