// A contract in YAML, JSON or SQL shows its structure by indenting, so it needs no parser: the less indent, the better the cut.
import type { Document } from "./document.js";

/** A line that goes on with the block above it, and one that belongs with the line below it. */
const CONTINUES = /^\s*[\])}]/;
const LEADS_IN = /^\s*(?:#|--|\/\/|\/?\*)/;
/** What a trail leaves out of a line. */
const MARKS = /^\s*-\s|[\s:{[(|>]{1,9}$|"/g;

export function readDataFile(text: string): Document {
  const lines = text.split("\n");
  const seams = new Map<number, number>();
  const parents = new Map<number, number | undefined>();
  const open: { index: number; indent: number }[] = [];
  for (const [index, line] of lines.entries()) {
    const indent = line.search(/\S/);
    if (indent < 0) continue;
    while ((open.at(-1)?.indent ?? -1) >= indent) open.pop();
    parents.set(index, open.at(-1)?.index);
    open.push({ index, indent });
    const above = (lines[index - 1] ?? "").slice(0, 500);
    if (!CONTINUES.test(line.slice(0, 500)) && !LEADS_IN.test(above))
      seams.set(index, Number(above.trim() === "") - 2 * indent);
  }
  const openersOf = (line: number) => {
    const openers: string[] = [];
    for (let at = parents.get(line); at !== undefined; at = parents.get(at)) {
      const opener = (lines[at] as string).slice(0, 500).replace(MARKS, "").trim();
      if (opener) openers.unshift(opener);
    }
    return openers;
  };
  const none = { headings: [], cuts: [], listItems: [], paragraphs: [], tables: [], prose: [], links: () => [] };
  return { ...none, lines, seams, openersOf };
}
