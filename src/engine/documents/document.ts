import type { Block } from "../../core/base/blocks.js";
import { remember } from "../../core/base/data.js";
import { isDataFile, isMarkdown, slugKey } from "../../core/base/names.js";
import { oneLine, utf8Length } from "../../core/base/text.js";
import type { Outline } from "../../core/contracts/plugins.js";
import { textOf } from "../privacy/text-file.js";
import { scalarOf } from "./front-matter.js";
import { readDataFile } from "./read-indented.js";
import { readMarkdown } from "./read-markdown.js";
import { markdownOf, type SpecFile } from "./spec.js";

export interface Heading extends Block {
  readonly level: number;
  readonly text: string;
}

export interface ListItem extends Block {
  /** Its first paragraph. */
  readonly text: string;
  /** In a numbered list, its number. */
  readonly number: string;
}

export interface WrittenLink {
  /** With its anchor, and still percent-encoded if it was. */
  readonly target: string;
  /** A wiki link names a page, wherever that is. An include may name a file of any type. */
  readonly form: "link" | "wiki" | "include";
}

/** A file, parsed as far as its blocks. Each kind of file has a reader that gives one. */
export interface Document {
  /** All of the file's, so that a line's index is its place there. Those of the front matter are empty. */
  readonly lines: readonly string[];
  /** Those at the top level: one in a quote or a list does not start a section. */
  readonly headings: readonly Heading[];
  /** The H1 that is no section. `isExtra` says that the front matter has a title which lacks some of its words. */
  readonly title?: Heading & { readonly isExtra?: boolean };
  /** The lines at which a section may be cut: each top-level block and top-level list item. */
  readonly cuts: readonly number[];
  /** The lines at which a passage may be cut, in order. The higher the number, the better the place. */
  readonly seams: ReadonlyMap<number, number>;
  /** At any depth. */
  readonly listItems: readonly ListItem[];
  /** Those at the top level. */
  readonly paragraphs: readonly Block[];
  readonly tables: readonly Block[];
  /** All text outside code blocks, a block at a time. */
  readonly prose: readonly string[];
  /** The lines that a line hangs from, other than headings: the words that open its list, and the items above it. */
  openersOf(line: number): string[];
  /** With a pattern, at least those whose targets match it. */
  links(only?: RegExp): WrittenLink[];
}

/**
 * The H1 that is the document's title. Where H1s are the sections, as in many RFCs, the first is the title only if
 * nothing comes before it.
 */
function titleHeading(document: Document): Heading | undefined {
  const [first, ...others] = document.headings;
  if (first?.level !== 1) return undefined;
  const before = textOfLines(document, { start: 0, end: first.start });
  return others.some(({ level }) => level === 1) && !/^$|-->$|^(?:description|summary) *[:=]/.test(before)
    ? undefined
    : first;
}

function withTitle(document: Document, { meta }: SpecFile): Document {
  const title = titleHeading(document);
  const declared = slugKey(scalarOf(meta.spec_title) || scalarOf(meta.title));
  const isExtra =
    declared !== "" && !declared.includes(slugKey(title?.text ?? "").replace(slugKey(scalarOf(meta.id)), ""));
  return title ? { ...document, title: Object.assign(title, { isExtra }) } : document;
}

/** How one kind of file is parsed. A pack's reader gives one for each file that it takes. */
export interface Format {
  parse(spec: SpecFile): Document;
  /** Its parts are short enough to stand as sections. Else only passages are. */
  readonly hasSections?: true;
}

const MARKDOWN: Format = {
  parse: (spec) => withTitle(readMarkdown(markdownOf(spec).markdown), spec),
  hasSections: true,
};
const DATA: Format = { parse: (spec) => readDataFile(textOf(spec)) };

export const formatOf = ({ format, file }: SpecFile): Format => format ?? (isMarkdown(file) ? MARKDOWN : DATA);

/** A file as a reader has outlined it. Its headings take no line, so each line stays in the text as it is. */
export const outlined = ({ headings, links = [] }: Outline): Format => ({
  parse(spec) {
    const byLine = new Map(
      headings.map(({ line, level, text }) => [line, { start: line - 1, end: line - 1, level, text: oneLine(text) }]),
    );
    const document = readDataFile(textOf(spec));
    const written = links.map(({ target }): WrittenLink => ({ target, form: "link" }));
    return {
      ...document,
      headings: [...byLine.values()].sort((a, b) => a.start - b.start),
      prose: document.lines,
      // Its headings say all that its indents would.
      ...(!isDataFile(spec.file) && { openersOf: () => [] }),
      links: () => written,
    };
  },
});

const documents = new WeakMap<object, Document>();

/** Parses on first use: a prompt needs few of a tree's specs. */
export const documentOf = (spec: SpecFile): Document =>
  remember(documents, spec.format ?? spec.content, () => formatOf(spec).parse(spec));

/** A block less the blank lines at either end. */
export function trimmed({ lines }: Pick<Document, "lines">, block: Block): Block {
  let { start, end } = block;
  while (start < end && !lines[start]?.trim()) start++;
  while (start < end && !lines[end - 1]?.trim()) end--;
  return { start, end };
}

export function textOfLines(document: Pick<Document, "lines">, block: Block): string {
  const { start, end } = trimmed(document, block);
  return document.lines.slice(start, end).join("\n");
}

/** Gives the size in bytes of any run of a document's lines. */
export function sizerOf({ lines }: Pick<Document, "lines">): (start: number, end: number) => number {
  const offsets = new Uint32Array(lines.length + 1);
  lines.forEach((line, index) => {
    offsets[index + 1] = (offsets[index] as number) + utf8Length(line) + 1;
  });
  return (start, end) => (offsets[end] as number) - (offsets[start] as number);
}
