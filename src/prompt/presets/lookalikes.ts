import { fenceCloser } from "../../core/base/fences.js";
import type { Item, Section } from "../../core/contracts/context.js";
import { isCode } from "../../core/select/via.js";

/** Our frames: the header of a file, and the mark over some of its lines. */
const FRAME =
  /^[ \t]*(?:<!-- .{1,300} -->\s{1,9}# \[|# \[.{1,300}\n\s{0,9}(?:Status:.*\s{1,9})?File:|\[lines? \d+(?:-\d+)?(?: under .*)?\][ \t]*$)/gm;

const mayHoldFrame = ({ heading, body }: Section) =>
  heading.startsWith("# [") || body.includes("[line") || body.includes("# [");

/** The first section of a file whose own text reads as our frames do, and so could pass for another file. A quote in a fence cannot. */
export function lookalikeIn(item: Item): Section | undefined {
  const sections = isCode(item) ? [] : item.sections;
  return sections.find((section, place) => {
    if (!mayHoldFrame(section)) return false;
    const before = /<!-- .{1,300} -->\s*$/.exec(sections[place - 1]?.body.slice(-400) ?? "")?.[0] ?? "";
    const text = `${before}\n${section.heading}\n${section.body}`;
    const found = Array.from(text.matchAll(FRAME));
    return found.length > 50 || found.some(({ index }) => fenceCloser(text.slice(0, index)) === "");
  });
}

/** A line that none of a file's text has, to say where that text ends. */
export function endMarkOf({ sections }: Item): string {
  const taken = new Set(sections.flatMap(({ body }) => body.match(/(?<=\[end of file )\d+/g) ?? []));
  let number = 1;
  while (taken.has(`${number}`)) number++;
  return `[end of file ${number}]`;
}
