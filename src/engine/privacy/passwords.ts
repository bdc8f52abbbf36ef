// Secrets that have no form of their own, and are known by where they stand.
import { isPlaceholder, looksRandom } from "./randomness.js";
import { type Span, spanAtEnd } from "./span.js";

/** A variable, a slot of a template, or the stored hash of a password. */
const STAND_IN =
  /^(?:\$\{.*|\$\(.*|\$[A-Z_][A-Z\d_]*|\$[a-z_]+|\$(?:\d\w?|argon2\w*|y)\$.*|[#%]?\{.*\}|\{\{.*|<.*>|\[.*\]|%s|%\(\w+\)s|%\w+%)$/;
const NAME_OF_A_PASSWORD = /^(?:[a-z]+[_-]?){0,3}?(?:pass(?:word|wd)?|pwd?|secret|token|key)$|^[xX*]+$|^x-oauth-basic$/;

const IN_URL = /:\/\/([^\s:/"'<>`]{0,200}):([!#-&(-;=?-_a-~]{1,300})@(?=[\w[$<{/])/g;

/** The part of `user:…@` that is a password. In `host:8080/@me` and `git@host:team/repo@v1` none is. */
function passwordOf(user: string, candidate: string): string | undefined {
  // The pattern ran on to the last `@`, which may be in the path, or in the next URL.
  const password = /^[^/]*(?=@[^@/]*\/)/.exec(candidate)?.[0] ?? candidate;
  const isAddress = /^\d{1,5}[/?#,;)\]]/.test(password) || (password.includes("/") && !looksRandom(password));
  const isNamed =
    password.length < 30 &&
    NAME_OF_A_PASSWORD.test(password.toLowerCase()) &&
    !/[a-z][A-Z].*[a-z][A-Z].*[a-z][A-Z]/.test(password);
  const isSecret = password.length > 2 && !isAddress && !isNamed && password !== user && !user.startsWith("[");
  return isSecret && !STAND_IN.test(password) && !isPlaceholder(password) ? password : undefined;
}

export function urlPasswordsIn(text: string): Span[] {
  const spans: Span[] = [];
  IN_URL.lastIndex = 0;
  for (let match = IN_URL.exec(text); match; match = IN_URL.exec(text)) {
    const [, user = "", candidate = ""] = match;
    const start = match.index + user.length + 4;
    const password = passwordOf(user, candidate);
    if (password) spans.push({ start, end: start + password.length, kind: "URL_PASSWORD" });
    IN_URL.lastIndex = start + (password?.length ?? 0);
  }
  return spans;
}

/** How the name of a secret ends. */
const NAME =
  /pass(?:word|wd|phrase)?|pwd|secret|token|credentials?|(?:api|access|secret|private|auth|signing|encryption|account|master|app|client|license)[_ -]?key(?:_base)?|bearer(?= )|authorization["']?: ["']?basic(?= )|パスワード|シークレット|トークン|APIキー/gi;
/** From the end of a name to its value, in code, config, Markdown and XML. A type may stand between them. */
const ASSIGNS = /[\\"'`*\]]{0,4}[ \t]{0,40}(?:(?:: ?&?\w{1,12} ?)?(?::?=>?|＝)|[:：|>])[ \t*]{0,40}/y;
const VALUE = /\\?(["'`])((?:(?!\1)[!-~]){8,2000}?)\\?\1|\\?["'`]?([!#-&(-_a-~]{8,2000})/y;
const EXPRESSION = /^[&*!]?[A-Za-z_$][\w$]*(?:(?:[?!]?\.|::|->)[A-Za-z_$][\w$]*)+(?:$|[([<!?])|^[A-Za-z_$]{3,}!?[([<]/;
/** A file, an address, or a hash that says what it is. */
const NO_SECRET =
  /^(?:[a-z_-]+\.[a-z]{2,4}$|[.~]{0,2}\/[\w.-]+\/[\w./-]*\.\w+$|[a-z]+:\/\/|sha\d+[:-]|md5:|0x[\da-f]{40}$|arn:|pk_(?:live|test)_)/i;

function isCode(value: string): boolean {
  const code = EXPRESSION.exec(value)?.[0];
  return (
    code !== undefined &&
    (code.match(/\d+/g)?.length ?? 0) < 2 &&
    /[a-z]{3}|[A-Z_]{5}/.test(code) &&
    (!/\d/.test(value) || !looksRandom(code))
  );
}

function valueAt(text: string, at: number, least: number): Span | undefined {
  VALUE.lastIndex = at;
  const match = VALUE.exec(text);
  if (!match) return undefined;
  const [whole, , quoted, bare = ""] = match;
  // With no quotes, a value ends at the punctuation of the sentence, the list or the query that it is in.
  const value = quoted ?? bare.replace(/(?:[&;,][A-Za-z_]{3,}=|<\/|\\n).*|[.,;)\]}\\|*]{1,8}$/, "");
  if (value.length < least || STAND_IN.test(value) || NO_SECRET.test(value) || isPlaceholder(value)) return undefined;
  if (!looksRandom(value) || (quoted === undefined && isCode(value))) return undefined;
  return spanAtEnd(match, value, "ASSIGNED_SECRET", whole.length - whole.indexOf(value) - value.length);
}

/** The random-looking values that are given to a name such as `password` or `api_key`. */
export function assignedSecretsIn(text: string): Span[] {
  return Array.from(text.matchAll(NAME)).flatMap(({ 0: name, index }) => {
    const end = index + name.length;
    // People choose short passwords. A key is made by a program, and a short value there is a name.
    const least = /^(?:p(?:ass|wd)|パス)/i.test(name) ? 8 : 12;
    if (/(?:bearer|basic)$/i.test(name)) return valueAt(text, end + 1, least) ?? [];
    ASSIGNS.lastIndex = end;
    return (ASSIGNS.test(text) && valueAt(text, ASSIGNS.lastIndex, least)) || [];
  });
}
