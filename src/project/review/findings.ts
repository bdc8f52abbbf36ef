// What a review finds, with each citation checked against the prompt that the model had.
import type { JsonSchema } from "../../core/base/data.js";
import type { PromptBundle } from "../../core/generated/prompt-bundle.js";
import { builtIns } from "../../prompt/presets/built-ins.js";
import { type Cited, faultOf, fileMeant } from "../../prompt/replies/check-citations.js";
import { shownLinesOf } from "../../prompt/replies/shown-lines.js";
import { judgeValue, type ReplyResult, validateReply } from "../../prompt/replies/validate-reply.js";

export const FINDINGS_PRESET = "default.findings";

/** The gravest first. */
export const SEVERITIES = ["blocker", "major", "minor"] as const;
export type Severity = (typeof SEVERITIES)[number];

export interface CitedLine {
  readonly file: string;
  readonly line: number;
}

interface Checked {
  /** One of its citations is false, and so it fails nothing. */
  readonly unverified?: true;
  readonly faults?: readonly string[];
}

export interface Finding extends Checked {
  readonly severity: Severity;
  readonly summary: string;
  readonly fix: string;
  readonly code: CitedLine;
  readonly spec: (CitedLine & { readonly quote: string }) | null;
}

export interface StaleSpec extends CitedLine, Checked {
  readonly why: string;
}

export interface Findings {
  readonly findings: readonly Finding[];
  readonly stale_specs: readonly StaleSpec[];
}

/** A team's own preset may ask for more fields, and for no less. */
const leastSchema = (): JsonSchema =>
  JSON.parse(
    JSON.stringify(builtIns.get(FINDINGS_PRESET).outputSchema, (key, value) =>
      key === "additionalProperties" ? undefined : value,
    ),
  );

export function findingsIn(bundle: PromptBundle, reply: string): ReplyResult<Findings> {
  const own = validateReply(bundle, reply);
  const result = own.ok ? judgeValue(own.value, leastSchema(), FINDINGS_PRESET) : own;
  if (!result.ok) return result;
  const { findings, stale_specs } = result.value as Findings;
  const shown = shownLinesOf(bundle);
  const spelt = <Place extends CitedLine>(place: Place) => ({
    ...place,
    file: fileMeant(shown, place.file) ?? place.file,
  });
  const verdictOn = (...places: (Cited | null)[]): Checked => {
    const faults = places.flatMap((place) => {
      const fault = place && faultOf(shown, place);
      return fault ? `${place.file}:${place.line}: ${fault}` : [];
    });
    // Whatever the model said of these counts for nothing.
    return faults.length > 0 ? { unverified: true, faults } : { unverified: undefined, faults: undefined };
  };
  const value = {
    findings: findings.map((each) => ({
      ...each,
      code: spelt(each.code),
      spec: each.spec && spelt(each.spec),
      ...verdictOn(each.code, each.spec),
    })),
    stale_specs: stale_specs.map((each) => ({ ...spelt(each), ...verdictOn(each) })),
  };
  return { ok: true, value };
}
