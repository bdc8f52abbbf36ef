import type { Block } from "../../core/base/blocks.js";
import type { Document } from "./document.js";
import { sizerOf } from "./document.js";
import type { Excerpt, Range } from "./excerpts.js";
import { excerptMaker, hasText, rangesOf } from "./excerpts.js";
import { ruleIdOf } from "./rule-id.js";

const MOST_BYTES = 4096;

/** Splits at H2. A section over 4 KiB is split again: at deeper headings, and then between blocks. */
export function splitSections(document: Document): Excerpt[] {
  const [sizeOf, excerptOf] = [sizerOf(document), excerptMaker(document)];
  const isTooLong = (start: number, end: number) => sizeOf(start, end) > MOST_BYTES;
  const isCut = new Set(document.cuts);
  const headingAt = new Map(document.headings.map((heading) => [heading.start, heading]));

  const split = (rule_id: string, range: Range, outerLevel: number): Excerpt[] => {
    const { heading, start, end } = range;
    const level = heading?.level ?? outerLevel;
    if (!isTooLong(start, end)) return [excerptOf(rule_id, level, range)];

    const rows = Array.from({ length: end - start }, (_, i) => start + i);
    const deeper = rows.flatMap((row) => headingAt.get(row) ?? []);
    if (deeper.length > 0) {
      const top = deeper.reduce((least, inner) => Math.min(least, inner.level), 6);
      const [own, ...rest] = rangesOf(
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
    return starts.map((from, i) =>
      excerptOf(rule_id, level, { ...(i === 0 ? range : { start: from }), end: starts[i + 1] ?? end }),
    );
  };

  const title = document.title;
  const tops = document.headings.filter(({ level }) => level <= 2);
  return rangesOf(tops, { start: 0, end: document.lines.length })
    .flatMap((range) =>
      range.heading && range.heading !== title
        ? split(ruleIdOf(range.heading.text), range, 2)
        : split("preamble", { ...range, heading: title?.isExtra ? range.heading : undefined }, 2),
    )
    .filter(hasText);
}
