import type { Excerpt } from "../../documents/excerpts.js";
import type { Spec } from "../../documents/spec.js";

export const MOST_REASONS = 3;

/** A source file that the work may need. */
export interface FoundFile {
  readonly source: Spec;
  /** All of them, in order. Those that the work may need have a score. */
  readonly passages: readonly Excerpt[];
  /** Why it came, for `explain`. */
  readonly reasons: readonly string[];
  /** The work itself has its path. */
  readonly isNamed: boolean;
}
