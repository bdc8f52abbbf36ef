import type { Block } from "../../core/base/blocks.js";
import { remember } from "../../core/base/data.js";
import { LETTER, oneLine } from "../../core/base/text.js";
import type { OutlineTask } from "../../core/contracts/toolkit.js";
import type { Document } from "./document.js";
import { documentOf } from "./document.js";
import type { SpecFile } from "./spec.js";
import type { TaskStyle } from "./statuses.js";
import { cellsOf, columnReader, stateOf } from "./statuses.js";

/** Something that can be named by its first words: a task, a requirement, a section. It holds what is nested under it. */
export interface Place extends Block {
  readonly kind: "heading" | "item" | "line" | "row" | "given";
  /** Its first line, less any box, emphasis and leading symbols. */
  readonly words: string;
  /** The same, with the underscores of its names. */
  readonly typed: string;
  /** What it starts with, if that is a number or an ID: `2.1`, `T003`, `FR-7`, `Task 2`. Else empty. */
  readonly label: string;
  /** In a numbered list, its number. */
  readonly number: string;
  readonly box: "open" | "done" | undefined;
  readonly isBold: boolean;
  /** Its `box` is a word in a table's column. A `loose` table does not say that its rows are tasks. */
  readonly column?: "of tasks" | "loose";
  /** The status that puts it off, and the labels of the tasks that a column or a key says it waits for. */
  readonly held?: string;
  readonly after?: readonly string[];
  readonly priority?: number;
}

