import MarkdownIt, { type Env, type Token } from "markdown-it";
import { toList } from "../base/data.js";
import type { Block, Document, Heading, ListItem } from "./document.js";

const parser = MarkdownIt({ html: true });

/** How good a place each is to start a passage. */
const SEAM = { label: 4, block: 3, item: 2, row: 2, nested: 1, afterOpener: 0 };

/** A line such as `**Errors**` or `It must not:`, which what follows cannot do without. */
const OPENER = /[:：][*_]*\s*$|^\s*\*\*[^*]+\*\*\s*$/;

function seamOf({ type, level }: Token, line: string, followsOpener: boolean): number | undefined {
  if (type === "tr_open") return level === 2 ? SEAM.row : undefined;
  if (type === "list_item_open") return level === 1 ? SEAM.item : SEAM.nested;
  if (level > 0) return type === "fence" || type === "paragraph_open" ? SEAM.afterOpener : undefined;
  if (followsOpener || type === "hr") return SEAM.afterOpener;
  return line.startsWith("**") && OPENER.test(line) ? SEAM.label : SEAM.block;
}

function seamsOf(tokens: readonly Token[], lines: readonly string[]) {
  const seams = new Map<number, number>();
  /** The top-level blocks that follow an opener, each with that line. */
  const opened: (Block & { opener: string })[] = [];
  let opener = "";
  for (const [index, token] of tokens.entries()) {
    // A table's first row stays with its header.
    if (!token.map || token.type === "inline" || tokens[index - 1]?.type === "tbody_open") continue;
    const [start, end] = token.map;
    const seam = seamOf(token, lines[start] as string, opener !== "");
    if (seam !== undefined && !seams.has(start)) seams.set(start, seam);
    if (token.level > 0) continue;
    if (opener) opened.push({ start, end, opener });
    const last = lines[end - 1] as string;
    opener = token.type === "paragraph_open" && last.length < 500 && OPENER.test(last) ? last : "";
  }
  return { seams, opened };
}

function linksIn(prose: readonly string[], env: Env): string[] {
  // In pieces, because a block of megabytes would fill the memory with its tokens.
  return prose
    .flatMap((block) => (block.includes("]") && block.match(/.{1,100000}/gs)) || [])
    .flatMap((text) => {
      const inline: Token[] = [];
      if (text.includes("]")) parser.inline.parse(text, parser, env, inline);
      return inline.flatMap((token) =>
        token.type === "link_open" ? parser.normalizeLinkText(`${token.attrGet("href")}`) : [],
      );
    });
}

export function readMarkdown(markdown: string): Document {
  const [tokens, env, lines] = [[] as Token[], {}, markdown.split("\n")];
  parser.block.parse(markdown, parser, env, tokens);
  const [headings, listItems] = [[] as Heading[], [] as ListItem[]];
  const [paragraphs, tables] = [[] as Block[], [] as Block[]];
  const [cuts, prose] = [new Set<number>(), [] as string[]];
  tokens.forEach(({ type, tag, map, level, content, info }, index) => {
    if (type === "inline") prose.push(content);
    if (!map) return;
    const [start, end] = map;
    if (level === 0 || (level === 1 && type === "list_item_open")) cuts.add(start);
    if (type === "list_item_open") {
      const text = tokens[index + 2]?.type === "inline" ? `${tokens[index + 2]?.content}` : "";
      listItems.push({ start, end, number: info, text });
    }
    if (level > 0) return;
    if (type === "paragraph_open") paragraphs.push({ start, end });
    if (type === "table_open") tables.push({ start, end });
    if (type === "heading_open") {
      headings.push({
        start,
        end,
        level: Number(tag[1]),
        text: tokens[index + 1]?.content.replaceAll("\n", " ") ?? "",
      });
    }
  });
  const { seams, opened } = seamsOf(tokens, lines);
  const openersOf = (line: number) => [
    ...toList(opened.find(({ start, end }) => start <= line && line < end)?.opener),
    ...listItems.filter(({ start, end }) => start < line && line < end).map(({ text }) => text),
  ];
  const links = () => linksIn(prose, env);
  return { lines, headings, cuts: [...cuts], seams, listItems, paragraphs, tables, prose, openersOf, links };
}
