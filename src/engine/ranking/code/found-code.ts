import type { SourceFile } from "../../code/source-files.js";
import type { Excerpt } from "../../documents/excerpts.js";
import type { Reason } from "../../links/reasons.js";

/** A source file that the work may need. */
export interface FoundFile {
  readonly source: SourceFile;
  /** All of them, in order. Those that the work may need have a score. */
  readonly passages: readonly Excerpt[];
  /** Why it came, for `explain`. */
  readonly reasons: readonly Reason[];
  /** The work itself has its path. */
  readonly isNamed: boolean;
}
