import { countWhile } from "../../core/base/data.js";
import { MASK } from "../../core/base/text.js";
import { namedSecretsIn } from "./named-secrets.js";
import { positionalPasswordsIn, urlPasswordsIn } from "./passwords.js";
import { privateKeysIn } from "./private-keys.js";
import { randomLiteralsIn } from "./random-literals.js";
import type { Span } from "./span.js";
import { vendorTokensIn } from "./vendor-tokens.js";

/** Something in a text that its author should hear of before it is sent. */
export interface Hazard {
  /** Counted from 1. */
  readonly line: number;
  readonly kind: string;
}

/** A team's own kind of secret. */
export interface SecretPattern {
  readonly kind: string;
  readonly pattern: RegExp;
}

export interface ScanOptions {
  readonly secretPatterns: readonly SecretPattern[];
  /** The text is pieces of files, as a diff is. */
  readonly isFragment?: boolean;
  /** It is a diff, whose own marks and numbers are no part of what they stand beside. */
  readonly isDiff?: boolean;
  /** Which lines, counted from 1, are code or config. Any random literal is masked there, and in prose only a known form. */
  readonly isCode?: boolean | ((line: number) => boolean);
}

/** A team's pattern may hold `^` or run over lines, so it sees a diff's lines as they stand in their file. */
function ownSpansIn(text: string, { secretPatterns, isDiff }: ScanOptions): Span[] {
  if (secretPatterns.length === 0) return [];
  const bare = isDiff ? text.replace(/^[-+ ]/gm, "") : text;
  let gone = 0;
  const marks = Array.from(isDiff ? text.matchAll(/^[-+ ]/gm) : [], ({ index }) => index - gone++);
  return secretPatterns.flatMap(({ kind, pattern }) =>
    Array.from(bare.matchAll(pattern)).flatMap(({ 0: value, index }) =>
      Array.from(value.includes(MASK) ? [] : value.matchAll(/.+/g), (row, place) => {
        const at = index + row.index;
        const start = at + countWhile(marks, (mark) => mark <= at);
        return { start, end: start + row[0].length, kind, continues: place > 0 };
      }),
    ),
  );
}

function codeSpansIn(text: string, { isCode }: ScanOptions): Span[] {
  const spans = isCode ? [...positionalPasswordsIn(text), ...randomLiteralsIn(text)] : [];
  const lineAt = lineFinder(text);
  return typeof isCode === "function"
    ? spans.sort((a, b) => a.start - b.start).filter(({ start }) => isCode(lineAt(start)))
    : spans;
}

function spansIn(given: string, options: ScanOptions): Span[] {
  const { isDiff = false, isFragment = isDiff } = options;
  const text = isDiff ? given.replace(/^[-+]|^@@+ [-+\d, ]+@@+/gm, (marks) => " ".repeat(marks.length)) : given;
  // In a string of code or of JSON, an escape parts two lines of a key, or stands for a slash in one.
  const unescaped = text.replace(/\\[nrt/]/g, (code) => (code === "\\/" ? "//" : " \n"));
  return [
    ...ownSpansIn(given, options),
    ...privateKeysIn(unescaped, isFragment),
    ...vendorTokensIn(text),
    ...urlPasswordsIn(text),
    ...namedSecretsIn(text),
    ...codeSpansIn(text, options),
  ].sort((a, b) => a.start - b.start);
}

function lineFinder(text: string): (offset: number) => number {
  let line = 1;
  let passed = 0;
  return (offset) => {
    for (; passed < offset; passed++) if (text[passed] === "\n") line++;
    return line;
  };
}

/** Masks each key and password, and keeps the line numbers. `values` are the texts that were taken out. */
export function maskSecrets(text: string, options: ScanOptions): { text: string; secrets: Hazard[]; values: string[] } {
  const lineAt = lineFinder(text);
  const values: string[] = [];
  const secrets: Hazard[] = [];
  let masked = "";
  let done = 0;
  for (const { start, end, kind, continues } of spansIn(text, options)) {
    if (end <= done) continue;
    const overlaps = start < done;
    if (!overlaps && !continues) secrets.push({ line: lineAt(start), kind });
    const value = text.slice(Math.max(start, done), end);
    masked += overlaps ? value.replace(/[^\n]+/g, "") : text.slice(done, start) + value.replace(/[^\n]+/g, MASK);
    values.push(value);
    done = end;
  }
  return { text: masked + text.slice(done), secrets, values };
}

/** Tag characters spell text that a model reads and a person does not see. In a flag they are harmless. */
const INVISIBLE =
  /\u{1F3F4}[\u{E0061}-\u{E007A}]{4,6}\u{E007F}|([\u{E0000}-\u{E007F}]+)|([\u202A-\u202E\u2066-\u2069])/gu;

export function invisibleIn(text: string): Hazard[] {
  const lineAt = lineFinder(text);
  const found = Array.from(text.matchAll(INVISIBLE)).flatMap(({ 1: tags, 2: direction, index }) =>
    tags || direction ? { line: lineAt(index), kind: tags ? "tag" : "direction" } : [],
  );
  return [...new Map(found.map((hazard) => [`${hazard.line} ${hazard.kind}`, hazard])).values()];
}
