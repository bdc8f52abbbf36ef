// The diff that the user gave, or that a base stands for.

import { isUtf8 } from "node:buffer";
import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { IoriPromptError, lines } from "../../core/base/error.js";
import { enforce } from "../../core/base/limits.js";
import { listOf } from "../../core/base/near-match.js";
import { cleanText, clipped, oneLine } from "../../core/base/text.js";
import { type Diff, type FileChange, splitDiff } from "../../core/diff/diff.js";
import { statOf } from "../../core/files/paths.js";
import { asUtf8 } from "../../core/files/read.js";
import { expectOption } from "../../core/schema/options.js";
import { CODE_BOUNDS } from "../../core/select/weights.js";
import { isOwnOutput, OUTPUT_NAME } from "../documents/own-output.js";
import { mergeBaseWith, trackedChanges } from "../io/git/changes.js";
import { newFiles, prefixOf } from "../io/git/files.js";
import { maskText } from "../privacy/mask-text.js";
import type { SpecSettings } from "../tree/settings.js";

/** A change, in one of two ways. */
export interface DiffOptions {
  /** A unified diff. Give it as bytes if some file in it may not be UTF-8: that one is then named and left out. */
  diff?: string | Uint8Array;
  /** A branch or commit. The diff is all that differs from the merge base with it, committed or not, new files included. */
  base?: string;
}

/** A file that git does not track yet, as git would show it once it is added. */
function additionOf(folder: string, file: string): Buffer[] {
  const stat = lstatSync(join(folder, file), { throwIfNoEntry: false });
  if (!stat?.isFile() || stat.size === 0) return [];
  const [old, now] = ["a", "b"].map((side) =>
    /["\\\p{Cc}]/u.test(file) ? JSON.stringify(`${side}/${file}`) : `${side}/${file}`,
  );
  const head = `diff --git ${old} ${now}\nnew file mode 100644\n`;
  const bytes = stat.size > CODE_BOUNDS.fileBytes ? undefined : readFileSync(join(folder, file));
  if (!bytes || bytes.includes(0)) return [Buffer.from(`${head}Binary files /dev/null and ${now} differ\n`)];
  if (OUTPUT_NAME.test(file) && isOwnOutput(bytes)) return [];
  const rows = bytes.toString("latin1").replace(/\n$/, "").split("\n");
  return [
    Buffer.from(`${head}--- /dev/null\n+++ ${now}\n@@ -0,0 +1,${rows.length} @@\n`),
    Buffer.from(rows.map((row) => `+${row}\n`).join(""), "latin1"),
  ];
}

/** A server shows nothing from outside the project root. Else the diff is of the whole repository, as git's own is. */
function changesSince(base: string, { root, confined = false }: SpecSettings): Buffer {
  const tracked = trackedChanges(root, mergeBaseWith(root, base), confined);
  const folder = confined ? root : join(root, prefixOf(root).replace(/[^/]+/g, ".."));
  const all = Buffer.concat([tracked, ...newFiles(folder).flatMap((file) => additionOf(folder, file))]);
  if (all.length === 0) throw new IoriPromptError("NOTHING_FOUND", `nothing has changed since "${base}"`);
  return all;
}

/** The text of the files that are UTF-8, and the others with no text. */
function decoded(bytes: Buffer): { text: string; unread: FileChange[] } {
  if (isUtf8(bytes) && !bytes.includes(0)) return { text: bytes.toString(), unread: [] };
  const { header, files } = splitDiff(bytes.toString("latin1"));
  if (files.length === 0) asUtf8(bytes, "the diff");
  const bytesOf = (text: string) => Buffer.from(text, "latin1");
  const isText = ({ text }: FileChange) => isUtf8(bytesOf(text)) && !text.includes("\0");
  const unread = files
    .filter((change) => !isText(change))
    .flatMap(({ text }) => splitDiff(bytesOf(text).toString()).files)
    .map(({ file }) => ({ file, text: "", isBinary: false, isUnread: true, changed: "", around: "", hunks: [] }));
  const texts = [header, ...files.filter(isText).map(({ text }) => text)].filter(Boolean);
  return { text: bytesOf(texts.join("\n")).toString(), unread };
}

export function readDiff({ diff: given, base }: DiffOptions, settings: SpecSettings): Diff | undefined {
  expectOption("diff", given, typeof given === "string" || given instanceof Uint8Array, "the text of a diff");
  expectOption("base", base, typeof base === "string" && base !== "", "a branch or a commit");
  if (given !== undefined && base !== undefined) throw new IoriPromptError("USAGE", "give a diff or a base, not both");
  const source = base === undefined ? given : changesSince(base, settings);
  if (source === undefined) return undefined;
  enforce("diff", Buffer.byteLength(source), "the diff");
  const { text, unread } = typeof source === "string" ? { text: source, unread: [] } : decoded(Buffer.from(source));
  if (text.trim() === "" && unread.length === 0) {
    const hint = 'If the changes are staged or committed, try "git diff HEAD" or "git show", or give --base.';
    throw new IoriPromptError("USAGE", lines("the diff is empty", hint));
  }
  const { header, files } = splitDiff(maskText("the diff", cleanText(stripVTControlCharacters(text)), settings));
  if (files.length + unread.length > 0) return { header, files: [...files, ...unread] };
  const hint = 'Give the output of "git diff", "git show" or "diff -u". For other text there are --attach and --query.';
  throw new IoriPromptError(
    "USAGE",
    lines(`the diff changes no file: it starts ${listOf([clipped(oneLine(header.trim()), 40)])}`, hint),
  );
}

/** The changes by their paths from the project root. Those of git's diffs start at the repository's top, which may be above it. */
export function changesByFile({ files }: Diff, { root }: SpecSettings): Map<string, FileChange> {
  const prefix = statOf(join(root, ".git")) ? "" : prefixOf(root);
  return new Map(
    files.map((change) => [change.file.startsWith(prefix) ? change.file.slice(prefix.length) : change.file, change]),
  );
}
