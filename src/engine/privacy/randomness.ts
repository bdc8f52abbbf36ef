/** What people write where a secret would stand. */
const PLACEHOLDER =
  /x{5}|\*{3}|\.{3}|0{12}|example|placeholder|your[_ -]?[a-z]{2,}[_-]|redacted|change[_-]?me|replace[_-]?me/i;

/** A variable, a slot of a template, or the stored hash of a password. */
const STAND_IN =
  /^(?:\$\{.*|\$\(.*|\$[A-Z_][A-Z\d_]*|\$[a-z_]+|\$(?:\d\w?|argon2\w*|y)\$.*|[#%]?\{.*\}|\{\{.*|<.*>|\[.*\]|%s|%\(\w+\)s|%\w+%)$/;

export const isPlaceholder = (value: string): boolean => PLACEHOLDER.test(value) || STAND_IN.test(value);

/** It can be spoken: it has vowels, and no long run of consonants. */
function isWord(letters: string): boolean {
  const vowels = letters.match(/[aeiouy]/gi)?.length ?? 0;
  return letters.length > 2 && vowels >= letters.length / 6 && !/[^aeiouy]{5}/i.test(letters);
}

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
