// What a review finds, with each citation checked against the prompt that the model had.

import type { PromptBundle } from "../../core/generated/prompt-bundle.js";
import { citationChecker, type RootPaths } from "../model/cited-places.js";

export const FINDINGS_PRESET = "default.findings";

/** The most severe first. */
export const SEVERITIES = ["blocker", "major", "minor"] as const;
/** A blocker breaks a requirement or loses data, and a major finding is a likely fault. */
export type Severity = (typeof SEVERITIES)[number];

/** A line of a file, by its path from the project root. */
export interface CitedLine {
  readonly file: string;
  readonly line: number;
}

/** What the check of a finding's citations found. */
export interface Checked {
  /** One of its citations is false, and so it fails nothing. */
  readonly unverified?: true;
  readonly faults?: readonly string[];
}

/** Something that the model found wrong with a change. */
export interface Finding extends Checked {
  readonly severity: Severity;
  readonly summary: string;
  readonly fix: string;
  readonly code: CitedLine;
  readonly spec: (CitedLine & { readonly quote: string }) | null;
}

/** A line of a spec that the change has made untrue. */
export interface StaleSpec extends CitedLine, Checked {
  readonly why: string;
}

export interface Findings {
  readonly findings: readonly Finding[];
  readonly stale_specs: readonly StaleSpec[];
}

export const isAsSevere = (least: Severity, { severity }: Finding): boolean =>
  SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(least);

export function checkedFindings(bundle: PromptBundle, { findings, stale_specs }: Findings, paths: RootPaths): Findings {
  const check = citationChecker(bundle, paths);
  const verdictOn = (...all: readonly ({ fault?: string } | null)[]): Checked => {
    const faults = all.flatMap((each) => each?.fault ?? []);
    // Whatever the model said of these counts for nothing.
    return faults.length > 0 ? { unverified: true, faults } : { unverified: undefined, faults: undefined };
  };
  return {
    findings: findings.map((each) => {
      const [code, spec] = [check(each.code), each.spec && check(each.spec)];
      return { ...each, code: code.place, spec: spec?.place ?? null, ...verdictOn(code, spec) };
    }),
    stale_specs: stale_specs.map(check).map((checked) => ({ ...checked.place, ...verdictOn(checked) })),
  };
}
