import type { Evidence, Verdict } from "../../engine/links/result.js";
import type { DiffOptions } from "../../engine/work/read-diff.js";
import type { Ask } from "../model/model-ranker.js";
import type { PromptOptions } from "../workspace.js";

/** The options of `project.audit`. `maxTokens` is the budget of each prompt. */
export interface AuditOptions extends DiffOptions, PromptOptions {
  /** Takes each prompt to your model. Only `check` and `dryRun` do without it. */
  ask?: Ask;
  /** Keeps the verdicts in `iori-prompt.audit.json`. That file is read in any case. */
  save?: boolean;
  /** Also asks about what has a verdict that is not stale. */
  again?: boolean;
  /** Asks nothing, and reports the record. A stale verdict then makes `ok` false. */
  check?: boolean;
  /** Asks nothing, and gives the `plan`. */
  dryRun?: boolean;
  /** With `unknown`, what is unknown or was never audited also makes `ok` false. The default is `broken`. */
  failOn?: "broken" | "unknown";
  /** How many calls may run side by side. The default is 2. */
  jobs?: number;
  /** Hears how many requirements are done, at the start and after each call. */
  onProgress?(done: number, all: number): void;
}

/** A requirement, with the last verdict on it. */
export interface AuditedRequirement {
  readonly id: string;
  readonly file: string;
  readonly start_line: number;
  readonly end_line: number;
  /** Its first line. */
  readonly text: string;
  /** `null` if it was never audited. */
  readonly verdict: Verdict | null;
  readonly demands: string;
  readonly does: string;
  readonly evidence: readonly Evidence[];
  /** Its words or its evidence have changed since the verdict. */
  readonly stale?: true;
  /** Why this run could not judge it. */
  readonly failure?: string;
}

/** The result of `project.audit`. */
export interface Audit {
  /** The run came to its end, and no requirement fails by `failOn`. It does not mean that all are met. */
  readonly ok: boolean;
  readonly requirements: readonly AuditedRequirement[];
  /** Of a dry run: what it would ask. Second looks come on top. */
  readonly plan?: { readonly requirements: number; readonly calls: number; readonly tokens: number };
  /** Why the run ended early. */
  readonly failure?: string;
}

export const failsAudit =
  ({ check, failOn }: Pick<AuditOptions, "check" | "failOn">) =>
  ({ verdict, stale }: AuditedRequirement): boolean =>
    verdict === "broken" ||
    (stale === true && (check === true || failOn === "unknown")) ||
    (failOn === "unknown" && (verdict ?? "unknown") === "unknown");
