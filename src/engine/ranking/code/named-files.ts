import { resolve } from "node:path";
import { attempt } from "../../../core/base/error.js";
import { isMarkdown } from "../../../core/base/names.js";
import { readSource } from "../../code/source-files.js";
import type { Spec } from "../../documents/spec.js";
import { privateAmong } from "../../io/private-files.js";
import { reasonToWithhold } from "../../io/reach.js";
import { fileFinder } from "../../tasks/named-files.js";
import type { Tree } from "../../tree/tree.js";
import type { Clue } from "./clues.js";

/**
 * The files that the work itself names, by their paths or by an end that only one has. These may be of any kind, but not
 * among `specs`, which are in the prompt already. One that cannot come gets a warning.
 */
export function namedSources(
  tree: Tree,
  clues: readonly Clue[],
  sources: readonly Spec[],
  specs: ReadonlySet<string>,
): Spec[] {
  const { root, warn, excludes } = tree.settings;
  const byFile = new Map(sources.map((source) => [source.file, source]));
  const find = fileFinder(tree, [...byFile.keys()]);
  const files = clues.flatMap(({ text, file }) => find(text, file).found);
  return [...new Set(files)].flatMap((file) => {
    if (specs.has(file) || (isMarkdown(file) && excludes(file))) return [];
    const withheld = reasonToWithhold(tree.settings, resolve(root, file));
    const leftOut = (why: string) => warn(`the work names ${file}, which is left out, as ${why}`);
    const isPrivate = !byFile.has(file) && privateAmong(root, [file]).size > 0;
    if (withheld) leftOut(withheld === "outside" ? "outside the project" : withheld);
    else if (isPrivate) leftOut("it is private. Add it with --attach if you mean to send it");
    const source =
      withheld || isPrivate
        ? undefined
        : (byFile.get(file) ??
          attempt(
            () => readSource(tree, file),
            ({ message }) => leftOut(message),
          ));
    const isEmpty = source && !/\S/.test(source.bytes.toString("latin1", 0, 10_000));
    if (isEmpty) leftOut("it is empty");
    return source && !isEmpty ? source : [];
  });
}
