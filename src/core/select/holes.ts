import { highest, present } from "../base/data.js";
import type { Hole, Item, Section } from "../contracts/context.js";
import { headingText } from "./sections.js";

type Piece = Pick<Section, "heading" | "start_line" | "end_line"> | Hole;

const headingsOf = (piece: Piece) =>
  "headings" in piece ? piece.headings : piece.heading ? [headingText(piece.heading)] : [];

/** One hole for pieces that follow each other. */
export function holeOf(pieces: readonly Piece[]): Hole {
  const [starts, ends] = [
    pieces.flatMap(({ start_line }) => start_line ?? []),
    pieces.flatMap(({ end_line }) => end_line ?? []),
  ];
  const lines = present({ start_line: highest(starts, (line) => -line)[0], end_line: highest(ends, Number)[0] });
  return { ...lines, headings: pieces.flatMap(headingsOf) };
}

/** A hole for each run of pieces that are not kept, with the kept piece that follows it, if any does. */
export function holesAmong<P extends Piece>(
  pieces: readonly P[],
  isKept: (piece: P) => boolean,
): { hole: Hole; next?: P }[] {
  const holes: { hole: Hole; next?: P }[] = [];
  let start = 0;
  for (let index = 0; index <= pieces.length; index++) {
    const next = pieces[index];
    if (next && !isKept(next)) continue;
    if (index > start) holes.push({ hole: holeOf(pieces.slice(start, index)), next });
    start = index + 1;
  }
  return holes;
}

/** An item's sections and its own holes, in the order of its file. */
export function piecesOf({ sections, holes }: Item): readonly (Section | Hole)[] {
  return holes ? [...sections, ...holes].sort((a, b) => (a.start_line ?? 0) - (b.start_line ?? 0)) : sections;
}
