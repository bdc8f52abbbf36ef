import type { Block } from "../../../core/base/blocks.js";
import { present, remember } from "../../../core/base/data.js";
import { headingText } from "../../../core/select/sections.js";
import { documentOf, textOfLines, trimmed } from "../../documents/document.js";
import { blockOf, type Excerpt } from "../../documents/excerpts.js";
import { titleOf } from "../../documents/identity.js";
import { placesOf } from "../../documents/places.js";
import type { Spec } from "../../documents/spec.js";
import { textOf } from "../../privacy/text-file.js";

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

const writtenLines = new WeakMap<Spec["content"], string[]>();

export function passageOf(spec: Spec, excerpt: Excerpt): Passage & { text: string } {
  const { trail, heading, start_line, end_line, table_header } = excerpt;
  return {
    id: spec.id,
    file: spec.file,
    heading: [...trail, headingText(heading)].filter(Boolean).join(" > ") || titleOf(spec),
    start_line,
    end_line,
    text: textOfLines(documentOf(spec), blockOf(excerpt)),
    ...present({ table_header }),
  };
}

/** Any lines of a spec, those of its front matter too. */
export function linesOf(spec: Spec, block: Block): Passage & { text: string } {
  const document = documentOf(spec);
  const written = {
    ...document,
    lines: remember(writtenLines, spec.content, () => textOf(spec).split("\n")),
  };
  const { start, end } = trimmed(written, block);
  const headings = placesOf(spec).filter(
    (place) =>
      place.kind === "heading" && place.start <= start && start < place.end && place.start !== document.title?.start,
  );
  const table = document.tables.find((rows) => rows.start + 1 < start && start < rows.end);
  return {
    id: spec.id,
    file: spec.file,
    heading:
      headings.map((place) => document.headings.find((heading) => heading.start === place.start)?.text).join(" > ") ||
      titleOf(spec),
    start_line: Math.min(start + 1, block.end),
    end_line: end,
    text: textOfLines(written, block),
    ...(table && { table_header: textOfLines(document, { start: table.start, end: table.start + 2 }) }),
  };
}
