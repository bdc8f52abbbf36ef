// Requirements that have no ID: the list items and the Given/When/Then blocks under a toolkit's `headings`.
import { type Block, holds } from "../../core/base/blocks.js";
import { documentOf, trimmed } from "../documents/document.js";
import { type Place, placeOfText, placesOf } from "../documents/places.js";
import { ruleIdOf } from "../documents/rule-id.js";
import type { Spec } from "../documents/spec.js";
import { placesAround, placesWithin } from "../documents/tasks.js";
import type { Conventions } from "../toolkits/merge.js";

const GIVEN = /^\W{0,4}(?:given\b|前提)/i;
const ONLY_BOLD = /^\s*\*\*[^*]+\*\*:?\s*$/;
const NOTHING = /^(?:none|n\/a|tbd|なし)\W*$/i;

/** The patterns for the headings under which this file lists requirements. */
export const headingsFor = ({ file }: Spec, { kits }: Conventions): RegExp[] =>
  kits.flatMap(({ headings, toolkit, hasRequirements, owns }) =>
    headings.length > 0 && (toolkit.requirements?.files ? hasRequirements : owns)(file) ? headings : [],
  );

/** The sections that list requirements. A bold line may head one too, and a report inside the file heads none. */
export function requirementSections(spec: Spec, conventions: Conventions): Place[] {
  const patterns = headingsFor(spec, conventions);
  const { lines } = documentOf(spec);
  const nameOf = ({ words }: Place) => words.replace(/^[\d.]+ |\s*\(.*\)|\s*:$/g, "");
  const sections = (patterns.length > 0 ? placesOf(spec) : []).filter(
    (place) =>
      (place.kind === "heading" || (place.kind === "line" && ONLY_BOLD.test(lines[place.start] as string))) &&
      patterns.some((pattern) => pattern.test(nameOf(place))) &&
      !placesAround(spec, place).some(({ words }) => conventions.minorHeadings.test(ruleIdOf(words))),
  );
  return sections.filter((section) => !sections.some((outer) => outer !== section && holds(outer, section)));
}

/** A block runs from its "Given" to the next one, or to the next heading or title. */
function givenBlocks(spec: Spec, section: Block): Place[] {
  const document = documentOf(spec);
  const { lines, paragraphs, headings } = document;
  const rows = paragraphs
    .filter((paragraph) => holds(section, paragraph))
    .flatMap(({ start, end }) => Array.from({ length: end - start }, (_, at) => start + at));
  const starts = rows.filter((row) => GIVEN.test(lines[row] as string));
  const stops = [
    ...starts,
    ...rows.filter((row) => ONLY_BOLD.test(lines[row] as string)),
    ...headings.map(({ start }) => start),
  ];
  return starts.map((start) => {
    const end = Math.min(section.end, ...stops.filter((stop) => stop > start));
    return placeOfText("line", trimmed(document, { start, end }), lines[start] as string);
  });
}

/** Each outermost item of a section is a requirement. A bold title with a list right under it is one as a whole. */
export function listedIn(spec: Spec, section: Place): Place[] {
  const document = documentOf(spec);
  const inner = placesWithin(spec, section);
  const items = inner.filter(({ kind, words }) => kind === "item" && words !== "" && !NOTHING.test(words));
  const titles = inner.filter(({ kind, start }) => kind === "line" && ONLY_BOLD.test(document.lines[start] as string));
  const titled = titles.flatMap((place, at) => {
    const block = { start: place.start, end: Math.min(place.end, titles[at + 1]?.start ?? place.end) };
    return items.find((item) => holds(block, item))?.number === "" ? { ...place, ...trimmed(document, block) } : [];
  });
  const all = [...givenBlocks(spec, section), ...titled, ...items].sort((a, b) => a.start - b.start);
  let end = 0;
  return all.filter((place) => {
    const isOutermost = place.start >= end;
    if (isOutermost) end = place.end;
    return isOutermost;
  });
}
