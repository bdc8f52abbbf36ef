// Where a file defines a team's own IDs, in any format.
import { remember } from "../../core/base/data.js";
import { LETTER } from "../../core/base/text.js";
import { documentOf } from "./document.js";
import { type Place, placesOf } from "./places.js";
import type { SpecFile } from "./spec.js";

/** `isTag` says that the ID only marks the place, as a tag does a scenario that tests it. */
export type OwnPlace = Place & { readonly isTag: boolean };

const ONLY_MARKS = new RegExp(`^[^${LETTER}]*(?:\\d+[.)][^${LETTER}]+)?$`, "u");

/** An ID is defined by a heading that has it, by the anchors or tags with which a section starts, or by a line that starts with it. */
export function ownPlacesOf(spec: SpecFile, ids: readonly RegExp[]): OwnPlace[] {
  const { lines } = documentOf(spec);
  const places = placesOf(spec);
  const found = new Map<string, OwnPlace>();
  const isLead = (row = "") => /^\s*[@[]/.test(row);
  for (const [line, row] of lines.entries()) {
    for (const { 0: label, index } of ids.flatMap((own) => [...row.replaceAll("\\_", "_").matchAll(own)])) {
      const heading = places.findLast(({ kind, start }) => kind === "heading" && start <= line);
      const isInHeading =
        heading && (spec.format ? lines.slice(heading.start, line).every(isLead) : heading.start === line);
      if (!isInHeading && !ONLY_MARKS.test(row.slice(0, index))) continue;
      let end = line + 1;
      while (lines[end]?.trim() && !ids.some((own) => lines[end]?.match(own))) end++;
      const bare: Place = {
        kind: "line",
        start: line,
        end,
        words: row.trim(),
        typed: row.trim(),
        label,
        number: "",
        box: undefined,
        isBold: false,
      };
      const place = isInHeading ? heading : (places.find(({ start }) => start === line) ?? bare);
      const own = { ...place, label, isTag: row[index - 1] === "@" };
      if (place.box === undefined && remember(found, label, () => own).kind !== "heading" && isInHeading)
        found.set(label, own);
    }
  }
  return [...found.values()];
}
