import { memoized } from "../../core/base/data.js";

/** What people write where a secret would stand. */
const PLACEHOLDER =
  /x{5}|\*{3}|\.{3}|0{12}|example|placeholder|your[_ -]?[a-z]{2,}[_-]|redacted|change[_-]?me|replace[_-]?me/i;

/** A variable, a slot of a template, or the stored hash of a password. */
const STAND_IN =
  /^(?:\$\{.*|\$\(.*|\$[A-Z_][A-Z\d_]*|\$[a-z_]+(?:[A-Z][a-z]{2,})*|\$(?:\d\w?|argon2\w*|y)\$.*|[#%]?\{.*\}|\{\{.*|<.*>|\[.*\]|%s|%\(\w+\)s|%\w+%)$/;

export const isPlaceholder = (value: string): boolean => PLACEHOLDER.test(value) || STAND_IN.test(value);

/** It can be spoken: it has vowels, and no long run of consonants. */
function isWord(letters: string): boolean {
  const vowels = letters.match(/[aeiouy]/gi)?.length ?? 0;
  return letters.length > 2 && vowels >= letters.length / 6 && !/[^aeiouy]{5}/i.test(letters);
}

/** It has no digit, and each of its parts can be spoken. */
export const isMadeOfWords = memoized(
  50_000,
  (text) => !/\d/.test(text) && (text.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? []).every(isWord),
);

/** True for what a generator gives, and false for words, names in code and plain numbers. */
export function looksRandom(value: string): boolean {
  const pieces = value.slice(0, 200).match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? [];
  const size = pieces.join("").length;
  if (!/[a-z]/i.test(value) || new Set(value.slice(0, 200)).size < 6) return false;
  const inWords = pieces.filter((piece) => piece > ":" && isWord(piece)).join("").length;
  // Chance makes words too, but short ones, with a change of case or a digit between them.
  const changes = value.slice(0, 200).match(/[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])/g)?.length ?? 0;
  return changes >= size / 4 || inWords < (changes >= size / 8 ? 0.7 : 0.4) * size;
}

/** For each letter from a to z, the letters that often follow it in English words and in names. */
const USUAL_NEXT =
  `bcdfgiklmnprstuvwxy aeilorsuyj acehiklortuy adeiorsuyl abcdefgilmnpqrstvwxy aefilortuy aeghilnorsu aeiotu
  abcdefglmnoprstvxz aeosu aeis adeilostuy abeimopsuyl acdefgiklnostuvy abcdfgiklmnoprstuvw aehiloprstud ul
  acdegiklmnorstuvy acehiklopstuy acehiloprstuy abcdefgilmnprst aeio aehinors ceipt elmnops aeio`.split(/\s+/);

const isUsualPair = (a: number, b: number) => USUAL_NEXT[(a | 32) - 97]?.includes(String.fromCharCode(b | 32)) === true;

/** The share of a text's letters and digits that are in words of four or more letters, or in abbreviations such as `SHA`. */
function shareInWords(pieces: readonly string[]): number {
  const isSpeakable = (piece: string) => {
    let unusual = 0;
    for (let at = 1; at < piece.length; at++)
      unusual += Number(!isUsualPair(piece.charCodeAt(at - 1), piece.charCodeAt(at)));
    return piece.length >= 3 && piece > ":" && unusual <= (piece.length - 1) / 4;
  };
  return pieces.filter(isSpeakable).join("").length / pieces.join("").length;
}

/**
 * A stricter test than `looksRandom`, for a text with no name beside it. Almost none of it is in words, and it has long
 * stretches with no separator, which a list of CSS classes or a date does not.
 */
export function isRandomText(text: string): boolean {
  const value = text.slice(0, 200);
  const stretches = value.match(/[A-Za-z\d]+/g) ?? [];
  const size = stretches.join("").length;
  const [hasLower, hasUpper, hasDigit] = [/[a-z]/, /[A-Z]/, /\d/].map((kind) => kind.test(value));
  const isMixed = hasLower && hasUpper && hasDigit;
  if (size < (isMixed ? 11 : 16) || size < stretches.length * (isMixed ? 4 : 8) || new Set(value).size < 7)
    return false;
  if (/^(?:0x)?[\da-f]+$/i.test(value)) return hasDigit === true && /[a-f].*[a-f]/i.test(value);
  const pieces = value.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? [];
  const isMostlyDigits = value.replace(/\D/g, "").length > 0.7 * size;
  // Chance makes short words too, so a text that changes its case or its digits all the time may have more of them.
  return !isMostlyDigits && shareInWords(pieces) < (size / pieces.length < 2.2 ? 0.55 : 0.3);
}
