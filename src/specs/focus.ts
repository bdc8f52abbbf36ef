import { IoriPromptError, lines } from "../base/error.js";
import { foldName } from "../base/names.js";
import { didYouMean, listOf } from "../base/near-match.js";
import { documentOf, textOfLines } from "./document.js";
import type { Spec } from "./spec.js";

const CHECKBOX = /^\[[ xX~-]\]\*?\s*/;

/** The first line of a heading or item, less its checkbox, emphasis and leading symbols. */
function wordsOf(text: string): string {
  const line = (text.split("\n", 1)[0] as string).slice(0, 300).normalize("NFKC");
  return line
    .replace(CHECKBOX, "")
    .replace(/[*_`~[\]]/g, "")
    .replace(/^[^\p{L}\p{N}]+/u, "")
    .replace(/\s+/g, " ")
    .trim();
}

/** `T003` starts "T003: Add", and `17` starts "17. Add". Neither starts "T0031" or "17.3". */
function startsWithWords(words: string, wanted: string): boolean {
  const rest = words.slice(wanted.length);
  return words.startsWith(wanted) && !(/[a-z0-9]$/.test(wanted) && /^(?:[a-z0-9]|\.\d)/.test(rest));
}

function placesIn(spec: Spec) {
  const { headings, listItems, lines: rows } = documentOf(spec);
  const ofHeadings = headings.map(({ start, level, text }, index) => {
    let next = index + 1;
    while ((headings[next]?.level ?? 0) > level) next++;
    const words = wordsOf(text);
    return {
      start,
      end: headings[next]?.start ?? rows.length,
      names: [words, words.replace(/^[\d.]+\s/, "")],
      defines: true,
    };
  });
  const ofItems = listItems.map(({ start, end, text, number }) => {
    const names = number ? [`${number}. ${wordsOf(text)}`, wordsOf(text)] : [wordsOf(text)];
    return { start, end, names, defines: CHECKBOX.test(text) };
  });
  return [...ofHeadings, ...ofItems].map((place) => ({ ...place, spec }));
}

/** A line that would be the focus if Markdown read it as its author meant. */
function lookalike(specs: readonly Spec[], key: string): string | undefined {
  const starts = (row: string) => key !== "" && startsWithWords(foldName(wordsOf(row)), key);
  const row = specs.flatMap((spec) => documentOf(spec).lines).find(starts);
  const rule = 'A plain space must follow its "-" or "#", and it must not be in a code block.';
  return row && `The line ${listOf([row])} is neither, to Markdown. ${rule}`;
}

/** The one heading or list item of these specs that starts with `wanted`, with all that is nested under it. */
export function findFocus(specs: readonly Spec[], wanted: string): { spec: Spec; text: string } {
  const places = specs.flatMap(placesIn);
  const key = foldName(wordsOf(wanted));
  const starting = places.filter(
    ({ names }) => key !== "" && names.some((name) => startsWithWords(foldName(name), key)),
  );
  // A heading or a checkbox defines a task. A plain item that starts alike ("T003 blocks T007") only refers to it.
  const defining = starting.some(({ defines }) => defines) ? starting.filter(({ defines }) => defines) : starting;
  const exact = defining.filter(({ names }) => names.some((name) => foldName(name) === key));
  const [found, ...others] = exact.length > 0 ? exact : defining;
  const where = specs.length > 3 ? `${specs.length} specs` : specs.map(({ file }) => file).join(", ");
  if (!found) {
    const count = key.split(" ").length;
    const openings = places.map(({ names }) =>
      (names[0] as string)
        .split(" ", count)
        .join(" ")
        .replace(/[.:,]$/, ""),
    );
    const headline = `no heading or list item in ${where} starts with "${wanted}"`;
    throw new IoriPromptError("SEED_NOT_FOUND", lines(headline, lookalike(specs, key) ?? didYouMean(key, openings)));
  }
  if (others.length > 0) {
    const candidates = [found, ...others].slice(0, 12).map(({ spec, names }) => `${spec.file}#${names[0]}`);
    throw new IoriPromptError(
      "SEED_AMBIGUOUS",
      lines(`"${wanted}" starts ${others.length + 1} places. Add words to pick one:`, ...candidates),
    );
  }
  return { spec: found.spec, text: textOfLines(documentOf(found.spec), found) };
}
