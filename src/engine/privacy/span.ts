/** Where a secret stands in a text. */
export interface Span {
  readonly start: number;
  readonly end: number;
  readonly kind: string;
  /** It is a later line of the secret before it. */
  readonly continues?: boolean;
}
