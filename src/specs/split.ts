import { type Block, type Document, type Heading, textOfLines } from "./document.js";
import { ruleIdOf } from "./rule-id.js";

export interface Part {
  readonly rule_id: string;
  readonly heading: string;
  readonly level: number;
  readonly body: string;
}

const MOST_BYTES = 4096;

/**
 * The H1 that is the document's title. Where H1s are the sections, as in many RFCs, the first is the title only if
 * nothing comes before it.
 */
export function titleHeading(document: Document): Heading | undefined {
  const [first, ...others] = document.headings;
  if (first?.level !== 1) return undefined;
  const before = textOfLines(document, { start: 0, end: first.start });
  return others.some(({ level }) => level === 1) && before !== "" && !before.endsWith("-->") ? undefined : first;
}

/** The text before the first of the headings, then each heading's. */
function ranges(headings: readonly Heading[], whole: Block): (Block & { heading?: Heading })[] {
  const starts = [{ start: whole.start }, ...headings.map((heading) => ({ start: heading.end, heading }))];
  return starts.map((range, i) => ({ ...range, end: headings[i]?.start ?? whole.end }));
}

/** Splits at H2. A section over 4 KiB is split again: at deeper headings, and then between blocks. */
export function splitSections(document: Document): Part[] {
  const offsets = [0];
  for (const line of document.lines) offsets.push((offsets.at(-1) as number) + Buffer.byteLength(line) + 1);
  const isTooLong = (start: number, end: number) => (offsets[end] as number) - (offsets[start] as number) > MOST_BYTES;
  const isCut = new Set(document.cuts);
  const headingAt = new Map(document.headings.map((heading) => [heading.start, heading]));

  const split = (rule_id: string, range: Block & { heading?: Heading }, outerLevel: number): Part[] => {
    const { heading, start, end } = range;
    const level = heading?.level ?? outerLevel;
    const line = heading ? `${"#".repeat(level)} ${heading.text}`.trimEnd() : "";
    const part = (block: Block, first: boolean) => ({
      rule_id,
      heading: first ? line : "",
      level,
      body: textOfLines(document, block),
    });
    if (!isTooLong(start, end)) return [part(range, true)];

    const rows = Array.from({ length: end - start }, (_, i) => start + i);
    const deeper = rows.flatMap((row) => headingAt.get(row) ?? []);
    if (deeper.length > 0) {
      const top = deeper.reduce((least, inner) => Math.min(least, inner.level), 6);
      const [own, ...rest] = ranges(
        deeper.filter((inner) => inner.level === top),
        range,
      );
      return [{ ...(own as Block), heading }, ...rest].flatMap((inner) => split(rule_id, inner, level));
    }
    const stops = [...rows.filter((row) => isCut.has(row)), end];
    const starts = [stops[0] as number];
    stops.forEach((stop, i) => {
      const from = starts.at(-1) as number;
      if (stop > from && stop < end && isTooLong(from, stops[i + 1] as number)) starts.push(stop);
    });
    return starts.map((from, i) => part({ start: i === 0 ? start : from, end: starts[i + 1] ?? end }, i === 0));
  };

  const title = titleHeading(document);
  const tops = document.headings.filter(({ level }) => level <= 2);
  const parts = ranges(tops, { start: 0, end: document.lines.length }).flatMap((range) =>
    range.heading && range.heading !== title
      ? split(ruleIdOf(range.heading.text), range, 2)
      : split("preamble", { start: range.start, end: range.end }, 2),
  );
  return parts.filter(({ heading, body }) => heading !== "" || body !== "");
}
