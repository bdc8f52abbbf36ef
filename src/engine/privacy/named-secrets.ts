// Secrets that have no form of their own: a literal that looks random, shortly after a secret's name. What stands
// between the two is not parsed, because no grammar of assignments is ever complete.

import { isMadeOfWords, isPlaceholder, isRandomText, looksRandom } from "./randomness.js";
import type { Span } from "./span.js";

/** A word that makes a name a secret's, wherever it stands in that name. */
const WORD =
  /pass(?:word|wd|phrase)?|pwd|secret|token|credential|key|bearer|auth(?:orization)?|salt|パスワード|シークレット|トークン|キー|鍵/gi;
/** These are whole words in a name that has no capitals or marks to part them, such as `dbpassword`. */
const JOINS =
  /^(?:passw|secret|token|credential)|^(?:api|access|secret|private|auth|signing|encryption|master|app|client|license)key$/i;
/** A name that ends so is of something that is not secret: `token_id`, `password_hash`, `publicKey`. */
const OF_ANOTHER_THING =
  /(?:^|_)(?:id|ids|uuid|guid|hash|hashed|sha\d*|md5|digest|checksum|integrity|fingerprint|commit|rev|revision|ref|url|uri|endpoint|path|file|dir|name|type|address|addr|arn|version|format|pattern|regex|alphabet|chars|charset|prefix|algorithm|class|pubkey|(?:pub|public|publishable|site|primary|foreign|cache|sort|partition|idempotency|storage|host)_key(?:_hex)?)$/;
/** What may lead up to a value on a later line than its name. */
const NEUTRAL =
  /\b(?:values?|val|default(?:_?value)?|string(?:data)?|str|text|data|content|return|or|else|env|new|from|fallback)\b|\b[bruf]$/gi;

/** How far after a name its value may start. */
const REACH = { characters: 160, lines: 3 };

