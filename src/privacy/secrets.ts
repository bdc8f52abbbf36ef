// The rules are secretlint's. They are called as its core calls them, which is left out: it is asynchronous, and keeps
// a timing of every call for as long as the process lives.
import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import type { SecretLintRuleContext, SecretLintSourceCode } from "@secretlint/types";
import { highest } from "../base/data.js";

/** Something in a text that its author should hear of before it is sent. */
export interface Hazard {
  /** Counted from 1. */
  readonly line: number;
  readonly kind: string;
}

export const MASK = "[REDACTED]";

/** No comment in a file turns the scan off. The rule for Google's key files opens them, and the one for keys finds the same. */
const LEFT_OUT = /-(?:filter-comments|gcp)$/;
const NO_SECRET = "AWSAccountID";

interface Report {
  readonly message: { readonly id: string; readonly data?: Record<string, unknown> };
  readonly range: readonly [number, number];
}

function reportsOn(content: string, filePath: string): Report[] {
  const reports: Report[] = [];
  const context = {
    createTranslator: () => (id: string, data: unknown) => ({ id, data }),
    report: (report: Report) => reports.push(report),
  };
  const source = { content, filePath, ext: /\.\w+$/.exec(filePath)?.[0] ?? "", contentType: "text" };
  for (const rule of rules.filter(({ meta }) => !LEFT_OUT.test(meta.id))) {
    rule
      .create(context as unknown as SecretLintRuleContext, { enableIDScanRule: true } as never)
      .file?.(source as SecretLintSourceCode);
  }
  return reports.filter(({ message }) => message.id !== NO_SECRET);
}

/** A rule's range may cover a whole URL, or start at the name of a variable. These are the spans of the value alone. */
function valueSpans(text: string, { message, range: [start, end] }: Report): [number, number][] {
  const reported = text.slice(start, end);
  const password = /^([^/]*:\/\/[^:/\s]*:)([^@\s]+)@/.exec(reported);
  if (password) return [[start + (password[1] as string).length, start + password[0].length - 1]];
  if (reported.startsWith("-----BEGIN")) {
    const from = reported.indexOf("-----", 5) + 5;
    const body = reported.slice(from, reported.lastIndexOf("-----END"));
    return Array.from(body.matchAll(/(?<!\\)[A-Za-z\d+/=]+/g), ({ 0: run, index }) => [
      start + from + index,
      start + from + index + run.length,
    ]);
  }
  const values = Object.values(message.data ?? {}).filter((value) => typeof value === "string");
  const value = highest(values, ({ length }) => length)[0];
  const at = value ? text.indexOf(value, start) : -1;
  return value && at >= 0 && at < end + 100 ? [[at, at + value.length]] : [[start, end]];
}

function lineFinder(text: string): (offset: number) => number {
  let [line, passed] = [1, 0];
  return (offset) => {
    for (; passed < offset; passed++) if (text[passed] === "\n") line++;
    return line;
  };
}

/** The text with each key and password masked, and its lines as they were. `scanned` may stand in for it, if as long. */
export function maskSecrets(text: string, file: string, scanned = text): { text: string; secrets: Hazard[] } {
  const reports = reportsOn(scanned, file).sort((a, b) => a.range[0] - b.range[0]);
  const lineAt = lineFinder(text);
  const secrets = reports.map(({ message, range }) => ({ line: lineAt(range[0]), kind: message.id }));
  let [masked, done] = ["", 0];
  for (const [start, end] of reports.flatMap((report) => valueSpans(scanned, report)).sort(([a], [b]) => a - b)) {
    if (start >= done) masked += text.slice(done, start) + MASK;
    done = Math.max(done, end);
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
export const mayHoldSecret = (text: string): boolean => text.includes(MASK) || reportsOn(text, "").length > 0;
