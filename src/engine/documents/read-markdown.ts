import MarkdownIt, { type Env, type Token } from "markdown-it";
import type { Block } from "../../core/base/blocks.js";
import { lazily, toList } from "../../core/base/data.js";
import type { Document, Heading, ListItem, WrittenLink } from "./document.js";

const parser = MarkdownIt({ html: true });

/** We render nothing, and so need few of a token's fields. To make whole tokens takes a third of the time of a parse. */
class BareState extends MarkdownIt.StateBlock {
  override push(type: string, tag: string, nesting: -1 | 0 | 1): Token {
    const level = this.level + Math.min(nesting, 0);
    const token = {
      type,
      tag,
      level,
      map: null,
      content: "",
      info: "",
      markup: "",
      children: null,
      hidden: false,
    } as Token;
    this.level += nesting;
    this.tokens.push(token);
    return token;
  }
}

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
  tokens.forEach((token, index) => {
    // A table's first row stays with its header.
    if (!token.map || token.type === "inline" || (index > 0 && tokens[index - 1]?.type === "tbody_open")) return;
    const { 0: start, 1: end } = token.map;
    const seam = seamOf(token, lines[start] as string, opener !== "");
    if (seam !== undefined && !seams.has(start)) seams.set(start, seam);
    if (token.level > 0) return;
    if (opener) opened.push({ start, end, opener });
    const last = lines[end - 1] as string;
    opener = token.type === "paragraph_open" && last.length < 500 && OPENER.test(last) ? last : "";
  });
  return { seams, opened };
}

const WIKI = /(#?)\[\[(file:)?([^[\]|\n]{1,300}?)\\?(?:\|[^[\]\n]{0,300})?\]\]/g;
/** As mdBook, MkDocs and Jekyll write one. */
const INCLUDE = /(?:\{\{#include|--8<--|\{%-? ?include(?:_relative|-markdown)?) +["']?([^\s"'{}:]{1,300})/g;
/** A partial of MDX. */
const IMPORT = /(?<![^\n;])import [^\n"']{1,200} from ["']([^\s"']{1,300}\.mdx?)["']/g;
const HREF = /^<a\s[^>]*?href=["']?([^\s"'>]+)/i;

function linksAmong(inline: readonly Token[]): WrittenLink[] {
  // What is in a code span is shown, and not followed.
  const text = inline.map(({ type, content }) => (type.startsWith("text") ? content : "\n")).join("");
  const hrefOf = (token: Token) =>
    token.type === "link_open" ? token.attrGet("href") : token.type === "html_inline" && HREF.exec(token.content)?.[1];
  return [
    ...inline.flatMap((token): WrittenLink[] => (hrefOf(token) ? [{ target: `${hrefOf(token)}`, form: "link" }] : [])),
    ...Array.from(
      text.matchAll(WIKI),
      ([, mark, file, target = ""]): WrittenLink => ({
        target: target.trim(),
        form: mark && file ? "include" : "wiki",
      }),
    ),
    ...[...text.matchAll(INCLUDE), ...text.matchAll(IMPORT)].map(
      ([, target = ""]): WrittenLink => ({ target: target.replace(/^@site/, ""), form: "include" }),
    ),
  ];
}

const MAY_LINK = /\][(\]]|<a\s|\{[{%][#\s-]*include|--8<--|\.mdx?["']/i;

function linksIn(prose: readonly string[], env: Env): WrittenLink[] {
  const mayLink = (text: string) => MAY_LINK.test(text) || ("references" in env && text.includes("]"));
  // In pieces, because a block of megabytes would fill the memory with its tokens.
  return prose
    .flatMap((block) => (mayLink(block) && block.match(/.{1,100000}/gs)) || [])
    .flatMap((text) => {
      const inline: Token[] = [];
      if (mayLink(text)) parser.inline.parse(text, parser, env, inline);
      return linksAmong(inline);
    });
}

/** A space that was pasted from a page, or typed in full width, is meant as one where it sets off a list's mark or a `#`. */
function withPlainSpaces(markdown: string): string {
  if (!/[\u00a0\u2002-\u200a\u202f\u3000]/.test(markdown)) return markdown;
  return markdown.replace(/^[\p{Zs}\t]{0,80}(?:[-+*]|\d{1,9}[.)]|#{1,6})\p{Zs}/gmu, (start) =>
    start.replace(/\u3000(?=.*\S)/g, "  ").replace(/\p{Zs}/gu, " "),
  );
}

/** A function of its own, so that no closure of a document keeps the tokens alive. */
function blocksOf(markdown: string, lines: readonly string[], env: Env) {
  const tokens: Token[] = [];
  const state = new BareState(withPlainSpaces(markdown), parser, env, tokens);
  parser.block.tokenize(state, state.line, state.lineMax);
  const [headings, listItems] = [[] as Heading[], [] as ListItem[]];
  const [paragraphs, tables] = [[] as Block[], [] as Block[]];
  const [cuts, prose] = [new Set<number>(), [] as string[]];
  tokens.forEach(({ type, tag, map, level, content, info }, index) => {
    if (type === "inline") prose.push(content);
    if (type === "html_block" && !/^\s*<(?:!--|pre|script|style)/i.test(content)) prose.push(content);
    if (!map) return;
    const { 0: start, 1: end } = map;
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
  return { headings, cuts: [...cuts], listItems, paragraphs, tables, prose, ...seamsOf(tokens, lines) };
}

export function readMarkdown(markdown: string): Document {
  const [env, lines] = [{}, markdown.split("\n")];
  const { opened, ...blocks } = blocksOf(markdown, lines, env);
  const { listItems, prose } = blocks;
  const openersOf = (line: number) => [
    ...toList(opened.find(({ start, end }) => start <= line && line < end)?.opener),
    ...listItems.filter(({ start, end }) => start < line && line < end).map(({ text }) => text),
  ];
  const allLinks = lazily(() => linksIn(prose, env));
  // The target of `[text][label]` stands elsewhere.
  const links = (only?: RegExp) =>
    only && !("references" in env)
      ? linksIn(
          prose.filter((block) => only.test(block)),
          env,
        )
      : allLinks();
  return { lines, ...blocks, openersOf, links };
}
