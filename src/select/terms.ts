import { stemmer } from "stemmer";
import { remember } from "../base/data.js";
import { idKey } from "../base/names.js";

/** An ID, a run of letters and digits, of kanji, or of katakana. Hiragana is mostly grammar, and parts the words. */
const TOKEN =
  /[A-Z]{1,8}(?:-[A-Z]{1,8}){0,2}-\d+[a-z]?(?![a-zA-Z\d])|[a-zA-Z\d\u00c0-\u024f\u0370-\u1fff\uac00-\ud7af]+|[\u3400-\u9fff々]+|[\u30a1-\u30faー]+/g;
const IS_ID = /^[A-Z][A-Z-]*\d+[a-z]?$/;
const PART = /\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{M}]+|\d+/gu;

const STOP_WORDS = new Set(
  `a about after all also am an and any are as at be because been being both but by can could did do does doing done each
  for from get gets got had has have he her here him his how i if in into is it its just know let make may me might more most much
  must my need needs no not of on one only or other our out over s shall she should so some such supposed t tell than that the
  their them then there these they this those to too turn up us use used using very via want was way we were what when where which
  while who whom why will with would you your 何 教 知 場合 方 時 際 為 事 的`.split(/\s+/),
);

function pairsIn(run: string): string[] {
  return run.length < 3 ? [run] : Array.from({ length: run.length - 1 }, (_, at) => run.slice(at, at + 2));
}

function splitToken(token: string): readonly string[] {
  if (IS_ID.test(token)) return [idKey(token)];
  if (/^[\u3400-\u9fff々]/.test(token)) return pairsIn(token).filter((pair) => !STOP_WORDS.has(pair));
  if (/^[\u30a1-\u30fc]/.test(token)) {
    // Both ユーザー and ユーザ are in use. Its pairs find a word that is part of a longer one.
    const word = token.replace(/ー+$/, "");
    return word.length < 2 ? [] : word.length < 4 ? [word] : [word, ...pairsIn(word).map((pair) => FRAGMENT + pair)];
  }
  return (token.match(PART) ?? [])
    .map((part) => part.toLowerCase())
    .filter((part) => !STOP_WORDS.has(part) && (part.length > 1 || !/[a-z\d]/.test(part)))
    .map((part) => stemmer(americanSpelling(part)));
}

const americanSpelling = (word: string) =>
  word.replace(/(?<=\w{3})is(?=(?:e[sdr]?|ing|ations?)$)/, "iz").replace(/(?<=\w{3})our(?=s?$)/, "or");

/** Starts a term that is only a piece of a word. */
export const FRAGMENT = "~";

/** A longer token is a hash or an encoded file, and no word. */
const LONGEST = 60;
const known = new Map<string, readonly string[]>();

export function termsOfToken(token: string): readonly string[] {
  if (token.length > LONGEST && token < "\u3000") return [];
  if (known.size > 200_000) known.clear();
  return known.get(token) ?? remember(known, token, () => splitToken(token));
}

export const tokensOf = (text: string): string[] => text.normalize("NFKC").match(TOKEN) ?? [];

/** What a text is searched by, in order: the stems of its words and of the parts of its names, and pairs of kanji. */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  for (const token of tokensOf(text)) for (const term of termsOfToken(token)) terms.push(term);
  return terms;
}
