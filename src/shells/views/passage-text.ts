import { oneLine } from "../../core/base/text.js";
import type { Passage } from "../../project/index.js";

/** For people and for agents: `file:line`, the headings, and the text. */
export function passageText(passage: Passage & { retired?: string }): string {
  const { file, start_line, end_line, heading, table_header, text, retired } = passage;
  const place = `${file}:${start_line}${end_line > start_line ? `-${end_line}` : ""}  ${oneLine(heading)}`;
  const notes = [retired && `(${oneLine(retired)})`, table_header && `(columns: ${table_header.split("\n", 1)[0]})`];
  return `${[[place, ...notes].filter(Boolean).join("  "), text].filter(Boolean).join("\n")}\n`;
}

/** An outline has a line for each heading, and other passages have a blank one between them. */
export const passagesText = (passages: readonly Passage[]): string =>
  passages.map(passageText).join(passages[0]?.text === undefined ? "" : "\n");
