import { listOf } from "../../core/base/near-match.js";
import { inert, plural, printable } from "../../core/base/text.js";
import { leftOutNames } from "../../core/diff/diff.js";
import type { Finding, StaleSpec } from "../../project/review/findings.js";
import type { Review } from "../../project/review/review.js";
import type { Note, Report } from "./reports.js";
import { fileAndLine } from "./trace-text.js";

const MEANINGS = {
  blocker: "The change breaks a requirement, or loses data.",
  major: "The change likely has a fault, or misses a case.",
  minor: "The change has a small fault.",
  unverified: "The model cited a place that its prompt did not have.",
  "stale-spec": "The change makes this line of a spec untrue.",
};

const doubtsOf = ({ faults = [] }: Finding | StaleSpec) => faults.map((fault) => `False citation: ${fault}`);

function notesOf({ findings, stale_specs }: Review, fails: (finding: Finding) => boolean): Note[] {
  const ofFindings = findings.map((finding): Note => {
    const { severity, summary, fix, code, spec, unverified } = finding;
    return {
      rule: unverified ? "unverified" : severity,
      level: fails(finding) ? "error" : unverified || severity === "minor" ? "note" : "warning",
      place: code,
      related: spec ?? undefined,
      rows: [
        unverified ? `(${severity}) ${summary}` : summary,
        ...(spec ? [`Spec: ${fileAndLine(spec)} "${spec.quote}"`] : []),
        `Fix: ${fix}`,
        ...doubtsOf(finding),
      ],
    };
  });
  const ofSpecs = stale_specs.map(
    (stale): Note => ({
      rule: stale.unverified ? "unverified" : "stale-spec",
      level: "note",
      place: stale,
      rows: [stale.why, ...doubtsOf(stale)],
    }),
  );
  return [...ofFindings, ...ofSpecs];
}

export function reviewReport(review: Review, fails: (finding: Finding) => boolean): Report {
  const { parts, left_out, failure } = review;
  const notes = notesOf(review, fails);
  const counts = Object.keys(MEANINGS).flatMap((rule) => {
    const { length } = notes.filter((note) => note.rule === rule);
    return length === 0 ? [] : rule === "stale-spec" ? plural(length, "stale spec") : `${length} ${rule}`;
  });
  const omitted = left_out.length > 0 ? `Not reviewed: ${printable(inert(listOf(leftOutNames(left_out))))}\n` : "";
  const inParts = parts > 1 ? ` (reviewed in ${parts} parts)` : "";
  const summary = `${omitted}${parts === 0 ? "nothing to review" : counts.join(", ") || "no findings"}${inParts}\n`;
  return { notes, meanings: MEANINGS, summary, isComplete: !failure };
}