const BOX = new RegExp(
  String.raw`^[*_\s]*(?:\\?\[\s?([ xX~/>!?✓✔-]?)\s?\\?\](?!\()\\?\*?(?=\s|\*\*|$|[${LETTER}])|([☐☑☒✅⬜□■])\uFE0F?)\s*`,
  "u",
);
const LEADING_SIGNS = new RegExp(`^[^${LETTER}]+`, "u");
const BOLD = new RegExp(String.raw`^[^${LETTER}]{0,8}\*\*`, "u");
const NAMED_LINE = new RegExp(
  String.raw`^\s*(?:[^${LETTER}]{0,8}\*\*|\\?\[.?\\?\]|[A-Z][A-Z-]{0,12}\d[\w.-]{0,8}\s?[:：])`,
  "u",
);
/** `Limits {#caps}`, also as kramdown and MDX write it. */
const OWN_ANCHOR = /^(.*?)\s*\{[:/ ]*#([^\s{}/]+)[^{}]*\}$/;
const TICK = /[xX✓✔☑☒✅■]/u;
const LABEL =
  /^(?:[A-Z]\d{1,2}[A-Z]{1,4}-\d+|[A-Z]{1,8}(?:-[A-Z]{1,8}){0,2}-?\d+(?:[.-]\d+)*[a-z]?|(?:(?:(?:sub)?task|タスク) ?#?)?\d+(?:\.\d+)*[a-z]?)(?![a-z\d])/iu;

/** The words of a heading or an item, as a user would type them. */
export const wordsOf = (text: string): string => wordsWithout(text, /\\(?=[!-/:-@[-`{-~])|[*_`~[\]]/g);

const typedWordsOf = (text: string) =>
  wordsWithout(text, /\\(?=[!-/:-@[-`{-~])|[*`~[\]]|(?<![^\s*([])_+|_+(?![^\s*)\],:])/g);

function wordsWithout(text: string, marks: RegExp): string {
  const line = (text.slice(0, 300).split("\n", 1)[0] as string).normalize("NFKC");
  return line
    .replace(BOX, "")
    .replace(marks, "")
    .replace(LEADING_SIGNS, "")
    .replace(/\s\s+|[^\S ]/g, " ")
    .trim();
}

/** What a place may be called: its words, and the same less their numbering or a prefix such as `Requirement:`. */
export function namesOf({ kind, words, number }: Place): string[] {
  if (kind !== "heading") return number ? [`${number}. ${words}`, words] : [words];
  const [, plain = words, anchor = plain] = (words.includes("#") && OWN_ANCHOR.exec(words)) || [];
  return [
    ...new Set([words, plain, plain.replace(/^[\d.]+\s/, ""), plain.replace(/^[^:]{1,24}:\s*(?=\S)/, ""), anchor]),
  ];
}

function boxOf(text: string): Place["box"] {
  const found = BOX.exec(text.slice(0, 20).normalize("NFKC"));
  return found ? (TICK.test(found[1] ?? found[2] ?? "") ? "done" : "open") : undefined;
}

export function placeOfText(kind: Place["kind"], { start, end }: Block, text: string, number = ""): Place {
  const words = wordsOf(text);
  const typed = text.includes("_") ? typedWordsOf(text) : words;
  const label = /^[A-Z]{1,8}(?:_[A-Z]{1,8}){0,2}_\d+(?![a-z\d])/.exec(typed)?.[0] ?? LABEL.exec(words)?.[0] ?? "";
  return { kind, start, end, words, typed, label, number, box: boxOf(text), isBold: BOLD.test(text) };
}

/** What a line would be as a place, with no sight of the lines around it. */
export function placeOfLine(text: string): Place {
  const start = { start: 0, end: 1 };
  if (!/^\s*\|/.test(text)) return placeOfText("line", start, text.replace(/^\s*(?:[-+*]|\d+[.)]|#{1,6})\s+/, ""));
  return rowPlace(text, 0);
}

/** Says by its text whether a place is wanted. */
type IsWanted = (text: string) => boolean;

function headingPlaces({ headings, lines }: Document, isWanted: IsWanted): Place[] {
  return headings.flatMap(({ start, level, text }, index) => {
    if (!isWanted(text)) return [];
    let next = index + 1;
    while ((headings[next]?.level ?? 0) > level) next++;
    return placeOfText("heading", { start, end: headings[next]?.start ?? lines.length }, text);
  });
}

/** An item also holds the items after it that are indented more, though too little for Markdown to nest them. */
function itemPlaces({ listItems, lines }: Document, isWanted: IsWanted): Place[] {
  const indentOf = ({ start }: Block) => (lines[start] as string).search(/\S/);
  const startingAt = new Map(listItems.toReversed().map((item) => [item.start, item]));
  const wanted = listItems.filter(({ text }) => isWanted(text));
  return wanted.map((item) => {
    let { end } = item;
    for (let next = startingAt.get(end); next && indentOf(next) > indentOf(item); next = startingAt.get(end)) {
      end = next.end;
    }
    return placeOfText("item", { start: item.start, end }, item.text, item.number);
  });
}

/** A line that is bold, has a box, or starts like `FR1:`. It holds what follows, as far as the next of its kind. */
function linePlaces({ paragraphs, headings, lines }: Document, isWanted: IsWanted): Place[] {
  // Those that are not wanted still end the others.
  if (!paragraphs.some(({ start, end }) => lines.slice(start, end).some(isWanted))) return [];
  const places = paragraphs.flatMap(({ start, end }) =>
    lines.slice(start, end).flatMap((text, offset) => {
      if (!NAMED_LINE.test(text)) return [];
      return placeOfText("line", { start: start + offset, end: lines.length }, text);
    }),
  );
  const stops = new Set(headings.map(({ start }) => start));
  const startingAt = new Map(places.map((place) => [place.start, place]));
  const isNamed = ({ label, box }: Place) => label !== "" || box !== undefined;
  return places.map((place) => {
    const endsIt = (next: Place | undefined) => next && (isNamed(next) || !isNamed(place));
    let end = place.start + 1;
    while (end < lines.length && !stops.has(end) && !endsIt(startingAt.get(end))) end++;
    return { ...place, end };
  });
}

/** A row is named by its first cell that has words. Its box may be in any cell. */
function rowPlace(row: string, line: number): Place {
  const cells = cellsOf(row);
  const named = cells.slice(cells.findIndex((cell) => wordsOf(cell) !== "")).join(" ");
  const box = cells
    .filter((cell) => !cell.startsWith("[]"))
    .map(boxOf)
    .find(Boolean);
  return { ...placeOfText("row", { start: line, end: line + 1 }, named), box };
}

function rowPlaces({ tables, lines }: Document, isWanted: IsWanted, style?: TaskStyle): Place[] {
  return tables.flatMap(({ start, end }) => {
    const columnsOf = columnReader(lines[start] as string, style);
    return lines.slice(start + 2, end).flatMap((row, offset): Place[] => {
      const place = isWanted(row) && rowPlace(row, start + 2 + offset);
      if (!place) return [];
      const { isOfTasks, state, after } = columnsOf(row);
      // A table of requirements has statuses too.
      if (!state || place.box || /^(?:N?FR|REQ|SC|US|AC)/.test(place.label))
        return [{ ...place, after, held: state?.held }];
      return [
        {
          ...place,
          after,
          held: state.held,
          box: state.done ? "done" : "open",
          column: isOfTasks ? "of tasks" : "loose",
        },
      ];
    });
  });
}

const hasOpenSign = new WeakMap<Document, boolean>();

/** A ✅ mostly says "good" or "yes". It ticks a task that has a label, or where others have an empty sign in its place. */
function isOnlyPraise({ box, label, start, column }: Place, document: Document): boolean {
  if (box !== "done" || column || label !== "" || /\[\s?[xX✓✔]\s?\\?\]/.test(document.lines[start] as string))
    return false;
  return !remember(hasOpenSign, document, () => document.lines.some((line) => /[☐⬜□]/.test(line)));
}

function givenPlace(
  { line, end_line, label, text, done, held, after, priority }: OutlineTask,
  { lines }: Document,
): Place {
  const place = placeOfText(
    "given",
    { start: line - 1, end: Math.min(end_line, lines.length) },
    `${label} ${oneLine(text)}`.trim(),
  );
  return { ...place, label, held, after, priority, box: done ? "done" : "open" };
}

/** What starts with a toolkit's own ID is a task. With no box, its status is at the end of its line, or in a line under its heading. */
function withOwnLabel(place: Place, style: TaskStyle | undefined, { lines }: Document): Place {
  // A table may number its rows before it gives their IDs.
  const typed = place.kind === "row" ? place.typed.replace(/^\d+\.? /, "") : place.typed;
  const label = style?.ids?.flatMap((id) => typed.match(id)?.[0] ?? []).find((id) => typed.startsWith(id));
  if (!label) return place;
  const below = place.kind === "heading" ? lines.slice(place.start + 1, place.end).join("\n") : "";
  const status =
    /^[\s*_+-]*(?:status|state|stage|状態|ステータス)[*_]*[:：](.*)/im.exec(below)?.[1] ??
    /(?:[([|:—–]|\s-)\s*([^([|:—–]+?)[)\]\s]*$/.exec(typed)?.[1];
  const { done, held } = stateOf(status ?? "", style);
  const words = place.words.slice(place.typed.length - typed.length);
  return { ...place, typed, words, label, column: undefined, ...(!place.box && { box: done ? "done" : "open", held }) };
}

function findPlaces(spec: SpecFile, isWanted: IsWanted): Place[] {
  const [document, { style }] = [documentOf(spec), spec];
  const given = style?.given?.map((task) => givenPlace(task, document)) ?? [];
  const taken = new Set(style?.isCard ? [] : given.map(({ start }) => start));
  return [headingPlaces, itemPlaces, linePlaces, rowPlaces]
    .flatMap((find) => find(document, isWanted, style))
    .filter(({ start }) => !taken.has(start))
    .map((place) => withOwnLabel(isOnlyPraise(place, document) ? { ...place, box: undefined } : place, style, document))
    .concat(given)
    .sort((a, b) => a.start - b.start || b.end - a.end);
}

const known = new WeakMap<Document | TaskStyle, Place[]>();

/** In the order of the file, a place before those that it holds. */
export function placesOf(spec: SpecFile): readonly Place[] {
  return remember(known, spec.style ?? documentOf(spec), () => findPlaces(spec, () => true));
}

/** At least the places whose text matches, in NFKC. They need not be the very objects that `placesOf` gives. */
export function placesMatching(spec: SpecFile, pattern: RegExp): readonly Place[] {
  if (spec.style) return placesOf(spec);
  return known.get(documentOf(spec)) ?? findPlaces(spec, (text) => pattern.test(text.normalize("NFKC")));
}

/** A place's first line as it was written, less its marks and its box. */
export function firstLineOf(spec: SpecFile, { start, kind, typed }: Place): string {
  const line = (documentOf(spec).lines[start] as string)
    .replace(/^\s*(?:[-+*]|#{1,6})\s+/u, "")
    .replace(/^(\s*\d+[.)]\s+)?(.*)/, (_, number = "", rest) => number + rest.replace(BOX, ""));
  return kind === "row" || kind === "given" ? typed : line.trim();
}
