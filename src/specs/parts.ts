import { clipped, oneLine } from "../base/text.js";
import type { Block, Document, Heading } from "./document.js";
import { trimmed } from "./document.js";

/** A section or a passage of a document, with its place there. */
export interface Part {
  readonly rule_id: string;
  readonly heading: string;
  readonly level: number;
  readonly body: string;
  /** From 1, its heading included. */
  readonly start_line: number;
  readonly end_line: number;
  readonly trail: readonly string[];
  readonly table_header?: string;
}

/** Some lines, and the heading that stands right over them. */
export type Range = Block & { readonly heading?: Heading };

const OPENER_LENGTH = 60;

/** The text before the first of the headings, then each heading's. */
export function rangesOf(headings: readonly Heading[], whole: Block): Range[] {
  const starts = [{ start: whole.start }, ...headings.map((heading) => ({ start: heading.end, heading }))];
  return starts.map((range, i) => ({ ...range, end: headings[i]?.start ?? whole.end }));
}

/** For each line, the headings that it is under, the title aside. A heading's own line is not under it. */
function headingsAbove(document: Document): (readonly Heading[])[] {
  const title = document.title;
  const above = new Array<readonly Heading[]>(document.lines.length + 1).fill([]);
  let open: readonly Heading[] = [];
  for (const { heading, start, end } of rangesOf(document.headings, { start: 0, end: above.length })) {
    if (!heading || heading === title) continue;
    open = open.filter(({ level }) => level < heading.level);
    above.fill(open, heading.start, start);
    open = [...open, heading];
    above.fill(open, start, end);
  }
  return above;
}

/** Gives a function that makes a part of some lines. */
export function partMaker(document: Document): (rule_id: string, level: number, range: Range) => Part {
  const above = headingsAbove(document);
  return (rule_id, level, range) => {
    const { heading } = range;
    const { start, end } = trimmed(document, range);
    const first = heading?.start ?? start;
    const openers = heading ? [] : document.openersOf(start);
    const table = heading ? undefined : document.tables.find((rows) => rows.start < start && start < rows.end);
    return {
      rule_id,
      heading: heading ? `${"#".repeat(heading.level)} ${heading.text}`.trimEnd() : "",
      level,
      body: document.lines.slice(start, end).join("\n"),
      start_line: first + 1,
      end_line: end > start ? end : (heading?.end ?? first + 1),
      trail: [
        ...(above[first] ?? []).map(({ text }) => text),
        ...openers.map((opener) => clipped(oneLine(opener).replaceAll("**", "").trim(), OPENER_LENGTH)),
      ],
      ...(table && { table_header: document.lines.slice(table.start, table.start + 2).join("\n") }),
    };
  };
}

export const hasText = ({ heading, body }: Part): boolean => heading !== "" || body !== "";
export const blockOf = ({ start_line, end_line }: Part): Block => ({ start: start_line - 1, end: end_line });
