// The diff that the user gave, or that a base stands for.

import { isUtf8 } from "node:buffer";
import { join, posix } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { IoriPromptError, lines } from "../../core/base/error.js";
import { enforce } from "../../core/base/limits.js";
import { listOf } from "../../core/base/near-match.js";
import { cleanText, clipped, oneLine } from "../../core/base/text.js";
import { type Diff, type FileChange, splitDiff, withoutLongLines, withPaths } from "../../core/diff/diff.js";
import { statOf } from "../../core/files/paths.js";
import { asUtf8 } from "../../core/files/read.js";
import { prefixOf } from "../io/git/files.js";
import { maskText } from "../privacy/mask-text.js";
import type { SpecSettings } from "../tree/settings.js";
import { NOT_UTF8, omissionFinder } from "./omissions.js";
import { changesSince } from "./since-base.js";

/** A change, in one of two ways. */
export interface DiffOptions {
  /** A unified diff. Give it as bytes if some file in it may not be UTF-8: that one is then named and left out. */
  diff?: string | Uint8Array;
  /** A branch or commit. The diff is all that differs from the merge base with it, committed or not, new files included. */
  base?: string;
}

/** No person writes a longer line. */
const LONGEST_LINE = 10_000;

/** The files that are not UTF-8 are left out. */
function decoded(source: string | Uint8Array): Diff {
  // In a diff that has no colours of git's, an escape code is a part of some file.
  const isColoured = (text: string) => /^\p{Cc}\[[\d;]*m(?:diff|---|@@|commit)/mu.test(text);
  const parsed = (text: string) => splitDiff(cleanText(isColoured(text) ? stripVTControlCharacters(text) : text));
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

/** The diff as all that follows sees it: with its paths from the project root, with only what may be sent, and masked. */
export function readDiff({ diff: given, base }: DiffOptions, settings: SpecSettings): Diff | undefined {
  if (given !== undefined && base !== undefined) throw new IoriPromptError("USAGE", "give a diff or a base, not both");
  const source = base === undefined ? given : changesSince(base, settings);
  if (source === undefined) return undefined;
  enforce("rawDiff", Buffer.byteLength(source), "the diff");
  const whole = decoded(source);
  if (whole.files.length + whole.leftOut.length === 0) throw noDiff(whole.header.trim());
  const settled = pathSettler(whole, base === undefined, settings);
  const leftOut = whole.leftOut.map(({ file, why }) => ({ file: settled?.(file) ?? file, why }));
  const changes = whole.files.map((change) => ({ ...change, file: settled?.(change.file) ?? change.file }));
  const reasonToOmit = omissionFinder(changes, settings);
  const texts = whole.files.map((written, at) => {
    const change = changes[at] as FileChange;
    const why = reasonToOmit(change);
    if (why) leftOut.push({ file: change.file, why });
    return why ? written.trailer : settled ? withPaths(written, settled) : written.text;
  });
  const text = [whole.header, ...texts].filter(Boolean).join("\n");
  enforce("diff", Buffer.byteLength(text), "the diff");
  return withoutLongLines(
    { ...splitDiff(maskText("the diff", text, settings)), leftOut },
    ({ length }) => length > LONGEST_LINE,
  );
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
