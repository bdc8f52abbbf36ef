/** A store that can be written to. */
export interface Backend {
  get(key: string): Promise<string | null>;
  /** Writes only if the key still holds `expected` (null for nothing), as one step. Says whether it did. */
  swap(key: string, expected: string | null, value: string): Promise<boolean>;
  keys(prefix: string): Promise<string[]>;
  close(): void;
}