const LITERAL =
  /\\?(["'`])((?:(?!\1)[!-~]){8,2000}?)\\?\1|(?<![!#-&*+./0-9?-Z^_a-z~])(?![-=:>()[\]{},;|<\\])([!#-&(-_a-~]{8,2000})/g;
const EXPRESSION = /^[&*!@$]?[A-Za-z_$][\w$]*(?:(?:[?!]?\.|::|->)[A-Za-z_$][\w$]*)*(?:!?[([<]|[!?]?$)/;
/** Random-looking texts that say what else they are. */
const NO_SECRET = [
  // A file, an address or a module.
  /^[\w.@~/-]*[a-z]{2}[\w-]*\.[a-z]{1,5}(?:[:#]L?\d[\d,:-]*)?$|^[.~@]{0,2}\/[\w.:{}-]*[a-z]{3}[\w.-]*\/|^[a-z+]+:\/\/|^\/\/|^[\w.+-]+@[a-z][\w-]+\.[a-z]/,
  // A hash, a public key or a time.
  /^(?:sha\d+[:-]|md5:|0x[\da-f]{40}$|arn:|pk_(?:live|test)_|npub1|\d{4}-\d\d-\d\d)/i,
  // A library's coordinates or version.
  /^[a-z@][\w./@:-]*[:@=^~v-]\d+\.\d+[\w.+-]*$|^[v^~]?\d+\.\d+\.\d/,
  // A regular expression, a format, or a text with a variable in it.
  /^\/?\^.*[[\\(]|\\[dwsb.][*+{\\]|\[\^?(?:a-z|A-Z|0-9|\\)|\(\?[:=!<i]|\$\{|\{\{|%[sdYm]\W/,
];

const snakeCase = (name: string) => name.replace(/(?<=[a-z\d])(?=[A-Z])|[-.]/g, "_").toLowerCase();

/** The least length of a value for the name that has this word, or nothing where that is no secret's name. */
function leastFor(text: string, { 0: word, index }: RegExpExecArray): number | undefined {
  const before = /[\w-]*$/.exec(text.slice(Math.max(index - 40, 0), index))?.[0] ?? "";
  const after = /^[\w-]*/.exec(text.slice(index + word.length, index + word.length + 40))?.[0] ?? "";
  const name = snakeCase(before + word + after);
  const joined = (/[a-z]*$/i.exec(before)?.[0] ?? "") + word;
  const isWord =
    word > "~" ||
    name.split("_").some((part) => part.replace(/s$|\d+$/, "") === word.toLowerCase() || part === word.toLowerCase());
  if (!isWord && (/^[a-rt-z]/.test(after) || ![word, joined].some((each) => JOINS.test(each)))) return undefined;
  const isPublic = /public $/i.test(text.slice(Math.max(index - 7, 0), index));
  if (isPublic || (OF_ANOTHER_THING.test(name) && !name.endsWith("secret_id"))) return undefined;
  // People choose short passwords. A key is made by a program, and most things that are called just a key are none.
  if (/^(?:p(?:ass|wd)|パス)/i.test(word)) return 8;
  const isPlainKey =
    /^(?:key|auth|salt)$/i.test(word) && !JOINS.test(`${name.split("key")[0]?.split("_").findLast(Boolean)}key`);
  return isPlainKey ? 20 : 12;
}

/** A name, a member or a call, and no text that happens to have only letters and digits. */
function isCode(value: string): boolean {
  const code = EXPRESSION.exec(value)?.[0] ?? "";
  if (/[a-z]{4}.*\($|^@?[a-z]+(?:[A-Z]{1,3}x?\d?(?:[A-Z]?[a-z]{2,}))+$/.test(code)) return true;
  const parts = code.split(/[^A-Za-z\d]+/).filter(Boolean);
  return (
    /[a-z]{3}|[A-Z_]{5}/.test(code) &&
    (parts.length > 1 || code !== value || !/\d/.test(code)) &&
    parts.every((part) => /^[A-Za-z]*\d{0,4}[A-Za-z]*$/.test(part) && (part.length < 8 || !looksRandom(part)))
  );
}

/** The name of a type or a standard, such as `Erc20TokenV2`. It has a capitalized word, and nothing that chance would add. */
const isNameOfWords = (value: string) =>
  /^(?:[A-Z][a-z]{2,}\d{0,4}|[A-Z]{1,6}\d{1,4}){3,}$/.test(value.slice(0, 60)) &&
  /[A-Z][a-z]{3}/.test(value) &&
  !isRandomText(value);

/** Words and numbers with marks between them, such as `aes-256-gcm` or `T012/FR-003`, have no long run of their own. */
const isPhrase = (value: string) =>
  /^@?[\w./:,*-]+$/.test(value) &&
  (value.match(/[A-Za-z\d]+/g) ?? []).every(
    (part) => /^(?:[A-Za-z]+\d{0,4}[a-z]?|\d+[a-z]{0,2})$/.test(part) && part.length < 16,
  ) &&
  /[^A-Za-z\d].*[^A-Za-z\d]|^[a-z\d_-]+$|^[A-Z\d_-]+$/.test(value) &&
  !/^[\da-f-]{16,}$/.test(value);

/** Whether a literal is the name's value, by what stands between them. With no quotes, only some marks make one a value. */
function isGiven(gap: string, isQuoted: boolean): boolean {
  const rows = gap.split("\n");
  const last = rows.at(-1) as string;
  const owner = /([A-Za-z][\w.-]*)["'\]]?\s*(?::=?|=>?|\()[\s"'[]*$/.exec(gap.replace(/^[\w-]*/, ""))?.[1];
  if (rows.length > REACH.lines + 1 || (owner && OF_ANOTHER_THING.test(snakeCase(owner)))) return false;
  if (rows.length > 1 && /\w/.test(last.replace(NEUTRAL, ""))) return false;
  if (isQuoted) return !/(?:[A-Za-z]+,? ){4}/.test(last.replace(/^[\w-]*/, "")) || /[=:(]\s*$/.test(last);
  return /(?:[:=：＝>|]|^[\w-]*,|:-|\bbasic|^[\w-]*[\s"'`*]|[:=>|][-+]?\s*\n)[\s*"'`\\]*$/i.test(gap);
}

export function namedSecretsIn(text: string): Span[] {
  const spans = new Map<number, Span>();
  for (const name of text.matchAll(WORD)) {
    const from = name.index + name[0].length;
    // Most names are followed by nothing but words.
    const after = text.slice(from, from + REACH.characters + 40);
    const least = !(after.match(/[!-~]{8,}/g) ?? []).every(isMadeOfWords) && leastFor(text, name);
    if (!least) continue;
    const rest = text.slice(from, from + REACH.characters + 2100);
    LITERAL.lastIndex = /^[\w-]*/.exec(rest)?.[0].length ?? 0;
    for (let match = LITERAL.exec(rest); match && match.index <= REACH.characters; match = LITERAL.exec(rest)) {
      const { 0: whole, 2: quoted, 3: bare = "", index } = match;
      if (bare && !/["'`]/.test(bare) && isMadeOfWords(bare)) continue;
      // Most are words in the middle of a sentence, which nothing gives to the name.
      if (/^[\w.,-]+$/.test(bare) && /\s(?!basic )[a-z]+ $/i.test(rest.slice(0, index))) continue;
      // With no quotes, a value ends at the punctuation of the sentence, the list or the query that it is in.
      const value = quoted ?? bare.replace(/(?:[&;,][A-Za-z_]{3,}=|<\/|\\n).*|[.,;:)\]}\\|*]{1,8}$/, "");
      const holdsAnother =
        /["']/.test(value) ||
        (/^[A-Za-z_][\w.-]*[=:][^=]/.test(value) && !looksRandom(value.split(/[=:]/, 1)[0] as string));
      const isSecret =
        value.length >= least &&
        !holdsAnother &&
        looksRandom(value) &&
        !isPlaceholder(value) &&
        !isPhrase(value) &&
        !isCode(value) &&
        !isNameOfWords(value) &&
        !NO_SECRET.some((form) => form.test(value));
      const start = from + index + whole.indexOf(value);
      // What is called just a key, and is hexadecimal, is mostly the hash by which a cache or a table finds something.
      const isLookup =
        /^[\da-f-]+$/.test(value) && /^[^\w-]?key\W/.test(text.slice(Math.max(name.index - 1, 0), from + 1));
      if (isSecret && !isLookup && isGiven(rest.slice(0, index), quoted !== undefined))
        spans.set(start, { start, end: start + value.length, kind: "ASSIGNED_SECRET" });
      // What is no secret may hold one, or end at the quote with which one starts.
      else if (!NO_SECRET.some((form) => form.test(value))) LITERAL.lastIndex = index + 1;
    }
  }
  return [...spans.values()];
}
