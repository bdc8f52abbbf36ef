// The places in code that are asked about: some lines of a file, or what a diff changes.

import { join } from "node:path";
import { type Block, overlaps } from "../../core/base/blocks.js";
import { groupBy, memoized, sumOf, toList } from "../../core/base/data.js";
import { attempt } from "../../core/base/error.js";
import { isMarkdown } from "../../core/base/names.js";
import { listOf } from "../../core/base/near-match.js";
import { type Diff, type DiffRow, runsOf } from "../../core/diff/diff.js";
import { definitionsAround, outlineOf } from "../code/outline.js";
import { codePassagesOf } from "../code/passages.js";
import { readSource, type SourceFile } from "../code/source-files.js";
import { blockOf } from "../documents/excerpts.js";
import { reasonToWithhold } from "../io/reach.js";
import type { Snapshot } from "../tree/snapshot.js";

export interface CodePlace {
  readonly file: string;
  /** Counted from 1. */
  readonly line: number;
  /** The lines themselves, and those right around them. */
  readonly core: string;
  readonly near: string;
  /** The function or the block that they are in, with the lines that open the blocks around that. */
  readonly passage: string;
  /** The lines of that passage or definition. */
  readonly scope: Block;
  /** The whole file as it is, if it is there. */
  readonly source?: SourceFile;
}

/** The lines to either side of a place that count as near, and how many places and files are looked at. */
const PLACES = { around: 4, most: 60, files: 200 };

export function placeIn(source: SourceFile, { start, end }: Block): CodePlace {
  const { lines } = outlineOf(source);
  const passages = codePassagesOf(source).filter((passage) => overlaps(blockOf(passage), { start, end }));
  const inner = definitionsAround(source, start + 1).findLast(({ kind }) => kind === "function");
  const first = Math.min((passages[0]?.start_line ?? start + 1) - 1, inner ? inner.start - PLACES.around : start);
  return {
    file: source.file,
    line: start + 1,
    scope: { start: first, end },
    core: lines.slice(start, end).join("\n"),
    near: lines.slice(Math.max(start - PLACES.around, 0), end + PLACES.around).join("\n"),
    passage: passages.flatMap(({ trail, body }) => [...trail, body]).join("\n"),
    source,
  };
}

/** Where there are too many places, each file gets an equal share, so that a long file cannot hide an edit beside it. */
function sampled<Place>(all: readonly Place[], fileOf: (place: Place) => string, { settings }: Snapshot): Place[] {
  const byFile = [...groupBy(all, (place) => [fileOf(place)])];
  const sizeAt = (share: number) => sumOf(byFile, ([, own]) => Math.min(own.length, share));
  let share = 1;
  while (share < all.length && sizeAt(share + 1) <= PLACES.most) share++;
  const partly = byFile.filter(([, own], at) => own.length > share || at >= PLACES.files).map(([file]) => file);
  if (partly.length > 0)
    settings.warn(`this is too much code to match in full, so requirements may be missing for ${listOf(partly, 5)}`);
  return byFile
    .slice(0, PLACES.files)
    .flatMap(([, own]) => own.filter((_, at) => at % Math.ceil(own.length / share) === 0));
}

/** A long stretch serves several requirements, so each of its passages is a place. */
export function placesIn(snapshot: Snapshot, sources: readonly SourceFile[], within?: Block): CodePlace[] {
  const blocks = sources.flatMap((source) =>
    codePassagesOf(source)
      .map(blockOf)
      .flatMap((block) => {
        const [start, end] = [Math.max(block.start, within?.start ?? 0), Math.min(block.end, within?.end ?? block.end)];
        return start < end ? { source, block: { start, end } } : [];
      }),
  );
  const found = sampled(blocks, ({ source }) => source.file, snapshot).map(({ source, block }) =>
    placeIn(source, block),
  );
  return found.length === 0 && within ? sources.map((source) => placeIn(source, within)) : found;
}

/** Each run of changed lines. The diff need not be applied: the file only adds what stands around them. */
export function placesOfDiff(snapshot: Snapshot, { files }: Diff): CodePlace[] {
  const changes = files.filter(
    ({ file }) =>
      !snapshot.at(file) &&
      !isMarkdown(file) &&
      !file.startsWith("../") &&
      !snapshot.settings.conventions.is.notCode(file),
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
      reasonToWithhold(snapshot.settings, join(snapshot.settings.root, file))
        ? undefined
        : attempt(
            () => readSource(snapshot, file),
            () => {},
          ),
    ),
  );
  return sampled(runs, ({ change }) => change.file, snapshot).map(
    ({ change: { file, rows: all, around }, rows, at }) => {
      const [source] = sourceAt(file);
      const textOf = (some: readonly DiffRow[]) => some.map(({ text }) => text).join("\n");
      const start = (rows[0] as DiffRow).now - 1;
      const onDisk = source && placeIn(source, { start, end: Math.max((rows.at(-1) as DiffRow).now, start + 1) });
      const near = textOf(all.slice(Math.max(at - PLACES.around, 0), at + rows.length + PLACES.around));
      return {
        file,
        line: start + 1,
        source,
        scope: onDisk?.scope ?? { start, end: start + 1 },
        core: textOf(rows),
        near,
        passage: onDisk?.passage || `${around.slice(0, 2000)}\n${near}`,
      };
    },
  );
}
