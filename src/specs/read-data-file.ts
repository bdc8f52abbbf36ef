import type { Document } from "./document.js";

const CLOSER = /^\s*[\])}]/;
const COMMENT = /^\s*(?:#|--|\/\/|\/?\*)/;
const indentOf = (line: string) => line.search(/\S/);

/** YAML, JSON, SQL, GraphQL and Protobuf all show their structure by indenting. So the less indent, the better the cut. */
export function readDataFile(text: string): Document {
  const lines = text.split("\n");
  const seams = new Map<number, number>();
  const parents = new Map<number, number | undefined>();
  const open: number[] = [];
  for (const [index, line] of lines.entries()) {
    const indent = indentOf(line);
    if (indent < 0) continue;
    while (open.length > 0 && indentOf(lines[open.at(-1) as number] as string) >= indent) open.pop();
    parents.set(index, open.at(-1));
    open.push(index);
    const above = lines[index - 1] ?? "";
    if (!CLOSER.test(line) && !COMMENT.test(above)) seams.set(index, Number(above.trim() === "") - 2 * indent);
  }
  const openersOf = (line: number) => {
    const openers: string[] = [];
    for (let at = parents.get(line); at !== undefined; at = parents.get(at)) {
      const opener = (lines[at] as string).replace(/^\s*-\s|[\s:{[(|>]{1,9}$|"/g, "").trim();
      if (opener) openers.unshift(opener);
    }
    return openers;
  };
  const none = { headings: [], cuts: [], listItems: [], paragraphs: [], tables: [], prose: [], links: () => [] };
  return { ...none, lines, seams, openersOf };
}
