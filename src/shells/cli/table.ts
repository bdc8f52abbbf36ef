import { eastAsianWidth } from "get-east-asian-width";
import { markdownTable } from "markdown-table";
import { sumOf } from "../../core/base/data.js";
import { printable } from "../../core/base/text.js";

const widthOfChar = (char: string) => eastAsianWidth(char.codePointAt(0) as number);
/** What parts a text into graphemes is slow to load and to run, and only emoji, marks and what is not seen need it. */
const widthOfGraphemes = (text: string) => (require("string-width") as typeof import("string-width")).default(text);

function widthOf(text: string): number {
  if (!/[^ -~]/.test(text)) return text.length;
  return /\p{Emoji_Presentation}|\p{M}|\p{Cf}/u.test(text) ? widthOfGraphemes(text) : sumOf(text, widthOfChar);
}

/** One line with no control character, cut short to a width in columns. */
export function cell(text: string, width = 200): string {
  if (text.length <= width && !/[^!-~]/.test(text)) return text;
  const line = printable(text.replace(/\s+/g, " ")).trim();
  if (line.length <= width * 2 && widthOf(line) <= width) return line;
  const chars = [...line.slice(0, width * 2)];
  let used = 0;
  const end = chars.findIndex((char) => {
    used += widthOf(char);
    return used >= width;
  });
  return `${chars.slice(0, end < 0 ? undefined : end).join("")}…`;
}

/** A table that lines up in a terminal, Japanese included. Columns of numbers go to the right. */
export function table(head: readonly string[], rows: readonly (readonly (string | number)[])[]): string {
  const align = head.map((_, column) => (typeof rows[0]?.[column] === "number" ? "r" : ""));
  return `${markdownTable([head, ...rows.map((row) => row.map((value) => cell(`${value}`)))], { align, stringLength: widthOf })}\n`;
}

export const padded = (text: string, width: number): string => text + " ".repeat(Math.max(width - widthOf(text), 0));
