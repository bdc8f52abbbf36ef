// A source file as the tokens that carry its meaning. Comments, layout, the style of quotes, separators and redundant
// parentheses are left out, so a formatter changes nothing. Audit records store hashes of these tokens: a change to the
// rules here makes users' verdicts stale.
import { groupBy, lazily } from "../../core/base/data.js";
import { wordList } from "../../core/base/text.js";
import { rawTextOf, type TextFile } from "../privacy/text-file.js";
import { type Language, languageOf } from "./languages.js";
import { parseCache } from "./parse-cache.js";

export interface Token {
  readonly text: string;
  /** Counted from 1. */
  readonly line: number;
}

export const INDENT = "<indent>";
export const DEDENT = "<dedent>";

const CODE_TOKEN =
  /\n[ \t]*|0x[\da-f_]+|(?:\d[\d_]*(?:\.(?![.a-df-z_])\d*)?|(?<!\.)\.\d+)(?:e[+-]?\d+)?(?![\w$])|[\w$\u00c0-\uffff]+|[=!]==?|=>|[<>]=|&&|\|\||\?[?.]|\*\*|\.\.\.|\S/gi;

/** From the loosest to the tightest. The exact order matters little, because both sides of a comparison use the same one. */
const PRECEDENCE = new Map(
  [
    "= => yield lambda",
    "? if else",
    "?? || or",
    "&& and",
    "not",
    "|",
    "^",
    "&",
    "== != === !== < > <= >= in is instanceof as satisfies",
    "+ -",
    "* / %",
    "**",
    "! ~ await typeof",
    ". ?. ( [",
  ].flatMap((operators, at) => wordList(operators).map((operator) => [operator, at + 1] as const)),
);
const BEFORE_GROUP = new Set(
  wordList(`return if elif else while for in is not and or await yield typeof throw raise assert case of with import del
    except as async switch extends default lambda`),
);
const OPENS_BLOCK = new Set(wordList("if elif else for while def class try except finally with async"));

export const isWord = (text: string): boolean => /^[A-Za-z_$\u00c0-\uffff]/.test(text);
const depthChange = (text: string) => (/^[([{]$/.test(text) ? 1 : /^[)\]}]$/.test(text) ? -1 : 0);

