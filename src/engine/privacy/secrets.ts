import { assignedSecretsIn, urlPasswordsIn } from "./passwords.js";
import { privateKeysIn } from "./private-keys.js";
import { MASK, type Span } from "./span.js";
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
  /** Stands in for the text, and is as long. */
  readonly scanned?: string;
}

function spansIn(text: string, { secretPatterns, isFragment = false }: ScanOptions): Span[] {
  // In a string of code or of JSON, an escape parts two lines of a key, or stands for a slash in one.
  const unescaped = text.replace(/\\[nrt/]/g, (code) => (code === "\\/" ? "//" : " \n"));
  const own = secretPatterns.flatMap(({ kind, pattern }) =>
    Array.from(text.matchAll(pattern), ({ 0: value, index }) => ({ start: index, end: index + value.length, kind })),
  );
  return [
    ...own.filter(({ start, end }) => end > start && !text.slice(start, end).includes(MASK)),
    ...privateKeysIn(unescaped, isFragment),
    ...vendorTokensIn(text),
    ...urlPasswordsIn(text),
    ...assignedSecretsIn(text),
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

/** The text with each key and password masked, and its lines as they were. */
export function maskSecrets(text: string, options: ScanOptions): { text: string; secrets: Hazard[] } {
  const lineAt = lineFinder(text);
  const secrets: Hazard[] = [];
  let masked = "";
  let done = 0;
  for (const { start, end, kind, continues } of spansIn(options.scanned ?? text, options)) {
    if (end <= done) continue;
    const overlaps = start < done;
    if (!overlaps && !continues) secrets.push({ line: lineAt(start), kind });
    const value = text.slice(Math.max(start, done), end);
    masked += overlaps ? value.replace(/[^\n]+/g, "") : text.slice(done, start) + value.replace(/[^\n]+/g, MASK);
    done = end;
  }
  return { text: masked + text.slice(done), secrets };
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

/** True also for text whose secret is masked already. */
export const mayHoldSecret = (text: string, options: ScanOptions): boolean =>
  text.includes(MASK) || spansIn(text, options).length > 0;
