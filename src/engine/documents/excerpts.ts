import type { Block } from "../../core/base/blocks.js";
import { clipped, oneLine } from "../../core/base/text.js";
import type { Document, Heading } from "./document.js";
import { trimmed } from "./document.js";

/** Some lines of a file: a whole section, or a smaller passage. In a ContextBundle it becomes a `Section`. */
export interface Excerpt {
  readonly rule_id: string;
  readonly heading: string;
  readonly level: number;
  readonly body: string;
  /** From 1, its heading included. */
  readonly start_line: number;
  readonly end_line: number;
  readonly trail: readonly string[];
  readonly table_header?: string;
  // What a ranking says of it. `Section` describes each.
  readonly score?: number;
  readonly score_by_words?: number;
  readonly terms?: readonly string[];
  readonly cited_by?: string;
  readonly repeats?: string;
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

/** Gives a function that makes an excerpt of some lines. */
export function excerptMaker(document: Document): (rule_id: string, level: number, range: Range) => Excerpt {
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
        ...(above[first] ?? []).filter((outer) => outer !== heading).map(({ text }) => text),
        ...openers.map((opener) => clipped(oneLine(opener).replaceAll("**", "").trim(), OPENER_LENGTH)),
      ],
      ...(table && { table_header: document.lines.slice(table.start, table.start + 2).join("\n") }),
    };
  };
}

export const hasText = ({ heading, body }: Excerpt): boolean => heading !== "" || body !== "";
export const blockOf = ({ start_line, end_line }: Excerpt): Block => ({ start: start_line - 1, end: end_line });
