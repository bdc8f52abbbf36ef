// The places in code that are asked about: some lines of a file, or what a diff changes.

import { join } from "node:path";
import type { Block } from "../../core/base/blocks.js";
import { overlaps } from "../../core/base/blocks.js";
import { memoized, toList } from "../../core/base/data.js";
import { attempt } from "../../core/base/error.js";
import { isMarkdown } from "../../core/base/names.js";
import type { Diff, DiffRow } from "../../core/diff/diff.js";
import { runsOf } from "../../core/diff/diff.js";
import { codePassagesOf } from "../code/passages.js";
import { readSource } from "../code/source-files.js";
import { documentOf } from "../documents/document.js";
import { blockOf } from "../documents/excerpts.js";
import type { Spec } from "../documents/spec.js";
import { reasonToWithhold } from "../io/reach.js";
import type { Tree } from "../tree/tree.js";

export interface CodePlace {
  readonly file: string;
  /** Counted from 1. */
  readonly line: number;
  /** The lines themselves, and those right around them. */
  readonly core: string;
  readonly near: string;
  /** The function or the block that they are in, with the lines that open the blocks around that. */
  readonly passage: string;
  /** The whole file as it is, if it is there. */
  readonly source?: Spec;
}

/** The lines to either side of a place that count as near, and how many places of one file or diff are looked at. */
const PLACES = { around: 4, most: 60 };

export function placeIn(source: Spec, { start, end }: Block): CodePlace {
  const { lines } = documentOf(source);
  const passages = codePassagesOf(source).filter((passage) => overlaps(blockOf(passage), { start, end }));
  return {
    file: source.file,
    line: start + 1,
    core: lines.slice(start, end).join("\n"),
    near: lines.slice(Math.max(start - PLACES.around, 0), end + PLACES.around).join("\n"),
    passage: passages.flatMap(({ trail, body }) => [...trail, body]).join("\n"),
    source,
  };
}

/** Evenly, where there are too many. */
const someOf = <Each>(all: readonly Each[]) => all.filter((_, at) => at % Math.ceil(all.length / PLACES.most) === 0);

/** A long stretch serves several requirements, so each of its passages is a place. */
export function placesIn(sources: readonly Spec[], within?: Block): CodePlace[] {
  const blocks = sources.flatMap((source) =>
    codePassagesOf(source)
      .map(blockOf)
      .flatMap((block) => {
        const [start, end] = [Math.max(block.start, within?.start ?? 0), Math.min(block.end, within?.end ?? block.end)];
        return start < end ? { source, block: { start, end } } : [];
      }),
  );
  const found = someOf(blocks).map(({ source, block }) => placeIn(source, block));
  return found.length === 0 && within ? sources.map((source) => placeIn(source, within)) : found;
}

/** Each run of changed lines. The diff need not be applied: the file only adds what stands around them. */
export function placesOfDiff(tree: Tree, { files }: Diff): CodePlace[] {
  const changes = files.filter(
    ({ file }) =>
      !tree.at(file) && !isMarkdown(file) && !file.startsWith("../") && !tree.settings.conventions.is.notCode(file),
  );
  const runs = changes.flatMap((change) =>
    runsOf(change).flatMap((run) =>
      Array.from({ length: Math.ceil(run.rows.length / 40) }, (_, at) => ({
        change,
        rows: run.rows.slice(40 * at, 40 * at + 40),
        at: run.at + 40 * at,
      })),
    ),
  );
  const sourceAt = memoized(1000, (file) =>
    toList(
      reasonToWithhold(tree.settings, join(tree.settings.root, file))
        ? undefined
        : attempt(
            () => readSource(tree, file),
            () => {},
          ),
    ),
  );
  return someOf(runs).map(({ change: { file, rows: all, around }, rows, at }) => {
    const [source] = sourceAt(file);
    const textOf = (some: readonly DiffRow[]) => some.map(({ text }) => text).join("\n");
    const start = (rows[0] as DiffRow).now - 1;
    const onDisk = source && placeIn(source, { start, end: Math.max((rows.at(-1) as DiffRow).now, start + 1) });
    const near = textOf(all.slice(Math.max(at - PLACES.around, 0), at + rows.length + PLACES.around));
    return {
      file,
      line: start + 1,
      source,
      core: textOf(rows),
      near,
      passage: onDisk?.passage || `${around.slice(0, 2000)}\n${near}`,
    };
  });
}
