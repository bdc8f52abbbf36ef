import MarkdownIt, { type Token } from "markdown-it";
import { remember } from "../base/data.js";
import type { Spec } from "./spec.js";
import { markdownOf } from "./spec.js";

/** A block of a document, by its lines: `[start, end)`. */
export interface Block {
  readonly start: number;
  readonly end: number;
}

export interface Heading extends Block {
  readonly level: number;
  readonly text: string;
}

/** A spec's Markdown, parsed as far as its blocks. */
export interface Document {
  readonly lines: readonly string[];
  /** Those at the top level: one in a quote or a list does not start a section. */
  readonly headings: readonly Heading[];
  /** The lines at which the text may be cut: each top-level block and top-level list item. */
  readonly cuts: readonly number[];
  /** At any depth, each with the text of its first paragraph and, in a numbered list, its number. */
  readonly listItems: readonly (Block & { readonly text: string; readonly number: string })[];
  /** All text outside code blocks and HTML, a block at a time. */
  readonly prose: readonly string[];
  /** The targets of its Markdown links. */
  links(): string[];
}

const parser = MarkdownIt({ html: true });
const documents = new WeakMap<Spec, Document>();

function parseDocument(markdown: string): Document {
  const [tokens, env] = [[] as Token[], {}];
  parser.block.parse(markdown, parser, env, tokens);
  const headings: Heading[] = [];
  const listItems: Document["listItems"][number][] = [];
  const [cuts, prose] = [new Set<number>(), [] as string[]];
  tokens.forEach(({ type, tag, map, level, content, info }, index) => {
    if (type === "inline") prose.push(content);
    if (!map) return;
    const [start, end] = map;
    if (level === 0 || (level === 1 && type === "list_item_open")) cuts.add(start);
    if (type === "heading_open" && level === 0) {
      headings.push({
        start,
        end,
        level: Number(tag[1]),
        text: tokens[index + 1]?.content.replaceAll("\n", " ") ?? "",
      });
    } else if (type === "list_item_open") {
      listItems.push({
        start,
        end,
        number: info,
        text: tokens[index + 2]?.type === "inline" ? `${tokens[index + 2]?.content}` : "",
      });
    }
  });
  const links = () =>
    // In pieces, because a block of megabytes would fill the memory with its tokens.
    prose
      .flatMap((block) => block.match(/.{1,100000}/gs) ?? [])
      .flatMap((text) => {
        const inline: Token[] = [];
        if (text.includes("]")) parser.inline.parse(text, parser, env, inline);
        return inline.flatMap((token) =>
          token.type === "link_open" ? parser.normalizeLinkText(`${token.attrGet("href")}`) : [],
        );
      });
  return { lines: markdown.split("\n"), headings, cuts: [...cuts], listItems, prose, links };
}

/** Parses on first use: a prompt needs few of a tree's specs. */
export function documentOf(spec: Spec): Document {
  return remember(documents, spec, () => parseDocument(markdownOf(spec).markdown));
}

/** The text of some lines, less the blank ones at either end. */
export function textOfLines({ lines }: Document, block: Block): string {
  let { start, end } = block;
  while (start < end && !lines[start]?.trim()) start++;
  while (start < end && !lines[end - 1]?.trim()) end--;
  return lines.slice(start, end).join("\n");
}
