/** Something that is linked to a requirement. */
export interface TraceLink {
  readonly kind: "spec" | "task" | "code" | "test";
  readonly file: string;
  /** Counted from 1. It is a task's first line, or the line that has the ID, or else 1. */
  readonly line: number;
  /** How we know: it has the ID, the requirement or a linked task has its path, the commit that ticked such a task changed it, or an audit cited it. */
  readonly by: "cites" | "names" | "commit" | "audit";
  /** Of a task. */
  readonly done?: boolean;
  /** The ID could as well be of another feature's requirement. */
  readonly ambiguous?: true;
  /** For `names` and `commit`, the `file:line` of that task. */
  readonly task?: string;
  readonly commit?: string;
}

/** A place that we infer builds or tests a requirement. Nobody wrote that down. */
export interface LikelyLink {
  readonly kind: "code" | "test";
  readonly file: string;
  readonly start_line: number;
  readonly end_line: number;
  /** A share of the best one's of its kind. */
  readonly score: number;
  readonly reasons: readonly string[];
}

/** `unknown` means that the code which would decide it was not found, and `not_code` that no code could. */
export type Verdict = "met" | "broken" | "unknown" | "not_code";

/** A line that a verdict rests on. */
export interface Evidence {
  readonly file: string;
  readonly line: number;
  readonly quote: string;
}

/** A requirement's state, and what the audit record says of it. */
export interface Judged {
  /** It is left out for a live requirement. */
  readonly state?: "planned" | "retired";
  /** Why it has that state. */
  readonly state_because?: string;
  readonly verdict?: Verdict;
  /** What the model saw the code do. */
  readonly does?: string;
  /** Its words or its evidence have changed since. */
  readonly stale?: true;
}

/** A requirement that governs some code. */
export interface GoverningRequirement extends Judged {
  readonly id: string;
  readonly file: string;
  readonly start_line: number;
  readonly end_line: number;
  /** Its first line. */
  readonly text: string;
  /** A share of the best one's. */
  readonly score: number;
  readonly reasons: readonly string[];
  /** The code cites it at these lines, or an audit did. Else we inferred it. */
  readonly sure?: true;
  /** The `file:line` that it has most to do with. */
  readonly at: string;
}

/** A requirement, with all that is linked to it. */
export interface TracedRequirement extends Judged {
  /** Such as `FR-003`, `1.2`, `US1`, `AC 2`, or its name. */
  readonly id: string;
  readonly file: string;
  readonly start_line: number;
  readonly end_line: number;
  /** Its first line. */
  readonly text: string;
  /** The sure links. */
  readonly links: readonly TraceLink[];
  /** Up to five places of each kind, the best first. The whole project's trace has them only with `likely`. */
  readonly likely?: readonly LikelyLink[];
  /** The diff edits or removes it. Its links are then those that the diff does not touch. */
  readonly changed?: true;
  /** Of a changed one, the links that the diff touches too. */
  readonly touched?: readonly TraceLink[];
}

/** Something that should be linked and is not. */
export interface TraceGap {
  readonly kind:
    | "no_task"
    | "missing_file"
    | "dangling_reference"
    | "duplicate_id"
    | "ticked_without_code"
    | "lost_test";
  readonly file: string;
  readonly line: number;
  readonly message: string;
}

/** A task that is behind a source file, whether or not it cites a requirement. */
export interface TracedTask {
  readonly file: string;
  readonly line: number;
  /** Its first line. */
  readonly text: string;
  readonly done: boolean;
  /** It has the file's path, or the commit that ticked it changed the file. */
  readonly by: "names" | "commit";
  /** The diff that is traced ticks it, as a commit would. */
  readonly ticked?: true;
}

/** The result of `project.trace`. */
export interface Trace {
  readonly requirements: TracedRequirement[];
  readonly gaps: TraceGap[];
  /** For a place, a file, a definition or a diff, the best first. It is empty where no spec has to do with the code. */
  readonly governing?: GoverningRequirement[];
  /** For a source file or a diff. */
  readonly tasks?: TracedTask[];
  /** What could not be known, and why. Each is a warning too. */
  readonly notes: string[];
}
