import { isMap } from "../../core/base/data.js";
import { IoriPromptError } from "../../core/base/error.js";
import { enforce } from "../../core/base/limits.js";
import { cleanText, LETTER } from "../../core/base/text.js";
import type { PromptBundle } from "../../core/generated/prompt-bundle.js";
import { findJson, withoutThinking } from "./find-json.js";
import { type ShownLines, shownLinesOf } from "./shown-lines.js";

/** A place that a reply cites. */
export interface CheckedCitation {
  /** As the reply has it. */
  readonly file: string;
  readonly line: number;
  /** Why it is false. A true one has none. */
  readonly fault?: string;
}

/** The result of `checkCitations`. */
export interface CitationsResult {
  /** No citation is false. That also holds for a reply that has none. */
  readonly ok: boolean;
  readonly citations: CheckedCitation[];
}

export interface Cited {
  readonly file: string;
  readonly line: number;
  readonly last?: number;
  readonly quote?: string;
}

/** The prompt's file that a path means. It may be only the end of one, or have more before it, such as a diff's `b/`. */
export function fileMeant(shown: ShownLines, written: string): string | undefined {
  const path = written.trim().replaceAll("\\", "/").replace(/^\.\//, "");
  if (shown.has(path)) return path;
  const isAbsolute = /^(?:[a-z]:)?\//i.test(path);
  const alike = [...shown.keys()].filter(
    (file) =>
      file.endsWith(`/${path}`) || path.replace(/^[ab]\//, "") === file || (isAbsolute && path.endsWith(`/${file}`)),
  );
  return alike.length === 1 ? alike[0] : undefined;
}

/** Markup, quotation marks, spaces and letter case make no difference to a quote. */
const plain = (text: string) =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(
      /(?<=\])\([^\s()]*\)|<\/?(?:a|b|i|u|em|br|strong|code|kbd|span|su[bp])\b[^<>]*>|^\s*(?:[>#]+|[-+] (?:\[.\])?)/gm,
      "",
    )
    .replace(/&(lt|gt|amp);/g, (_, name) => (name === "lt" ? "<" : name === "gt" ? ">" : "&"))
    .replace(/[\s*_`"'“”‘’\\~|[\]]+/g, "");

/** A quote may run over several lines, and have parts left out. One of its parts must be on the line itself. */
function standsAt(lines: ReadonlyMap<number, string>, line: number, quote: string): boolean {
  const textOf = (first: number, last: number) =>
    plain(Array.from({ length: last - first + 1 }, (_, at) => lines.get(first + at) ?? "").join("\n"));
  const reach = 12 + quote.split("\n").length;
  const [before, own] = [textOf(line - reach, line - 1), textOf(line, line)];
  const all = before + own + textOf(line + 1, line + reach);
  const parts = quote
    .split(/\[?(?:…|\.{3})\]?/)
    .map((part) => plain(part).replace(/[.。]$/, ""))
    .filter(Boolean);
  const isOnLine = (part: string) => {
    const at = all.indexOf(part, before.length - part.length + 1);
    return at >= 0 && at < before.length + own.length;
  };
  return parts.length === 0 || (parts.every((part) => all.includes(part)) && parts.some(isOnLine));
}

const MISCOUNT = 3;

/** The cited line, if the quote stands there. Models miscount, so otherwise it gives the one place close by, or else all places. */
export function linesWithQuote(lines: ReadonlyMap<number, string>, line: number, quote: string): number[] {
  if (lines.has(line) && standsAt(lines, line, quote)) return [line];
  const opening =
    quote
      .split(/\n|…|\.{3}/)
      .map(plain)
      .find(Boolean) ?? "";
  const mayStart = (text: string) => text !== "" && (text.includes(opening) || opening.startsWith(text));
  const all = [...lines].flatMap(([at, text]) => (mayStart(plain(text)) && standsAt(lines, at, quote) ? at : []));
  const near = all.filter((at) => Math.abs(at - line) <= MISCOUNT);
  return near.length === 1 ? near : all;
}

export function faultOf(shown: ShownLines, { file, line, last = line, quote }: Cited): string | undefined {
  const lines = shown.get(fileMeant(shown, file) ?? "");
  if (!lines) return "the prompt has no such file, or more than one";
  if (lines.size === 0) return "the prompt shows that file with no line numbers";
  if (!lines.has(line) || !lines.has(last)) return `line ${lines.has(line) ? last : line} was not in the prompt`;
  return quote !== undefined && !standsAt(lines, line, quote) ? "the quote is not on that line" : undefined;
}

const LINE_MARK = /(?:[:：]L?|#L)(\d{1,9})(?:[-–]L?(\d{1,9}))?(?!\d)/g;
const PATH_AT_END = new RegExp(String.raw`(?:[\w@.-]+[/\\])*(?:[\w@.-]+|[${LETTER}_-]+)\.[a-z]\w{0,9}$`, "iu");
/** `example.com:443` and `https://a.b/c.js:1` are no files. */
const ADDRESS =
  /:\/\/\S*$|(?:^|[^\w/.-])[\w.-]+\.(?:com|org|net|io|dev|app|co|jp|local|internal|example|test|invalid)$/i;

function citedInProse(text: string, files: readonly string[]): Cited[] {
  return Array.from(text.matchAll(LINE_MARK)).flatMap(({ 1: first, 2: last, index }) => {
    const before = text.slice(Math.max(0, index - 300), index);
    // A path may have spaces, or stand in Japanese text with none around it.
    const known = files.find((file) => before.endsWith(file) && !/[\w/.-]$/.test(before.slice(0, -file.length)));
    const word = before.slice(before.search(/\S{0,200}$/));
    const file = known ?? (ADDRESS.test(word) ? undefined : PATH_AT_END.exec(word)?.[0]);
    return file ? { file, line: Number(first), last: Number(last ?? first) } : [];
  });
}

function citedInData(value: unknown, files: readonly string[], depth = 0): Cited[] {
  enforce("depth", depth, "the reply");
  if (typeof value === "string") return citedInProse(value, files);
  if (typeof value !== "object" || value === null) return [];
  const { file, line, quote } = isMap(value) ? value : { file: undefined, line: undefined, quote: undefined };
  const isCitation = typeof file === "string" && (typeof line === "number" || /^\d+$/.test(`${line}`));
  const others = Object.entries(value).filter(([key]) => !isCitation || (key !== "quote" && key !== "file"));
  return [
    ...(isCitation ? [{ file, line: Number(line), ...(typeof quote === "string" && { quote }) }] : []),
    ...others.flatMap(([, member]) => citedInData(member, files, depth + 1)),
  ];
}

function citedInText(reply: string, files: readonly string[]): Cited[] {
  let prose = reply;
  const inJson = findJson(reply).flatMap(({ text }) => {
    let value: unknown;
    try {
      value = JSON.parse(text);
    } catch {
      return [];
    }
    prose = prose.replace(text, " ");
    return citedInData(value, files);
  });
  return [...inJson, ...citedInProse(prose, files)];
}

/**
 * Checks each place that a model's reply cites against the prompt that it was given: was that line in it, and does the
 * quote stand there? A citation is `file:line` in text, or `{ file, line, quote? }` in JSON. A diff shows the lines of its new side, and the places of removed ones.
 *
 * @param reply - Its text, or the value that `validateReply` found in it.
 * @example
 * ```ts
 * const { ok, citations } = checkCitations(bundle, "A code expires in 72 hours (specs/pickup.md:20).");
 * ```
 */
export function checkCitations(bundle: PromptBundle, reply: unknown): CitationsResult {
  if (reply === undefined) throw new IoriPromptError("USAGE", "checkCitations needs a reply");
  if (typeof reply === "string") enforce("json", reply.length, "the reply");
  const shown = shownLinesOf(bundle);
  const files = [...shown.keys()].sort((a, b) => b.length - a.length);
  const all =
    typeof reply === "string" ? citedInText(withoutThinking(cleanText(reply)), files) : citedInData(reply, files);
  const citations = all.map((cited) => {
    const fault = faultOf(shown, cited);
    return { file: cited.file, line: cited.line, ...(fault && { fault }) };
  });
  return { ok: citations.every(({ fault }) => !fault), citations };
}
