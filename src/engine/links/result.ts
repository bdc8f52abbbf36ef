import type { OverrideLink, StaleCause, Verdict } from "../record/result.js";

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

/** A requirement's state, and what the audit record says of it. */
export interface Judged {
  /** It is left out for a live requirement. */
  readonly state?: "planned" | "retired";
  /** Why it has that state. */
  readonly state_because?: string;
  readonly verdict?: Verdict;
  /** Who gave the verdict: a model through `ask`, an agent that handed in its reply, or a person. */
  readonly by?: "model" | "agent" | "person";
  /** What the judge saw the code do. */
  readonly does?: string;
  /** The requirement, or code that its verdict watches, has changed since the verdict. */
  readonly stale?: true;
  readonly stale_because?: readonly StaleCause[];
  /** Why a person decided that it must not fail the check. */
  readonly accepted?: string;
  /** The later requirements that change it. */
  readonly overridden_by?: readonly OverrideLink[];
  /** The earlier requirements that it changes. */
  readonly overrides?: readonly OverrideLink[];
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
  /** The code cites it at these lines, or its verdict relies on them. Otherwise it is a guess. */
  readonly sure?: true;
  /** The `file:line` that it is most related to. */
  readonly at: string;
}

/** A requirement, with all that is linked to it. */
export interface TracedRequirement extends Judged {
  /** The path of its feature. */
  readonly feature: string;
  /** A name that means only this requirement, in any command. */
  readonly target: string;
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
  /** For a place, a file, a definition or a diff, the best first. It is empty where no spec is related to the code. */
  readonly governing?: GoverningRequirement[];
  /** For a source file or a diff. */
  readonly tasks?: TracedTask[];
  /** What could not be known, and why. Each is a warning too. */
  readonly notes: string[];
}
