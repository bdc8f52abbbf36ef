import { present } from "../base/data.js";
import { oneLine } from "../base/text.js";
import { headingText } from "../select/sections.js";
import { documentOf, textOfLines } from "../specs/document.js";
import { titleOf } from "../specs/identity.js";
import type { Part } from "../specs/parts.js";
import { blockOf } from "../specs/parts.js";
import type { Spec } from "../specs/spec.js";

/** A stretch of a spec, as `search` and `show` give it. */
export interface Passage {
  /** Of its spec. */
  readonly id: string;
  readonly file: string;
  /** The headings that it is under, and its own, parted by ` > `. */
  readonly heading: string;
  /** Counted from 1. */
  readonly start_line: number;
  readonly end_line: number;
  /** Those lines of the file. An outline has none. */
  readonly text?: string;
  /** For a later part of a table, that table's first two lines. */
  readonly table_header?: string;
}

export function passageOf(spec: Spec, part: Part): Passage & { text: string } {
  const { trail, heading, start_line, end_line, table_header } = part;
  return {
    id: spec.id,
    file: spec.file,
    heading: [...trail, headingText(heading)].filter(Boolean).join(" > ") || titleOf(spec),
    start_line,
    end_line,
    text: textOfLines(documentOf(spec), blockOf(part)),
    ...present({ table_header }),
  };
}

/** For people and for agents: `file:line`, the headings, and the text. */
export function passageText({ file, start_line, end_line, heading, table_header, text }: Passage): string {
  const place = `${file}:${start_line}${end_line > start_line ? `-${end_line}` : ""}  ${oneLine(heading)}`;
  return `${[place, table_header, text].filter(Boolean).join("\n")}\n`;
}
