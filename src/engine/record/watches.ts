// Finds the code that a verdict watches, and tells whether it has changed.
import { resolve } from "node:path";
import type { Block } from "../../core/base/blocks.js";
import { highest, lazily, memoized, remember, sumOf } from "../../core/base/data.js";
import { attempt } from "../../core/base/error.js";
import { isInside } from "../../core/files/paths.js";
import type { Watch } from "../../core/generated/audit.js";
import { languageOf } from "../code/languages.js";
import { definitionsNamed } from "../code/outline.js";
import { isTest, readSource, type SourceFile, sourcesOf } from "../code/source-files.js";
import { codeTokensOf, continuesExpression, type Token } from "../code/tokens.js";
import { isDotEnv } from "../io/private-files.js";
import { reasonToWithhold } from "../io/reach.js";
import { perSnapshot, type Snapshot } from "../tree/snapshot.js";
import { shortHash } from "./identity.js";

/** Where a watch is today. */
export interface WatchStatus {
  readonly watch: Watch;
  readonly isChanged: boolean;
  readonly file: string;
  /** The line of its name. */
  readonly line: number;
  /** Its lines. For a watch that has changed, they are those of the definition of that name, or those around the name. */
  readonly block: Block;
  /** Only of an unchanged watch. */
  readonly tokens?: readonly Token[];
  /** Its file is the same to the byte, so every recorded line still holds. */
  readonly isInSameFile?: boolean;
}

/** The lines to either side of a call, or of a line that is in no definition. */
export const AROUND = 2;

/** A record comes with a repository, and so may name any path. */
export const watchedFileOf = perSnapshot((snapshot) =>
  memoized(100_000, (file): SourceFile | undefined => {
    const { settings } = snapshot;
    const path = resolve(settings.root, file);
    const why = isInside(settings.root, path) && !isDotEnv(file) ? reasonToWithhold(settings, path) : "outside";
    const isReadable = !why || (why === "ignored" && !settings.confined);
    return isReadable
      ? attempt(
          () => readSource(snapshot, file),
          () => {},
        )
      : undefined;
  }),
);

export function hashOfRun(tokens: readonly Token[], start: number, length: number): string {
  const texts = tokens.slice(start, start + length).map(({ text }) => text);
  return shortHash(`${texts.join("\0")}${continuesExpression(tokens[start + length]?.text) ? "\0…" : ""}`);
}

type Run = Pick<Watch, "name" | "before" | "length" | "hash">;

/** The indexes of the tokens at which a file has the run. */
export function startsOf(source: SourceFile, { name, before, length, hash }: Run): number[] {
  const { tokens, indexesOf } = codeTokensOf(source);
  return indexesOf(name).flatMap((at) =>
    at >= before && hashOfRun(tokens, at - before, length) === hash ? at - before : [],
  );
}

/** The files that code may have moved to. A test that has the same lines is not the code. */
export const filesLike = (sources: readonly SourceFile[], file: string): SourceFile[] =>
  sources.filter(
    (other) =>
      other.file !== file && isTest(other.file) === isTest(file) && languageOf(other.file) === languageOf(file),
  );

function unchangedAt(watch: Watch, source: SourceFile, starts: readonly number[]): WatchStatus {
  const all = codeTokensOf(source).tokens;
  const lineAt = (at: number) => (all[at] as Token).line;
  const [start = 0] = highest(starts, (each) => -Math.abs(lineAt(each + watch.before) - watch.line));
  const tokens = all.slice(start, start + watch.length);
  const block = { start: lineAt(start) - 1, end: (tokens.at(-1) as Token).line };
  return { watch, isChanged: false, file: source.file, line: lineAt(start + watch.before), block, tokens };
}

const fileHashes = new WeakMap<Buffer, string>();
export const fileHashOf = ({ bytes }: SourceFile): string => remember(fileHashes, bytes, () => shortHash(bytes));

/** Most files have not changed since the audit, and a check then needs none of their tokens. */
function inSameFile(watch: Watch, source: SourceFile): WatchStatus {
  const found = lazily(() => {
    const starts = startsOf(source, watch);
    return starts.length > 0 ? unchangedAt(watch, source, starts) : changedAt(watch, source);
  });
  return {
    watch,
    isChanged: false,
    isInSameFile: true,
    file: watch.file,
    line: watch.line,
    get block() {
      return found().block;
    },
  };
}

function changedAt(watch: Watch, source: SourceFile | undefined): WatchStatus {
  const nearest = <Place extends { line: number }>(all: readonly Place[]) =>
    highest(all, ({ line }) => -Math.abs(line - watch.line))[0];
  const definition = source && watch.role !== "caller" ? nearest(definitionsNamed(source, watch.name)) : undefined;
  const { tokens, indexesOf } = source ? codeTokensOf(source) : { tokens: [], indexesOf: () => [] };
  const { line } = definition ?? nearest(indexesOf(watch.name).map((at) => tokens[at] as Token)) ?? watch;
  return {
    watch,
    isChanged: true,
    file: watch.file,
    line,
    block: definition ?? { start: line - 1 - AROUND, end: line + AROUND },
  };
}

function checkWatch(snapshot: Snapshot, watch: Watch): WatchStatus {
  const { file, name, role, copies = 1, elsewhere = 0 } = watch;
  const own = watchedFileOf(snapshot)(file);
  if (own && fileHashOf(own) === watch.file_hash) return inSameFile(watch, own);
  const starts = own ? startsOf(own, watch) : [];
  if (own && starts.length >= copies) return unchangedAt(watch, own, starts);
  // While the file still defines the name, a copy of the old code somewhere else proves nothing.
  if (own && role !== "caller" && definitionsNamed(own, name).length > 0) return changedAt(watch, own);
  const moved = filesLike(sourcesOf(snapshot).sources, file)
    .map((source) => ({ source, starts: source.bytes.includes(name.replace(/^"/, "")) ? startsOf(source, watch) : [] }))
    .filter((each) => each.starts[0] !== undefined);
  const [first] = moved;
  const isAllThere = starts.length + sumOf(moved, (each) => each.starts.length) >= copies + elsewhere;
  return first && isAllThere ? unchangedAt(watch, first.source, first.starts) : changedAt(watch, own);
}

const checkedWatches = perSnapshot(() => new Map<string, WatchStatus>());

/** Many verdicts watch the same definition, which is checked once. */
export const watchStatus = (snapshot: Snapshot, watch: Watch): WatchStatus =>
  remember(checkedWatches(snapshot), Object.values(watch).join(), () => checkWatch(snapshot, watch));
