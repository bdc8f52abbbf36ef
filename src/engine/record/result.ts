// What results say of the audit record.

/**
 * `unknown` means that the code which would decide it was not found, and `not_code` that no code could. `superseded` means
 * that a later requirement has replaced it.
 */
export type Verdict = "met" | "broken" | "unknown" | "not_code" | "superseded";

/** A line that a verdict rests on. */
export interface Evidence {
  readonly file: string;
  readonly line: number;
  readonly quote: string;
}

/** Something that has changed since a verdict was recorded: a definition, a call of one, or the requirement itself. */
export interface StaleCause {
  readonly file: string;
  readonly line: number;
  readonly name: string;
}

/** Names a requirement. */
export interface RequirementPlace {
  readonly id: string;
  readonly file: string;
  readonly line: number;
}

/** A later requirement changes what an earlier one demands. */
export interface Override {
  readonly later: RequirementPlace;
  readonly earlier: RequirementPlace;
  readonly extent: "whole" | "part";
  readonly why: string;
  /** Who says so. A `proposed` override is only shown, and the others are settled. */
  readonly by: "spec" | "audit" | "person" | "proposed";
}

/** The requirement at the other end of an override. */
export type OverrideLink = RequirementPlace & Pick<Override, "extent" | "by">;
