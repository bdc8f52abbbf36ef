import type { Block } from "../../core/base/blocks.js";
import { remember } from "../../core/base/data.js";
import { isDataFile, isMarkdown } from "../../core/base/names.js";
import type { Document, Heading } from "./document.js";
import { documentOf, formatOf, sizerOf, trimmed } from "./document.js";
import type { Excerpt } from "./excerpts.js";
import { excerptMaker, hasText, rangesOf } from "./excerpts.js";
import { ruleIdOf } from "./rule-id.js";
import type { SpecFile } from "./spec.js";
import { splitSections } from "./split.js";

/** Smaller passages say too little to be ranked, and larger ones spend the budget on their other lines. */
const PASSAGE_BYTES = { least: 350, most: 1400, leastLast: 150 };

const BYTES = PASSAGE_BYTES;

const known = new WeakMap<Document, Excerpt[]>();

/** The best seam that leaves a passage of a good size, the later of two as good. Else the first one past that size. */
function nextCut(document: Document, { start, end }: Block, sizeOf: ReturnType<typeof sizerOf>): number {
  if (sizeOf(start, end) <= BYTES.most) return end;
  let best: { line: number; seam: number } | undefined;
  for (let line = start + 1; line < end && sizeOf(line, end) >= BYTES.leastLast; line++) {
    const seam = document.seams.get(line);
    const size = sizeOf(start, line);
    if (size > BYTES.most && best) break;
    if (seam === undefined || size < BYTES.least) continue;
    if (!best || seam >= best.seam) best = { line, seam };
  }
  return best?.line ?? end;
}

const OF_ITS_PARENT = /^\W*(?:scenario\b|acceptance criteria|シナリオ|受け?入れ?(?:基準|条件))/i;

/**
 * The headings at which a passage starts. A requirement that fits one passage keeps its scenarios or criteria, for neither
 * says much without the other. It is still cut at the `forced` lines, and then at its headings too.
 */
function cuttingHeadings(document: Document, forced: readonly number[], sizeOf: ReturnType<typeof sizerOf>): Heading[] {
  const { headings, lines, title } = document;
  const joined = headings.flatMap((heading, place) => {
    let next = place + 1;
    while ((headings[next]?.level ?? 0) > heading.level && OF_ITS_PARENT.test(`${headings[next]?.text}`)) next++;
    if (next === place + 1 || heading === title || (headings[next]?.level ?? 0) > heading.level) return [];
    const { start, end } = trimmed(document, { start: heading.start, end: headings[next]?.start ?? lines.length });
    const isWhole = sizeOf(start, end) <= BYTES.most && !forced.some((line) => start < line && line < end);
    return isWhole ? headings.slice(place + 1, next) : [];
  });
  const inside = new Set(joined);
  return headings.filter((heading) => !inside.has(heading));
}

function cutPassages(document: Document, firstName: string, forced: readonly number[]): Excerpt[] {
  const [sizeOf, excerptOf, title] = [sizerOf(document), excerptMaker(document), document.title];
  const passages: Excerpt[] = [];
  let rule_id = firstName;
  for (const range of rangesOf(cuttingHeadings(document, forced, sizeOf), { start: 0, end: document.lines.length })) {
    let heading = range.heading === title && !title?.isExtra ? undefined : range.heading;
    if (heading && heading !== title && heading.level <= 2) rule_id = ruleIdOf(heading.text);
    const level = heading?.level ?? 2;
    for (let start = range.start; heading || start < range.end; heading = undefined) {
      const first = trimmed(document, { start, end: range.end }).start;
      const stop = forced.find((line) => line > first && line < range.end) ?? range.end;
      const end = nextCut(document, { start, end: stop }, sizeOf);
      passages.push(excerptOf(rule_id, level, { heading, start, end }));
      start = end;
    }
  }
  return passages.filter(hasText);
}

/**
 * A spec cut at every heading, and between blocks, list items or table rows. A passage has the name of its section.
 * Each of `apart` is made of whole passages, so that a task or a cited item can be taken or left on its own.
 */
export function passagesOf(spec: SpecFile, apart: readonly Block[] = []): readonly Excerpt[] {
  const document = documentOf(spec);
  const partsHeader = (line: number) => document.tables.some(({ start }) => line === start + 2);
  const forced = apart.flatMap(({ start, end }) => [start, end]).filter((line) => !partsHeader(line));
  const cut = () =>
    cutPassages(
      document,
      isDataFile(spec.file) || !(spec.format || isMarkdown(spec.file)) ? "contract" : "preamble",
      forced.sort((a, b) => a - b),
    );
  return apart.length > 0 ? cut() : remember(known, document, cut);
}

/** A whole spec in the parts that a plain seed is kept by. */
export const sectionsOf = (spec: SpecFile): readonly Excerpt[] =>
  formatOf(spec).hasSections ? splitSections(documentOf(spec)) : passagesOf(spec);
