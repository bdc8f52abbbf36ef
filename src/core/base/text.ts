import { IoriPromptError, lines, messageOf } from "./error.js";

/**
 * The letters, marks and digits of all scripts, for a character class with the `u` flag. It has a few signs too many,
 * but a pattern with `\p{L}` takes milliseconds to compile.
 */
export const LETTER = String.raw`A-Za-z\d\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u1fff\u2c00-\u2dff\u3005-\u3007\u3041-\u309f\u30a1-\u30fa\u30fc-\u31ff\u3400-\ud7ff\uf900-\ufdff\uff10-\uff19\uff21-\uff3a\uff41-\uff5a\uff66-\uffdc\u{10000}-\u{1cfff}\u{20000}-\u{3ffff}`;

const encoder = new TextEncoder();
const scratch = new Uint8Array(16_384);

/** A short text is quicker to look at than to encode, and most others fit the scratch space. */
export function utf8Length(text: string): number {
  if (text.length < 200 && !/[\u0080-\uffff]/.test(text)) return text.length;
  return text.length * 3 <= scratch.length ? encoder.encodeInto(text, scratch).written : encoder.encode(text).length;
}

/** Bytes, not characters: a token is near four bytes in English and Japanese alike. */
export function estimateTokens(heading: string, body: string): number {
  return Math.ceil((utf8Length(heading) + utf8Length(body)) / 4);
}

/** Text as a clean editor would have saved it: no BOM, and LF. */
export function cleanText(text: string): string {
  const bare = text.replace(/^\uFEFF/, "");
  return bare.includes("\r") ? bare.replace(/\r\n?/g, "\n") : bare;
}

export function oneLine(text: string): string {
  return text.replace(/[\r\n\u2028\u2029]+/g, " ");
}

export function escapeMarkup(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll('"', "&quot;");
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function parseJson(text: string, file: string, hint?: string): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    const reason = oneLine(messageOf(cause));
    const position = /end of JSON/.test(reason) ? text.length : /position (\d+)/.exec(reason)?.[1];
    const before = position === undefined ? undefined : text.slice(0, Number(position)).split("\n");
    const place = before && `${file}:${before.length}:${(before.at(-1)?.length ?? 0) + 1}`;
    throw new IoriPromptError("PARSE_FAILED", lines(`${file} is not valid JSON: ${reason}`, place, hint), { cause });
  }
}

export const camelCase = (text: string): string =>
  text.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());

/** At most so many characters, the last of them an ellipsis where it was cut. */
export function clipped(text: string, most: number): string {
  const chars = [...text.slice(0, 2 * most + 2)];
  return chars.length > most
    ? `${chars
        .slice(0, most - 1)
        .join("")
        .trimEnd()}…`
    : text;
}

/** Backticks that nothing in the text can close. */
export function fenceFor(text: string): string {
  return "`".repeat((text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2) + 1);
}

export const escapePattern = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** What to add to the names of tags, given as a pattern, so that none of the texts closes one: nothing, `_2`, `_3`. */
export function freeSuffix(texts: readonly string[], names: string): string {
  const closing = new RegExp(`<\\s*/\\s*(?:${names})(_\\d+)?(?![\\w-])`, "gi");
  const closed = new Set(texts.flatMap((text) => Array.from(text.matchAll(closing), ([, suffix = ""]) => suffix)));
  let suffix = "";
  for (let n = 2; closed.has(suffix); n++) suffix = `_${n}`;
  return suffix;
}

/** With each character that could steer a terminal, or turn its text around, shown by its code. */
export function printable(text: string): string {
  return text.replace(
    /(?![\n\t])[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Such as "Japanese and English". */
export function languageNames(tags: readonly string[]): string {
  const names = new Intl.DisplayNames("en", { type: "language" });
  return new Intl.ListFormat("en").format(tags.map((tag) => names.of(tag) ?? tag));
}

/** A long list is easier to read as one text. */
export const wordList = (list: string): string[] => list.split(/\s+/);

/** For a POSIX shell, in quotes where it needs them. */
export const shellWord = (word: string): string =>
  /^[\w./:=@+,-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** What stands instead of a secret. */
export const MASK = "[REDACTED]";

/** A model's text for a message. CI systems take a line that starts with `::`, or that has `##[`, as a command. */
export const inert = (text: string): string => oneLine(text).replace(/##(?=\w*\[)/g, "## ");

/** With the `u` flag, a needless escape such as `\-` is an error. So only a pattern that needs it gets it. */
export const userPattern = (source: string, flags: string): RegExp =>
  new RegExp(source, /\\[pPu]\{/.test(source) ? `${flags}u` : flags);
