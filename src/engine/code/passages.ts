import { remember } from "../../core/base/data.js";
import { type Document, documentOf, sizerOf, trimmed } from "../documents/document.js";
import { type Excerpt, excerptMaker, hasText } from "../documents/excerpts.js";
import { indentOf } from "../documents/read-indented.js";
import type { Spec } from "../documents/spec.js";

/** Short functions go together, and only a longer one is cut. */
const PASSAGE_BYTES = { least: 400, most: 2000 };

const { least, most } = PASSAGE_BYTES;

/** Where the passage that starts at a line ends: as far out as the code comes, and there after a blank line if it can. */
function endOf(document: Document, start: number, sizeOf: ReturnType<typeof sizerOf>): number {
  const { lines, seams } = document;
  const depth = indentOf(lines[start] ?? "");
  let best: { line: number; seam: number } | undefined;
  for (let line = start + 1; line < lines.length; line++) {
    const size = sizeOf(start, line);
    // With no seam in sight, as in a long table of data, any line will do.
    if (size > most && (best || size > 2 * most)) return best?.line ?? line;
    const seam = seams.get(line);
    if (seam === undefined) continue;
    const indent = indentOf(lines[line] as string);
    // The rest of a long block is not joined to what follows that block.
    if (indent < depth || (size >= least && indent === depth && seam % 2 !== 0)) return line;
    // A seam further out is better than any inside, even where it leaves a short passage. But an opening line stays with its body.
    if ((indent === depth || size >= least) && (!best || seam >= best.seam)) best = { line, seam };
  }
  return best && sizeOf(start, lines.length) > most ? best.line : lines.length;
}

const known = new WeakMap<Document, Excerpt[]>();

/** A source file cut between its functions, or whatever else stands at one indent. Only a long one is cut inside. */
export function codePassagesOf(source: Spec): readonly Excerpt[] {
  const document = documentOf(source);
  return remember(known, document, () => {
    const sizeOf = sizerOf(document);
    const excerptOf = excerptMaker(document);
    const passages: Excerpt[] = [];
    for (let start = 0; start < document.lines.length; ) {
      const first = trimmed(document, { start, end: document.lines.length }).start;
      const end = endOf(document, first, sizeOf);
      passages.push(excerptOf("code", 2, { start: first, end }));
      start = end;
    }
    return passages.filter(hasText);
  });
}
