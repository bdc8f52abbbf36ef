import { markdownTable } from "markdown-table";
import stringWidth from "string-width";
import { printable } from "../base/text.js";

/** One line with no control character, cut short to a width in columns. */
export function cell(text: string, width = 200): string {
  const line = printable(text.replace(/\s+/g, " ")).trim();
  const chars = [...line.slice(0, width * 2)];
  if (line.length <= width * 2 && stringWidth(line) <= width) return line;
  while (stringWidth(chars.join("")) >= width) chars.pop();
  return `${chars.join("")}…`;
}

/** A table that lines up in a terminal, Japanese included. Columns of numbers go to the right. */
export function table(head: readonly string[], rows: readonly (readonly (string | number)[])[]): string {
  const align = head.map((_, column) => (typeof rows[0]?.[column] === "number" ? "r" : ""));
  return `${markdownTable([head, ...rows.map((row) => row.map((value) => cell(`${value}`)))], { align, stringLength: stringWidth })}\n`;
}
