import { isAscii } from "node:buffer";
import { remember } from "../base/data.js";
import type { SpecFile } from "./spec.js";

/** An agent's searches share many words, so each file remembers its last few counts. */
const MOST_REMEMBERED = 100;

const known = new WeakMap<Buffer, { text: string; counts: Map<string, number> }>();

function foldedText({ file, bytes }: SpecFile): string {
  const text = isAscii(bytes) ? bytes.toString("latin1") : bytes.toString().normalize("NFKC");
  return `${file}\n${text}`.toLowerCase();
}

/** How often a file's path and text, in NFKC and lower case, have each needle, up to `most`. Nothing is parsed. */
export function countNeedles(spec: SpecFile, needles: readonly string[], most: number): number[] {
  const { text, counts } = remember(known, spec.bytes, () => ({ text: foldedText(spec), counts: new Map() }));
  if (counts.size > MOST_REMEMBERED) counts.clear();
  return needles.map((needle) => {
    let times = counts.get(needle);
    if (times !== undefined) return times;
    times = 0;
    for (let at = text.indexOf(needle); at >= 0 && times < most; at = text.indexOf(needle, at + 1)) times++;
    counts.set(needle, times);
    return times;
  });
}
