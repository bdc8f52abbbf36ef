import { clipped, plural } from "../../core/base/text.js";
import type { Audit, AuditedRequirement } from "../../project/audit/result.js";
import type { Trace, TracedRequirement } from "../../project/index.js";
import type { Note, Report } from "./reports.js";
import { fileAndLine, NOTHING_GOVERNS, statementOf } from "./trace-text.js";

/** In the order of the report. */
const MEANINGS = {
  broken: "A line of code contradicts the requirement.",
  stale: "The requirement or its evidence has changed since it was judged.",
  unknown: "The code that would decide the requirement was not found.",
  unjudged: "The requirement has no verdict.",
};

const stateOf = ({ verdict, stale }: AuditedRequirement) => (stale ? "stale" : (verdict ?? "unjudged"));

function noteOf(row: AuditedRequirement, rule: string, isFailing: boolean): Note {
  const { id, file, start_line: line, verdict, does, evidence, failure } = row;
  const code = rule === "broken" ? evidence[0] : undefined;
  return {
    rule,
    level: isFailing ? "error" : rule === "stale" ? "warning" : "note",
    place: code ?? { file, line },
    related: code && { file, line },
    rows: [
      `${id} ${clipped(statementOf(row), 200)}`.trim(),
      code && `Spec: ${file}:${line}`,
      rule === "stale" ? `It was ${verdict}, and its words or its evidence have changed since.` : does,
      ...evidence.map((each) => `Code: ${fileAndLine(each)} "${each.quote}"`),
      failure && `Not judged: ${failure}`,
    ].flatMap((text) => text || []),
  };
}

export function auditSummary({ requirements }: Audit): string {
  const count = (state: string) => requirements.filter((row) => stateOf(row) === state).length;
  const names = {
    broken: "broken",
    stale: "stale",
    unknown: "unknown",
    unjudged: "never audited",
    not_code: "not about code",
    met: "met",
  };
  const counts = Object.entries(names).flatMap(([state, name]) =>
    count(state) > 0 || state === "met" || state === "broken" ? `${count(state)} ${name}` : [],
  );
  const doubt = count("unknown") + count("unjudged") > 0 ? " What is unknown or never audited may be broken." : "";
  return requirements.length > 0
    ? `${plural(requirements.length, "requirement")}: ${counts.join(", ")}.${doubt}`
    : NOTHING_GOVERNS;
}

export function auditReport(audit: Audit, fails: (row: AuditedRequirement) => boolean): Report {
  const { requirements, plan, failure } = audit;
  const notes = Object.keys(MEANINGS).flatMap((rule) =>
    requirements
      .filter((row) => !plan && stateOf(row) === rule && (rule !== "unjudged" || row.failure || fails(row)))
      .map((row) => noteOf(row, rule, fails(row))),
  );
  const planned =
    plan &&
    `An audit would ask about ${plural(plan.requirements, "requirement")} in ${plural(plan.calls, "call")}, with ${plan.tokens} tokens in all. A call that leaves some unknown may take a second one.\nSo far, `;
  return { notes, meanings: MEANINGS, summary: `${planned || ""}${auditSummary(audit)}\n`, isComplete: !failure };
}

/** The trace of the audited requirements, with the broken ones first. */
export function asTrace({ requirements }: Audit, linked: readonly TracedRequirement[]): Trace {
  const linksOf = new Map(linked.map((row) => [`${row.file}:${row.start_line}`, row.links]));
  const rows = requirements.map(({ verdict, ...row }) => ({
    ...row,
    verdict: verdict ?? undefined,
    links: linksOf.get(`${row.file}:${row.start_line}`) ?? [],
  }));
  const isBroken = ({ verdict }: TracedRequirement) => Number(verdict === "broken");
  return { requirements: rows.sort((a, b) => isBroken(b) - isBroken(a)), gaps: [], notes: [] };
}
