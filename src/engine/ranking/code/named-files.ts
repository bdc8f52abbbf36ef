import { resolve } from "node:path";
import { attempt } from "../../../core/base/error.js";
import { isMarkdown } from "../../../core/base/names.js";
import { fileAt, pathFinder } from "../../code/paths.js";
import { readSource, type Source } from "../../code/source-files.js";
import { reasonToWithhold } from "../../io/reach.js";
import type { Tree } from "../../tree/tree.js";
import { pathsIn } from "../brief.js";
import type { Clue } from "./clues.js";

/**
 * The files that the work itself names, by their paths or by an end that only one has. These may be of any kind, but not
 * among `specs`, which are in the prompt already. One that cannot come gets a warning.
 */
export function namedFiles(
  tree: Tree,
  clues: readonly Clue[],
  sources: readonly Source[],
  specs: ReadonlySet<string>,
): Source[] {
  const { root, warn, excludes } = tree.settings;
  const byFile = new Map(sources.map((source) => [source.file, source]));
  const find = pathFinder([...byFile.keys()]);
  const files = clues.flatMap(({ text, file: from }) =>
    pathsIn(text).flatMap((path) => fileAt(tree, path, from) ?? (find(path).length === 1 ? find(path) : [])),
  );
  return [...new Set(files)].flatMap((file) => {
    if (specs.has(file) || (isMarkdown(file) && excludes(file))) return [];
    const withheld = reasonToWithhold(tree.settings, resolve(root, file));
    const leftOut = (why: string) => warn(`the work names ${file}, which is left out, as ${why}`);
    if (withheld) leftOut(withheld === "outside" ? "outside the project" : withheld);
    const source = withheld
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
