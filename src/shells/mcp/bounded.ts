// An agent's window is small, and clients cut long results. So each one is bounded, and says how to get the rest.

import { clipped, utf8Length } from "../../core/base/text.js";
import type { Passage } from "../../project/index.js";
import { passageText } from "../views/passage-text.js";

/** Few texts have less than three bytes to a token, so this needs no tokenizer. */
const tokensAtMost = (text: string) => utf8Length(text) / 3;

/** How many of the first rows fit. */
export function countFitting(rows: readonly string[], tokens: number): number {
  let used = 0;
  const count = rows.findIndex((row) => {
    used += tokensAtMost(row) + 1;
    return used > tokens;
  });
  return count < 0 ? rows.length : count;
}

/** As many of the rows as fit, and then what `rest` says of the others. */
export function boundedRows(
  rows: readonly string[],
  tokens: number,
  rest: (count: number) => string,
  most = rows.length,
): string {
  const count = Math.min(countFitting(rows, tokens), most);
  return [...rows.slice(0, count), ...(count < rows.length ? [rest(rows.length - count)] : [])].join("\n");
}

/** A passage cut to so many tokens at a line's end, with how to read on. */
export function boundedPassage(passage: Passage, tokens: number): string {
  const { file, start_line, end_line, text = "" } = passage;
  const rows = text
    .split("\n")
    .map((row) => (tokensAtMost(row) < tokens - 1 ? row : clipped(row, Math.floor(tokens * 0.7))));
  const readOn = (count: number) => {
    const next = Math.max(end_line - count + 1, start_line);
    return `[… cut here. For the rest, call read_spec with "${file}:${next}-${end_line}"]`;
  };
  return passageText({ ...passage, text: boundedRows(rows, tokens, readOn) });
}
