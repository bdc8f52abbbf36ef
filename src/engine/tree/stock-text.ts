// A rule file often starts as a toolkit's own text. That says how to use the toolkit, and nothing of the project.

import type { Block } from "../../core/base/blocks.js";
import { isMarkdown } from "../../core/base/names.js";
import { userPattern } from "../../core/base/text.js";
import { documentOf } from "../documents/document.js";
import type { Spec } from "../documents/spec.js";
import type { Conventions } from "../toolkits/merge.js";

const blanked = (text: string) => text.replace(/[^\n]+/g, "");

/** The paragraphs of a rule file that are a toolkit's, or nothing but comments. What the team has added is in none. */
export function stockTextOf(spec: Spec, { stock }: Conventions): Block[] {
  const { lines } = documentOf(spec);
  const whole = lines.join("\n");
  const comments = isMarkdown(spec.file) ? /^<!--.*?-->/gms : /^(?:#|schema:).*/gm;
  const unmarked = stock.reduce(
    (text, { block }) => (block ? text.replace(userPattern(block, "gs"), blanked) : text),
    whole,
  );
  const left = unmarked.replace(comments, blanked).split("\n");
  const marks = stock.flatMap(({ file = "", paragraph }) =>
    paragraph && userPattern(file, "m").test(whole) ? userPattern(paragraph, "im") : [],
  );
  const blocks: Block[] = [];
  for (let start = 0, end = 0; start < lines.length; start = end + 1) {
    for (end = start; lines[end]?.trim(); ) end++;
    const text = left.slice(start, end).join("\n");
    const isEmptied = text !== lines.slice(start, end).join("\n") && text.replace(/^#+ .*/gm, "").trim() === "";
    if (end > start && (isEmptied || marks.some((own) => own.test(text)))) blocks.push({ start, end });
  }
  return blocks;
}
