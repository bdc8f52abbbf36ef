// A source file, cut into passages between the statements of its outline.
import type { Block } from "../../core/base/blocks.js";
import { clipped } from "../../core/base/text.js";
import { sizerOf, trimmed } from "../documents/document.js";
import { blockOf, type Excerpt } from "../documents/excerpts.js";
import { textOf } from "../privacy/text-file.js";
import { ANNOTATION } from "./declarations.js";
import { outlineOf } from "./outline.js";
import { parseCache } from "./parse-cache.js";
import type { SourceFile } from "./source-files.js";
import type { Statement } from "./statements.js";

/** Short functions go together, and only a longer one is cut. */
const BYTES = { least: 400, most: 2000 };
const TRAIL_LENGTH = 60;

/** The lines at which passages start, within a block that holds these statements. */
function cutsAmong(statements: readonly Statement[], block: Block, lines: readonly string[], sizeOf: SizeOf): number[] {
  const cuts = [block.start];
  const sizeTo = (line: number) => sizeOf(cuts.at(-1) as number, line);
  // A statement takes the comments and the annotations above it along.
  let start = block.start;
  for (const [at, { end, head, children }] of statements.entries()) {
    if (ANNOTATION.test(head) && head.replace(ANNOTATION, "") === "") continue;
    const stop = at === statements.length - 1 ? block.end : end;
    const isAfterBlank = lines[start]?.trim() === "";
    if (sizeOf(start, end) > BYTES.most) {
      const inner = cutsAmong(children, { start, end: stop }, lines, sizeOf);
      // An opening line stays with the start of its body.
      cuts.push(...inner.slice(at === 0 ? 1 : 0), stop);
    } else if (at > 0 && (sizeTo(end) > BYTES.most || (isAfterBlank && sizeTo(start) >= BYTES.least))) cuts.push(start);
    start = end;
  }
  // With no statement in sight, as in a long text, any line will do.
  for (let line = block.start; statements.length === 0 && line < block.end; line++)
    if (sizeTo(line) > BYTES.most) cuts.push(line);
  return cuts;
}

type SizeOf = ReturnType<typeof sizerOf>;

/** The first lines of the statements that a line is inside, the outermost first. */
function trailOf(statements: readonly Statement[], line: number, lines: readonly string[]): string[] {
  const outer = statements.find(({ start, end }) => start < line && line < end);
  if (!outer) return [];
  const opener = (lines[outer.start] ?? "")
    .slice(0, 500)
    .replace(/[\s:{[(=]{1,9}$/, "")
    .trim();
  return [...(opener ? [clipped(opener, TRAIL_LENGTH)] : []), ...trailOf(outer.children, line, lines)];
}

function excerptOf(source: SourceFile, block: Block, lines: readonly string[]): Excerpt {
  const { start, end } = trimmed({ lines }, block);
  const trail = trailOf(outlineOf(source).statements, start, lines);
  const body = lines.slice(start, end).join("\n");
  return { rule_id: "code", heading: "", level: 2, body, start_line: start + 1, end_line: end, trail };
}

const passages = parseCache<Excerpt[]>();

/** For ranking only, because no secret is masked in them. `shownPassage` gives one that may be shown. */
export function codePassagesOf(source: SourceFile): readonly Excerpt[] {
  return passages(source.bytes, () => {
    const { lines, statements } = outlineOf(source);
    const cuts = cutsAmong(statements, { start: 0, end: lines.length }, lines, sizerOf({ lines }));
    return cuts
      .map((start, at) => excerptOf(source, { start, end: cuts[at + 1] ?? lines.length }, lines))
      .filter(({ body }) => body !== "");
  });
}

const shownLines = parseCache<string[]>();

export const shownLinesIn = (source: SourceFile): readonly string[] =>
  shownLines(source.content, () => textOf(source).split("\n"));

/** Any lines of a source file, with their secrets masked. */
export const shownExcerpt = (source: SourceFile, block: Block): Excerpt =>
  excerptOf(source, block, shownLinesIn(source));

export const shownPassage = (source: SourceFile, passage: Excerpt): Excerpt => ({
  ...passage,
  ...shownExcerpt(source, blockOf(passage)),
});
