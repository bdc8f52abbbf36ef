// YAML, JSON, SQL and nearly every programming language show their structure by indenting. So none of them needs a
// parser: the less indent, the better the cut.
import type { Document } from "./document.js";

interface Syntax {
  /** A line that goes on with the block above it. */
  readonly continues: RegExp;
  /** A line that belongs with the one below it. */
  readonly leadsIn: RegExp;
  /** A line that opens no block, and leaves the one at its own indent open. */
  readonly opensNothing?: RegExp;
  /** What a trail leaves out of a line. */
  readonly marks: RegExp;
}

const DATA: Syntax = {
  continues: /^\s*[\])}]/,
  leadsIn: /^\s*(?:#|--|\/\/|\/?\*)/,
  marks: /^\s*-\s|[\s:{[(|>]{1,9}$|"/g,
};

const SOURCE: Syntax = {
  continues: /^\s*(?:[\])}{.]|<\/|(?:end|else|elif|elsif|except|catch|finally|where|fi|done|esac)\b)/,
  leadsIn: /^\s*(?:#(?!include|endif|endregion)|--|\/\/|\/?\*|@\w(?!.*[;{}]\s*$)|\[\w.*\]\s*$|template\b)/,
  opensNothing: /^\s*(?:\{\s*$|[)\]>].*[{:]\s*$|\)|where\b|#|\/\/|\/?\*)/,
  marks: /[\s:{[(=]{1,9}$/g,
};

export const indentOf = (line: string): number => line.search(/\S/);

function readIndented(text: string, { continues, leadsIn, opensNothing, marks }: Syntax): Document {
  const lines = text.split("\n");
  const seams = new Map<number, number>();
  const parents = new Map<number, number | undefined>();
  const open: number[] = [];
  for (const [index, line] of lines.entries()) {
    const indent = indentOf(line);
    if (indent < 0) continue;
    const isClosed = (at: number | undefined) => at !== undefined && indentOf(lines[at] as string) >= indent;
    const start = line.slice(0, 500);
    if (opensNothing?.test(start)) {
      parents.set(
        index,
        open.findLast((at) => !isClosed(at)),
      );
    } else {
      while (isClosed(open.at(-1))) open.pop();
      parents.set(index, open.at(-1));
      open.push(index);
    }
    const above = (lines[index - 1] ?? "").slice(0, 500);
    if (!continues.test(start) && !leadsIn.test(above)) seams.set(index, Number(above.trim() === "") - 2 * indent);
  }
  const openersOf = (line: number) => {
    const openers: string[] = [];
    for (let at = parents.get(line); at !== undefined; at = parents.get(at)) {
      const opener = (lines[at] as string).slice(0, 500).replace(marks, "").trim();
      if (opener) openers.unshift(opener);
    }
    return openers;
  };
  const none = { headings: [], cuts: [], listItems: [], paragraphs: [], tables: [], prose: [], links: () => [] };
  return { ...none, lines, seams, openersOf };
}

export const readDataFile = (text: string): Document => readIndented(text, DATA);
export const readSourceFile = (text: string): Document => readIndented(text, SOURCE);
