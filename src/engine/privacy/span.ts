/** Where a secret stands in a text. */
export interface Span {
  readonly start: number;
  readonly end: number;
  readonly kind: string;
  /** It is a later line of the secret before it. */
  readonly continues?: boolean;
}

export const MASK = "[REDACTED]";

/** Of the group that ends a match. */
export const spanAtEnd = (match: RegExpExecArray, value: string, kind: string, after = 0): Span => {
  const end = match.index + match[0].length - after;
  return { start: end - value.length, end, kind };
};
