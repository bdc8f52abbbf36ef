// The diff that the user gave, or that a base stands for.

import { isUtf8 } from "node:buffer";
import { lstatSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { IoriPromptError, lines } from "../../core/base/error.js";
import { pathMatcher } from "../../core/base/glob.js";
import { enforce } from "../../core/base/limits.js";
import { listOf } from "../../core/base/near-match.js";
import { cleanText, clipped, oneLine } from "../../core/base/text.js";
import { type Diff, diffPath, type FileChange, splitDiff, withPaths } from "../../core/diff/diff.js";
import { isOwnOutput, OUTPUT_NAME } from "../../core/files/own-output.js";
import { statOf } from "../../core/files/paths.js";
import { asUtf8 } from "../../core/files/read.js";
import { LARGEST_SOURCE } from "../code/source-files.js";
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

export const NOT_UTF8 = "not UTF-8";

/** A file that git does not track yet, as git would show it once it is added. */
function additionOf(folder: string, file: string): Buffer[] {
  const stat = lstatSync(join(folder, file), { throwIfNoEntry: false });
  if (!stat?.isFile() || stat.size === 0) return [];
  const [old, now] = ["a", "b"].map((side) => diffPath(`${side}/${file}`));
  const head = `diff --git ${old} ${now}\nnew file mode 100644\n`;
  const bytes = stat.size > LARGEST_SOURCE ? undefined : readFileSync(join(folder, file));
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

/** The files that are not UTF-8 are left out. */
function decoded(source: string | Uint8Array): Diff {
  const parsed = (text: string) => splitDiff(cleanText(stripVTControlCharacters(text)));
  if (typeof source === "string") return parsed(source);
  const bytes = Buffer.from(source);
  if (isUtf8(bytes) && !bytes.includes(0)) return parsed(bytes.toString());
  const { header, files } = splitDiff(bytes.toString("latin1"));
  if (files.length === 0) asUtf8(bytes, "the diff");
  const bytesOf = (text: string) => Buffer.from(text, "latin1");
  const isText = ({ text }: FileChange) => isUtf8(bytesOf(text)) && !text.includes("\0");
  const unread = files
    .filter((change) => !isText(change))
    .flatMap(({ text }) => parsed(bytesOf(text).toString()).files);
  const texts = [header, ...files.filter(isText).map(({ text }) => text)].filter(Boolean);
  return {
    ...parsed(bytesOf(texts.join("\n")).toString()),
    leftOut: unread.map(({ file }) => ({ file, why: NOT_UTF8 })),
  };
}

/**
 * Gives a diff's paths from the project root. Git's own start at the top of the repository, which may be above that. One
 * that was given may also start at the root, as after `git diff --relative`, and then names files that the top lacks.
 */
function pathSettler({ files, leftOut }: Diff, isGiven: boolean, { root, confined }: SpecSettings) {
  const prefix = (confined && !isGiven) || statOf(join(root, ".git")) ? "" : prefixOf(root);
  const paths = [...files, ...leftOut].map(({ file }) => file);
  const fromTop = (path: string) => posix.relative(`/${prefix}`, `/${path}`);
  const startsAtTop = () =>
    paths.some((path) => path.startsWith(prefix)) || paths.every((path) => statOf(join(root, fromTop(path))));
  return prefix !== "" && (!isGiven || startsAtTop()) ? fromTop : undefined;
}

/** Why a file of a diff is left out, if it is. */
const reasonToOmit = ({ file, isBinary }: FileChange, { conventions }: SpecSettings) =>
  isBinary ? "binary" : pathMatcher(conventions.lockFiles)(file) ? "lock file" : undefined;

/** The diff as all that follows sees it: with its paths from the project root, with only what may be sent, and masked. */
export function readDiff({ diff: given, base }: DiffOptions, settings: SpecSettings): Diff | undefined {
  if (given !== undefined && base !== undefined) throw new IoriPromptError("USAGE", "give a diff or a base, not both");
  const source = base === undefined ? given : changesSince(base, settings);
  if (source === undefined) return undefined;
  enforce("diff", Buffer.byteLength(source), "the diff");
  const whole = decoded(source);
  if (whole.files.length + whole.leftOut.length === 0) throw noDiff(whole.header.trim());
  const settled = pathSettler(whole, base === undefined, settings);
  const leftOut = whole.leftOut.map(({ file, why }) => ({ file: settled?.(file) ?? file, why }));
  const texts = whole.files.map((change) => {
    const file = settled?.(change.file) ?? change.file;
    const why = reasonToOmit({ ...change, file }, settings);
    if (why) leftOut.push({ file, why });
    return why ? change.trailer : settled ? withPaths(change, settled) : change.text;
  });
  return { ...splitDiff(maskText("the diff", [whole.header, ...texts].filter(Boolean).join("\n"), settings)), leftOut };
}

function noDiff(text: string): IoriPromptError {
  const ofEmpty = 'If the changes are staged or committed, try "git diff HEAD" or "git show", or give --base.';
  const ofOther =
    'Give the output of "git diff", "git show" or "diff -u". For other text there are --attach and --query.';
  const start = listOf([clipped(oneLine(text), 40)]);
  return new IoriPromptError(
    "USAGE",
    text ? lines(`the diff changes no file: it starts ${start}`, ofOther) : lines("the diff is empty", ofEmpty),
  );
}