/** The token goes on with the expression before it, as `*` does in `LIMIT = 5 * 60`. */
export const continuesExpression = (text = ""): boolean => /^(?:[-+*/%?.(&|^]|&&|\|\||\?[?.]|\*\*|and|or)$/.test(text);

function stringToken(found: string): string {
  const inner = found.replace(/^("""|'''|["'`])([\s\S]*)\1$/, "$2").replace(/\\(["'])/g, "$1");
  // Formatters lay out the code inside a template, and indent a string of several lines.
  return `"${found[0] === "`" || inner.includes("\n") ? inner.replace(/[\s,;()]+/g, "").replaceAll("'", '"') : inner}`;
}

/** A line break is a token here: it starts with a newline and holds the indentation that follows. */
function scan(text: string, { lexer }: Language): Token[] {
  const tokens: Token[] = [];
  let [line, at] = [1, 0];
  const addCode = (code: string) => {
    for (const found of code.match(CODE_TOKEN) ?? []) {
      if (found[0] === "\n") line++;
      const isNumber = /^\.?\d/.test(found);
      const plain = isNumber && found.includes(".") ? `${Number(found.replaceAll("_", ""))}` : found;
      tokens.push({ text: isNumber ? plain.toLowerCase() : plain, line });
    }
  };
  for (const { 0: found, 1: comment, index } of text.matchAll(lexer)) {
    addCode(text.slice(at, index));
    if (comment === undefined) tokens.push({ text: stringToken(found), line });
    line += found.split("\n").length - 1;
    at = index + found.length;
  }
  addCode(text.slice(at));
  return tokens;
}

/** Replaces the line breaks by the changes of indentation. `if a: b` counts as if it had two lines. */
function withIndents(scanned: readonly Token[]): Token[] {
  const [tokens, indents] = [[] as Token[], [0]];
  let [depth, indent, first] = [0, 0 as number | undefined, ""];
  const closeTo = (width: number) => {
    for (; width < (indents.at(-1) as number); indents.pop())
      tokens.push({ text: DEDENT, line: tokens.at(-1)?.line ?? 1 });
  };
  for (const [at, token] of scanned.entries()) {
    const { text, line } = token;
    if (text[0] === "\n") {
      if (depth <= 0 && scanned[at - 1]?.text !== "\\") indent = text.length - 1;
      continue;
    }
    if (indent !== undefined) {
      closeTo(indent);
      if (indent > (indents.at(-1) as number)) {
        indents.push(indent);
        tokens.push({ text: INDENT, line });
      }
      // Like a semicolon, this keeps a parenthesis that starts a statement from being taken for a call.
      tokens.push({ text: ";", line });
      [indent, first] = [undefined, text];
    }
    tokens.push(token);
    depth += depthChange(text);
    if (text === ":" && depth === 0 && OPENS_BLOCK.has(first) && !/^(?:\n|=$)/.test(scanned[at + 1]?.text ?? "\n")) {
      indents.push(Number.POSITIVE_INFINITY);
      tokens.push({ text: INDENT, line });
      first = "";
    }
  }
  closeTo(0);
  return tokens;
}

/** Indexes of the parentheses that only group, and whose removal would not change the order of operations. */
function redundantParentheses(tokens: readonly Token[]): Set<number> {
  const redundant = new Set<number>();
  const open: { at: number; loosest: number }[] = [];
  const textAt = (at: number) => tokens[at]?.text ?? "";
  for (const [at, { text }] of tokens.entries()) {
    const [change, group] = [depthChange(text), open.at(-1)];
    if (change > 0) open.push({ at, loosest: Number.POSITIVE_INFINITY });
    else if (change === 0 && group) group.loosest = Math.min(group.loosest, PRECEDENCE.get(text) ?? group.loosest);
    if (change >= 0 || !open.pop() || !group || text !== ")") continue;
    const before = textAt(group.at - 1);
    if (isWord(before) ? !BEFORE_GROUP.has(before) : /^(?:[)\]]|\?\.)$/.test(before)) continue;
    const left = depthChange(before) > 0 ? 0 : (PRECEDENCE.get(before) ?? 0);
    const right = /^(?:if|else|await|yield|typeof|not|!|<)$/.test(textAt(at + 1))
      ? 0
      : (PRECEDENCE.get(textAt(at + 1)) ?? 0);
    const matters = group.loosest < Math.max(left, right) || (group.loosest === left && /^[-/%]$/.test(before));
    // Markup in parentheses has no operators.
    if (!matters || textAt(group.at + 1) === "<") redundant.add(group.at).add(at);
  }
  return redundant;
}

function normalized(tokens: readonly Token[]): Token[] {
  const dropped = redundantParentheses(tokens);
  const textAt = (at: number) => tokens[at]?.text ?? "";
  return tokens.flatMap((token, at) => {
    const { text } = token;
    if (text === "{" && textAt(at + 1) === '" ' && textAt(at + 2) === "}")
      dropped
        .add(at)
        .add(at + 1)
        .add(at + 2);
    const isLeadingBar = text === "|" && /^(?:[=:(<,[]|=>)$/.test(textAt(at - 1));
    if (dropped.has(at) || isLeadingBar || text === ";" || text === "," || text === "\\") return [];
    const isKey = textAt(at + 1) === ":" && /^"[\w$]+$/.test(text) && /^[{,;]$/.test(textAt(at - 1));
    return isKey ? { ...token, text: text.slice(1) } : token;
  });
}

export interface CodeTokens {
  readonly tokens: readonly Token[];
  /** The indexes at which a token stands. */
  indexesOf(text: string): readonly number[];
}

const known = parseCache<CodeTokens>();

/** No secret is masked in them. */
export function codeTokensOf(source: TextFile): CodeTokens {
  return known(source.bytes, () => {
    const language = languageOf(source.file);
    const scanned = scan(rawTextOf(source), language);
    const tokens = normalized(
      language.isIndented ? withIndents(scanned) : scanned.filter(({ text }) => text[0] !== "\n"),
    );
    const indexes = lazily(() => groupBy([...tokens.keys()], (at) => [(tokens[at] as Token).text]));
    return { tokens, indexesOf: (text) => indexes().get(text) ?? [] };
  });
}
