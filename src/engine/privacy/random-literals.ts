// In code, a literal that looks random is masked whatever stands near it, unless it is of a known harmless kind. A model
// seldom needs the value of such a literal, so a false mask costs little.
import { isPlaceholder, isRandomText } from "./randomness.js";
import type { Span } from "./span.js";

/** A quoted password with punctuation in it, or a run of the characters of base64 in either of its alphabets. */
const CANDIDATE = /(?<=(["'`]))(?!\/)[\w+/=.-]*[!#$%&*@^~?][\w+/=.!#$%&*@^~?-]*(?=\1)|[\w+/-]{12,}={0,2}/g;
const RUN = /[\w+/-]{12,}={0,2}/g;
const PIECE = /[A-Za-z\d]{12,}/g;

/** Most candidates are plain names, and this test is much cheaper than the full one. */
const IN_CAMEL_CASE = /^[A-Z]?[a-z]{2,14}(?:[A-Z_][a-z]{2,14})+$/;

/** How many characters before a literal may say what it is. */
const LOOK_BACK = 160;

const HARMLESS_VALUE = new RegExp(
  [
    "^(?:sha\\d+|md5)[-_]|^GHSA-",
    // A public address or key.
    "^(?:0x[\\da-fA-F]{1,16}|0x[\\da-fA-F]{40})$|^(?:npub1|bc1|tb1|age1|pk_(?:live|test)_)",
    // An alphabet.
    "0123456|1234567|abcdef[gh]|ABCDEF[GH]",
  ].join("|"),
);
const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/gi;
/** What stands right before a checksum, a public key or an embedded file. */
const HARMLESS_PREFIX =
  /(?:\b(?:sha\d+|md5|h1)[:=-]|;base64,|\b(?:ssh-\w+|ecdsa-sha2-\w+) |(?:pub(?:lic)?[-_]?key|checksum|integrity|digest|fingerprint|etag)\w*["'`]?\s*[:=]+\s*["'`]?)$/i;
const PUBLIC_BLOCK = /-----BEGIN (?:[A-Z]+ )*(?:CERTIFICATE|PUBLIC KEY)[A-Z ]*-----(?:(?!PRIVATE)[^-]){1,20000}/g;

const HEX = /^[\da-f]{12,}$/i;
const SAYS_DIGEST =
  /hash|sha\d*(?![a-z])|md5|sums?\b|digest|commit|\brev|\bref\b|integrity|fingerprint|pub(?:lic)?_?key|_pk\b/i;
const SAYS_KEY = /hmac|secret|password|token|(?<!pub(?:lic)?.?)key/i;

/** The line that opens the block which a line is in, such as the start of a list. */
function openerOf(text: string, lineStart: number): string {
  const indent = text.slice(lineStart, lineStart + LOOK_BACK).search(/\S/);
  const above = text.slice(Math.max(lineStart - 100 * LOOK_BACK, 0), lineStart).split("\n");
  return above.findLast((row) => /\S/.test(row) && row.search(/\S/) < indent) ?? "";
}

/**
 * A checksum looks just like a hexadecimal key. It passes where it starts a line, or where its line or its list says what it
 * is. A commit ID or a database's object ID is known by its length, unless it stands where a URL has its user.
 */
function isHexId(text: string, start: number, value: string): boolean {
  if (!HEX.test(value) || text[start + value.length] === "@") return false;
  if (text[start - 1] === "@" || value.length === 24) return true;
  const lineStart = text.lastIndexOf("\n", start - 1) + 1;
  const line = text.slice(Math.max(lineStart, start - LOOK_BACK), start);
  const label = SAYS_DIGEST.test(line) ? line : `${openerOf(text, lineStart)}\n${line}`;
  return !SAYS_KEY.test(label) && (value.length === 40 || line.trim() === "" || SAYS_DIGEST.test(label));
}

function isHarmless(text: string, start: number, value: string): boolean {
  const before = text.slice(Math.max(start - LOOK_BACK, 0), start);
  const isCall = text[start + value.length] === "(";
  return (
    isCall ||
    HARMLESS_VALUE.test(value) ||
    isPlaceholder(value) ||
    HARMLESS_PREFIX.test(before) ||
    isHexId(text, start, value)
  );
}

function randomSpans(text: string, start: number, value: string, finer: readonly RegExp[]): Span[] {
  if (IN_CAMEL_CASE.test(value)) return [];
  // A path or a prefixed name may hold a random part, which is judged on its own.
  const [pattern, ...rest] = finer;
  const parts = pattern ? Array.from(value.matchAll(pattern)) : [];
  const hasHexPart = parts.some(({ 0: part }) => part !== value && part.length >= 24 && HEX.test(part));
  if (!hasHexPart && isRandomText(value))
    return isHarmless(text, start, value) ? [] : [{ start, end: start + value.length, kind: "RANDOM_LITERAL" }];
  if (/^(?:sha\d+|md5)-/.test(value)) return [];
  return parts.flatMap(({ 0: part, index }) =>
    part === value && rest.length === 0 ? [] : randomSpans(text, start + index, part, rest),
  );
}

export function randomLiteralsIn(code: string): Span[] {
  const blank = (found: string) => found.replace(/[^\n]/g, " ");
  // An escape such as `\u00e9` is no part of the text beside them.
  const text = code
    .replace(PUBLIC_BLOCK, blank)
    .replace(UUID, blank)
    .replace(/\\(?:u[\da-fA-F]{4}|x[\da-fA-F]{2}|[nrt])/g, blank);
  return Array.from(text.matchAll(CANDIDATE)).flatMap(({ 0: value, 1: quote, index }) =>
    randomSpans(text, index, value, quote ? [RUN, PIECE] : [PIECE]),
  );
}
