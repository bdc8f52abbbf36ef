import { stemmer } from "stemmer";
import { memoized } from "../../core/base/data.js";
import { idKey } from "../../core/base/names.js";

/**
 * An ID, a version, a language with signs in its name, or a run of letters and digits, of hangul, of kanji, or of
 * katakana. Hiragana is mostly grammar, and parts the words.
 */
const TOKEN =
  /[A-Z]{1,8}(?:-[A-Z]{1,8}){0,2}-\d+[a-z]?(?![a-zA-Z\d])|[vV]?\d{1,9}(?:\.\d{1,9}){1,5}|(?:[Cc]\+\+|[CcFf]#)(?![a-z#])|[a-zA-Z\d\u00c0-\u024f\u0370-\u1fff]+|[\uac00-\ud7af]+|[\u3400-\u9fff々]+|[\u30a1-\u30faー]+/g;
const IS_ID = /^[A-Z][A-Z-]*\d+[a-z]?$/;
const PART = /\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{M}]+|\d+/gu;
/** The same for ASCII, where it is much quicker to compile. */
const ASCII_PART = /[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g;
/** A longer token is a hash or an encoded file, and no word. */
const LONGEST = 60;
const MOST_REMEMBERED = 200_000;

const STOP_WORDS = new Set(
  `a about after all also am an and any are as at be because been being both but by can could did do does doing done each
  for from get gets got had has have he her here him his how i if in into is it its just know let make may me might more most much
  must my need needs no not of on one only or other our out over s shall she should so some such supposed t tell than that the
  their them then there these they this those to too turn up us use used using very via want was way we were what when where which
  while who whom why will with would you your 何 教 知 場合 方 時 際 為 事 的`.split(/\s+/),
);

/** Only Latin and Greek letters lose their marks. In other scripts a mark makes another letter. */
export const withoutAccents = (text: string): string =>
  text.replace(/[\u00c0-\u024f\u0386-\u03ce\u1e00-\u1eff]/g, (letter) => letter.normalize("NFD")[0] as string);

function pairsIn(run: string): string[] {
  return run.length < 3 ? [run] : Array.from({ length: run.length - 1 }, (_, at) => run.slice(at, at + 2));
}

const americanSpelling = (word: string) =>
  word.replace(/(?<=\w{3})is(?=(?:e[sdr]?|ing|ations?)$)/, "iz").replace(/(?<=\w{3})our(?=s?$)/, "or");

/** Of a word in lower case. */
const stemsOf = memoized(MOST_REMEMBERED, (word): string[] => {
  if (STOP_WORDS.has(word) || (word.length === 1 && word < "\x80")) return [];
  return [stemmer(/is|our/.test(word) ? americanSpelling(word) : word)];
});

function splitToken(token: string): readonly string[] {
  if (token.length > LONGEST && token < "\u3000") return [];
  if (/^[A-Za-z][a-z]*$/.test(token)) return stemsOf(token.toLowerCase());
  if (IS_ID.test(token)) return [idKey(token)];
  if (/[+#]$/.test(token)) return [token.toLowerCase()];
  if (token.includes(".")) {
    // A number of two parts is as often that of a task or of a section.
    const parts = token.replace(/^v/i, "").split(".");
    return [...parts.flatMap(stemsOf), `${parts.length > 2 ? "" : FRAGMENT}${parts.join(".")}`];
  }
  // A Korean noun has its particle joined to it, and may be a single syllable.
  if (/^[\uac00-\ud7af]/.test(token)) return [...pairsIn(token), ...(token.length < 4 ? [FRAGMENT + token[0]] : [])];
  if (/^[\u3400-\u9fff々]/.test(token)) return pairsIn(token).filter((pair) => !STOP_WORDS.has(pair));
  if (/^[\u30a1-\u30fc]/.test(token)) {
    // Both ユーザー and ユーザ are in use. Its pairs find a word that is part of a longer one.
    const word = token.replace(/ー+$/, "");
    return word.length < 2 ? [] : word.length < 4 ? [word] : [word, ...pairsIn(word).map((pair) => FRAGMENT + pair)];
  }
  const parts = (/^\w+$/.test(token) ? token.match(ASCII_PART) : withoutAccents(token).match(PART)) ?? [];
  const stems = parts.flatMap((part) => stemsOf(part.toLowerCase()));
  return /^[a-z]{1,8}\d{1,6}[a-z]?$/i.test(token) ? [...stems, idKey(token)] : stems;
}

/** Starts a term that is only a piece of a word. */
export const FRAGMENT = "~";

export const termsOfToken: (token: string) => readonly string[] = memoized(MOST_REMEMBERED, splitToken);

export const tokensOf = (text: string): string[] => text.normalize("NFKC").match(TOKEN) ?? [];

/** What a text is searched by, in order: the stems of its words and of the parts of its names, and pairs of kanji. */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  // In a run this short, loops by index are several times as quick as `for of` and `flatMap`.
  const tokens = tokensOf(text);
  for (let place = 0; place < tokens.length; place++) {
    const some = termsOfToken(tokens[place] as string);
    for (let at = 0; at < some.length; at++) terms.push(some[at] as string);
  }
  return terms;
}
