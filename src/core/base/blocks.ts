/** Some lines of a text: `[start, end)`, counted from 0. */
export interface Block {
  readonly start: number;
  readonly end: number;
}

export const overlaps = (a: Block, b: Block): boolean => a.start < b.end && b.start < a.end;
export const holds = (outer: Block, inner: Block): boolean => outer.start <= inner.start && inner.end <= outer.end;
/** The line is counted from 1. */
export const hasLine = ({ start, end }: Block, line: number): boolean => start < line && line <= end;
