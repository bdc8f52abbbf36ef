// Takes out of a diff the changes that cannot alter behaviour: imports, comments and formatting.
import { type Diff, type DiffRow, type FileChange, runsOf } from "../../core/diff/diff.js";
import { isInImport, outlineOf } from "../code/outline.js";
import type { SourceFile } from "../code/source-files.js";
import { codeTokensOf } from "../code/tokens.js";
import { textFile } from "../privacy/text-file.js";
import { watchedFileOf } from "../record/watches.js";
import type { Snapshot } from "../tree/snapshot.js";

/** The file before the change. The diff must be applied to `source`. */
function textBefore(source: SourceFile, { rows }: FileChange): string {
  const added = new Set(rows.flatMap(({ mark, line }) => (mark === "+" ? line : [])));
  const lines = outlineOf(source).lines.filter((_, at) => !added.has(at + 1));
  for (const { mark, line, text } of rows) if (mark === "-") lines.splice(line - 1, 0, text);
  return lines.join("\n");
}

/** The tokens of some lines, or with no lines of the whole file, less those of its imports. */
function meaningOf(source: SourceFile, lines?: ReadonlySet<number>): string {
  const tokens = codeTokensOf(source).tokens.filter(
    ({ line }) => (lines?.has(line) ?? true) && !isInImport(source, line),
  );
  return tokens.map(({ text }) => text).join(" ");
}

function withoutTrivialRuns(snapshot: Snapshot, change: FileChange): FileChange[] {
  const now = snapshot.at(change.file) || change.isNew ? undefined : watchedFileOf(snapshot)(change.file);
  if (!now) return [change];
  const before: SourceFile = {
    ...textFile(now.file, Buffer.from(textBefore(now, change)), snapshot.settings),
    isSource: true,
  };
  if (meaningOf(before) === meaningOf(now)) return [];
  const linesWith = (rows: readonly DiffRow[], wanted: string) =>
    new Set(rows.flatMap(({ mark, line }) => (mark === wanted ? line : [])));
  const isTrivial = (rows: readonly DiffRow[]) =>
    meaningOf(before, linesWith(rows, "-")) === meaningOf(now, linesWith(rows, "+"));
  const trivial = new Set(runsOf(change).flatMap(({ rows }) => (isTrivial(rows) ? rows : [])));
  const rows = change.rows.flatMap((row) =>
    !trivial.has(row) ? row : row.mark === "+" ? { ...row, mark: " " as const } : [],
  );
  // Only together do the runs change something, as when a comment is opened in one and closed in another.
  return [rows.some(({ mark }) => mark !== " ") ? { ...change, rows } : change];
}

export const withoutTrivialChanges = (snapshot: Snapshot, diff: Diff): Diff => ({
  ...diff,
  files: diff.files.flatMap((change) => withoutTrivialRuns(snapshot, change)),
});
