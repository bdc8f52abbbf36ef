// A requirement that is edited may leave its old number or string behind in the code.

import { hasLine, overlaps } from "../../core/base/blocks.js";
import { sumOf } from "../../core/base/data.js";
import { escapePattern } from "../../core/base/text.js";
import { type Diff, type DiffRow, runsOf } from "../../core/diff/diff.js";
import { outlineOf } from "../code/outline.js";
import { codePassagesOf } from "../code/passages.js";
import { kindAt, sourcesOf } from "../code/source-files.js";
import { blockOf } from "../documents/excerpts.js";
import type { Requirement } from "../requirements/read-requirements.js";
import type { Snapshot } from "../tree/snapshot.js";
import { type LikelyOptions, type LikelyPlace, likelyFinder } from "./likely.js";

/** Where more lines have a value, it is too common to tell anything, and only the files that are likely anyway count. */
const MOST_LINES = 8;

const valuesIn = (rows: readonly DiffRow[], mark: DiffRow["mark"]) =>
  rows
    .filter((row) => row.mark === mark)
    .flatMap(({ text }) =>
      Array.from(
        text
          .normalize("NFKC")
          .replace(/^[^\p{L}\d]*(?:[A-Z][A-Z_-]*)?\d+[.\d]*[^\p{L}\d]/u, "")
          .matchAll(/["`「“]([^"`」”]{2,80})["`」”]|(?<![\w.-])\d+(?:[,.]\d+)*/g),
        ([whole, quoted]) => quoted ?? whole.replaceAll(",", ""),
      ),
    );

/** The lines of code that still have a value which a diff takes out of a requirement. */
export function oldValuesOf(
  snapshot: Snapshot,
  requirement: Requirement,
  { files }: Diff,
  likely: readonly LikelyPlace[],
): LikelyPlace[] {
  const runs = files.filter(({ file }) => file === requirement.spec.file).flatMap(runsOf);
  const gone = runs.flatMap(({ rows }) => {
    const own = rows.filter(
      ({ mark, now }) =>
        mark === "+" ||
        hasLine(requirement.block, now) ||
        rows.some((row) => row.mark === "+" && hasLine(requirement.block, row.now)),
    );
    const kept = valuesIn(own, "+");
    return valuesIn(own, "-").filter((value) => !kept.includes(value));
  });
  return [...new Set(gone)].slice(0, MOST_LINES).flatMap((value) => {
    const pattern = new RegExp(
      /^\d/.test(value)
        ? `(?<![\\w.])${[...value].map(escapePattern).join("_?")}(?![\\d_]|\\.\\d)`
        : escapePattern(value),
    );
    const having = sourcesOf(snapshot).sources.filter(({ bytes }) =>
      bytes.includes(value.length > 3 && /^\d+$/.test(value) ? value.slice(-3) : value),
    );
    const all = having.flatMap((source) =>
      outlineOf(source).lines.flatMap((row, start) =>
        row.length < 500 && pattern.test(row) ? { source, block: { start, end: start + 1 } } : [],
      ),
    );
    const rankOf = ({ source, block }: (typeof all)[number]) =>
      sumOf(likely, (place) => (place.source === source ? place.score * (overlaps(place.block, block) ? 3 : 1) : 0));
    const meant = all.length <= MOST_LINES && value.length > 1 ? all : all.filter((each) => rankOf(each) > 0);
    return meant
      .sort((a, b) => rankOf(b) - rankOf(a))
      .slice(0, MOST_LINES)
      .map(({ source, block }) => ({
        kind: kindAt(source, block.end),
        source,
        block,
        score: 1,
        reasons: [{ kind: "oldValue" as const, value }],
        passages: codePassagesOf(source).filter((passage) => overlaps(blockOf(passage), block)),
      }));
  });
}

/** The places of requirements that a diff edits: first the lines with an old value, and then the likely ones. */
export function placesOfEdited(
  snapshot: Snapshot,
  edited: readonly Requirement[],
  diff: Diff,
  options?: LikelyOptions,
): (requirement: Requirement) => LikelyPlace[] {
  const likelyOf = likelyFinder(snapshot, edited, options);
  return (requirement) => {
    const likely = likelyOf(requirement);
    return [...oldValuesOf(snapshot, requirement, diff, likely), ...likely];
  };
}
