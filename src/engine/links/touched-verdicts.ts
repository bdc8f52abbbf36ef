// The verdicts that some code, or a change to it, bears on.
import { join } from "node:path";
import { hasLine } from "../../core/base/blocks.js";
import { highest, memoized } from "../../core/base/data.js";
import type { Diff } from "../../core/diff/diff.js";
import { statOf } from "../../core/files/paths.js";
import { type VerdictStatus, verdictsWatching } from "../record/verdicts.js";
import type { WatchStatus } from "../record/watches.js";
import type { Requirement } from "../requirements/read-requirements.js";
import type { Snapshot } from "../tree/snapshot.js";
import type { CodePlace } from "./code-places.js";
import { retirementOf } from "./states.js";

/** Where a verdict depends on some lines. */
export interface VerdictTouch {
  readonly requirement: Requirement;
  readonly status: VerdictStatus;
  readonly watch: WatchStatus;
  /** The line that was asked about. */
  readonly line: number;
  /** The lines from there to the nearest evidence in the same watch. It is infinite if that watch holds none. */
  readonly distance: number;
}

const ROLES = ["evidence", "constant", "helper", "caller", "test"];

/** The evidence itself, or a constant that it uses. A change to a helper or a caller is less often about the requirement. */
export const isDirect = ({ watch }: Pick<VerdictTouch, "watch">): boolean => ROLES.indexOf(watch.watch.role) < 2;

const nearestFirst = (a: VerdictTouch, b: VerdictTouch) =>
  Number(isDirect(b)) - Number(isDirect(a)) ||
  a.distance - b.distance ||
  ROLES.indexOf(a.watch.watch.role) - ROLES.indexOf(b.watch.watch.role);

/** A verdict of version 1 watches only its cited lines. */
const watchesOf = ({ entry, watches, evidence }: VerdictStatus): readonly WatchStatus[] =>
  entry.watches
    ? watches
    : evidence.map(({ file, line, quote, isLost }) => ({
        watch: { role: "evidence", file, line, name: quote, before: 0, length: 1, hash: "" },
        isChanged: isLost,
        file,
        line,
        block: { start: line - 1, end: line },
      }));

/** The verdicts of live and planned requirements that watch some lines, the nearest first. `linesOf` gives those for a watch. */
function touches(
  snapshot: Snapshot,
  files: ReadonlySet<string>,
  linesOf: (watch: WatchStatus) => readonly number[],
): VerdictTouch[] {
  const exists = memoized(100_000, (file) => statOf(join(snapshot.settings.root, file)) !== undefined);
  const all = [...verdictsWatching(snapshot, files, exists)].flatMap(([requirement, status]) => {
    const own = watchesOf(status).flatMap((watch) => {
      const cited = status.evidence.filter(({ file, line }) => file === watch.file && hasLine(watch.block, line));
      const distanceOf = (line: number) =>
        Math.min(Number.MAX_SAFE_INTEGER, ...cited.map((each) => Math.abs(each.line - line)));
      const [line] = highest(linesOf(watch), (each) => -distanceOf(each));
      return line === undefined ? [] : { requirement, status, watch, line, distance: distanceOf(line) };
    });
    return own.length === 0 || retirementOf(snapshot, requirement) ? [] : own.sort(nearestFirst).slice(0, 1);
  });
  return all.sort(nearestFirst);
}

export function verdictsAt(snapshot: Snapshot, places: readonly CodePlace[]): VerdictTouch[] {
  const linesIn = ({ line, core }: CodePlace) => core.split("\n").map((_, at) => line + at);
  return touches(snapshot, new Set(places.map(({ file }) => file)), (watch) =>
    places
      .flatMap((place) => (place.file === watch.file ? linesIn(place) : []))
      .filter((line) => hasLine(watch.block, line)),
  );
}

/** With `isStaleOnly`, a watch counts only if its tokens have changed, so comments and formatting touch nothing. */
export function verdictsTouchedBy(snapshot: Snapshot, { files }: Diff, isStaleOnly = false): VerdictTouch[] {
  const rowsOf = new Map(files.map(({ file, rows }) => [file, rows.filter(({ mark }) => mark !== " ")]));
  return touches(snapshot, new Set(rowsOf.keys()), ({ watch, file, block, line, isChanged }) => {
    const rows = watch.role === "test" || (isStaleOnly && !isChanged) ? [] : (rowsOf.get(file) ?? []);
    // Lines that were removed from the end of a definition now stand just past it.
    const inside = rows.flatMap(({ now, mark }) =>
      hasLine(block, now) || (isChanged && mark === "-" && hasLine(block, now - 1)) ? now : [],
    );
    return inside.length === 0 && isChanged && rows.some(({ mark, text }) => mark === "-" && text.includes(watch.name))
      ? [line]
      : inside;
  });
}
