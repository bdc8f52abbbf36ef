// The work and the passages, made short enough for a model to pick from.

import { groupBy } from "../../core/base/data.js";
import { clipped } from "../../core/base/text.js";
import type { RankedPassage, RankedWork } from "../../core/contracts/plugins.js";
import { splitDiff } from "../../core/diff/diff.js";

/** The characters of a passage that an outline shows, where there is room. */
export const SNIPPET_LENGTH = 140;
/** The work's share of the prompt that a model picks from. */
const WORK_TOKENS = 1500;

/** It errs on the high side, and needs no tokenizer. */
export const tokensAbout = (text: string): number =>
  text.match(/[A-Z]?[a-z]{1,8}|[A-Z]{1,3}|\d{1,3}|\S|\s(?![A-Za-z[])/g)?.length ?? 0;

function shortened(text: string, tokens: number): string {
  const size = tokensAbout(text);
  return size <= tokens ? text : clipped(text, Math.max(1, Math.floor((text.length * tokens) / size)));
}

/** Of a long diff, each file keeps its name and the start of what changes in it. */
export function subjectOf({ kind, text }: RankedWork): string {
  if (kind !== "diff" || tokensAbout(text) <= WORK_TOKENS) return shortened(text, WORK_TOKENS);
  const diff = splitDiff(text);
  const files = [diff.header, ...diff.files.map((change) => `${change.text}\n`)]
    .filter(Boolean)
    .map((part) => part.replace(/^(?: (?! {3}\S).*|index .*|--- .*|\+\+\+ .*|[-+]\s*)\n/gm, "").replace(/ {2,}/g, " "));
  const share = Math.max(30, WORK_TOKENS / files.length);
  return shortened(files.map((part) => shortened(part.trim(), share)).join("\n"), WORK_TOKENS);
}

const flat = (text: string) =>
  text
    .replace(/[*`]+|(?:\|[\s:]*-+[\s:]*)+\|?|[─-╿]+/g, "")
    .replace(/\s+/g, " ")
    .trim();

function rowOf(
  { start_line, end_line, trail, text }: RankedPassage,
  number: number,
  length: number,
  above?: string,
): string {
  const heading = clipped(trail.at(-1) === above ? "" : flat(trail.at(-1) ?? ""), Math.max(24, Math.ceil(length / 2)));
  const start = clipped(flat(text.replace(/^#{1,6} .*/, "").slice(0, 4 * SNIPPET_LENGTH)), length);
  return `[${number}] ${start_line}-${end_line} ${heading && `${heading}: `}${start}`;
}

/** The passages by file and line. Each has its place in the list as its number, from 1, and `length` of its characters. */
export function passageOutline(passages: readonly RankedPassage[], length: number): string {
  const numbered = passages.map((passage, place) => ({ passage, number: place + 1 }));
  return [...groupBy(numbered, ({ passage }) => [passage.file])]
    .flatMap(([file, own]) => [
      flat(file),
      ...own
        .sort((a, b) => a.passage.start_line - b.passage.start_line)
        .map(({ passage, number }, at, rows) => rowOf(passage, number, length, rows[at - 1]?.passage.trail.at(-1))),
    ])
    .join("\n");
}
