import type { Judged } from "../../engine/links/result.js";
import type { Evidence, Verdict } from "../../engine/record/result.js";
import type { DiffOptions } from "../../engine/work/read-diff.js";
import type { Ask } from "../model/model-ranker.js";
import type { PromptOptions } from "../workspace.js";

/** The options of `project.audit`. `maxTokens` is the budget of each prompt. */
export interface AuditOptions extends DiffOptions, PromptOptions {
  /** Takes each prompt to your model. Only `check` and `dryRun` do without it. */
  ask?: Ask;
  /** Keeps the verdicts in `iori-prompt.audit.json`. That file is read in any case. */
  save?: boolean;
  /** Also asks about requirements whose verdicts are fresh. */
  again?: boolean;
  /** Asks nothing, and reports the record. A requirement that is stale or was never audited then makes `ok` false. */
  check?: boolean;
  /** Asks nothing, and gives the `plan`. */
  dryRun?: boolean;
  /** With `unknown`, an unknown verdict also makes `ok` false. The default is `broken`. */
  failOn?: "broken" | "unknown";
  /** How many calls may run at the same time. The default is 2. */
  jobs?: number;
  /** Is told how many requirements are done, at the start and after each call. */
  onProgress?(done: number, all: number): void;
}

/** A requirement, with the last verdict on it. */
export interface AuditedRequirement extends Omit<Judged, "verdict"> {
  readonly id: string;
  readonly file: string;
  readonly start_line: number;
  readonly end_line: number;
  /** Its first line. */
  readonly text: string;
  /** The path of its feature. */
  readonly feature: string;
  /** A name that means only this requirement, in any command. */
  readonly target: string;
  /** `null` if it was never audited. */
  readonly verdict: Verdict | null;
  readonly demands: string;
  readonly does: string;
  readonly evidence: readonly Evidence[];
  /** It is one of those that make `ok` false. */
  readonly failing?: true;
  /** Why this run could not judge it. */
  readonly failure?: string;
}

/** What an audit would cost. Second looks come on top. */
export interface AuditPlan {
  readonly requirements: number;
  readonly calls: number;
  readonly tokens: number;
}

/** The result of `project.audit` and `project.accept`. */
export interface Audit {
  /** Everything that was asked was judged, and no requirement is failing. It does not mean that all are met. */
  readonly ok: boolean;
  /** Planned and retired ones are included, each with its `state`. */
  readonly requirements: readonly AuditedRequirement[];
  /** Only of a dry run. */
  readonly plan?: AuditPlan;
  /** Why some requirements were not judged. */
  readonly failure?: string;
}

/** One verdict of a reply, as the preset `default.audit` asks for it. */
export interface GivenVerdict {
  /** Any name of one requirement, such as `001-pond#FR-003` or `specs/001-pond/spec.md#L12`. */
  readonly id: string;
  readonly verdict: Verdict;
  readonly demands?: string;
  readonly does?: string;
  readonly evidence?: readonly Evidence[];
  /** For `unknown`, words that the missing code would have. */
  readonly search?: readonly string[];
  /** The later requirements that change this one. */
  readonly overridden_by?: readonly { readonly file: string; readonly line: number }[] | null;
}

/** The result of `project.record`. */
export interface Recorded {
  /** No verdict was refused. */
  readonly ok: boolean;
  /** Those whose verdicts were recorded. */
  readonly requirements: readonly AuditedRequirement[];
  readonly refused: readonly { readonly id: string; readonly reason: string }[];
}
