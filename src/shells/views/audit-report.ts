// An audit in words: for a terminal, for CI and for an agent.

import { clipped, inert, plural, printable, shellWord } from "../../core/base/text.js";
import type { NextPrompt } from "../../project/audit/by-agent.js";
import {
  CATEGORIES,
  type Category,
  categoryOf,
  commandTo,
  countsOf,
  needsAttention,
  type RequirementCounts,
} from "../../project/audit/counts.js";
import type { Audit, AuditedRequirement, Recorded } from "../../project/audit/result.js";
import type { Verdict } from "../../project/index.js";
import { toText } from "../../prompt/bundle/to-text.js";
import type { Note, Report } from "./reports.js";
import { fileAndLine, NOTHING_GOVERNS, overrideText, staleText, statementOf } from "./trace-text.js";

/** In the order of the report. */
const MEANINGS = {
  broken: "A line of code contradicts the requirement.",
  stale: "The requirement, or code that its verdict depends on, has changed since it was judged.",
  unknown: "The code that would decide the requirement was not found.",
  unjudged: "The requirement has no verdict.",
  superseded: "An audit found that the code follows a later requirement instead.",
};

/** More requirements with no verdict than this are only counted. */
const MOST_UNJUDGED = 20;

export const CATEGORY_NAMES: Readonly<Record<Category, string>> = {
  broken: "broken",
  stale: "stale",
  unknown: "unknown",
  never_audited: "never audited",
  accepted: "accepted",
  met: "met",
  not_code: "not about code",
  planned: "planned",
  retired: "retired",
};

function ruleOf(row: AuditedRequirement): string {
  const category = categoryOf(row);
  if (row.failure && !needsAttention(category)) return "unjudged";
  const isByAudit = row.overridden_by?.some(({ by }) => by === "audit");
  return category === "never_audited" ? "unjudged" : isByAudit && !needsAttention(category) ? "superseded" : category;
}

function noteOf(row: AuditedRequirement, rule: string): Note {
  const { id, file, start_line: line, does, evidence, failure, failing, target } = row;
  const code = rule === "broken" ? evidence[0] : undefined;
  return {
    rule,
    level: failing ? "error" : rule === "stale" ? "warning" : "note",
    place: code ?? { file, line },
    related: code && { file, line },
    rows: [
      `${id} ${clipped(statementOf(row), 200)}`.trim(),
      code && `Spec: ${file}:${line}`,
      rule === "stale" ? staleText(row) : does,
      ...(row.overridden_by ?? []).map(overrideText),
      ...evidence.map((each) => `Code: ${fileAndLine(each)} "${each.quote}"`),
      failure && `Not judged: ${failure}`,
      rule === "broken" && `To fix it: ${commandTo.fix(target)}`,
      rule === "superseded" && `If that is wrong: iori-prompt conflicts ${shellWord(target)} --reject`,
    ].flatMap((text) => text || []),
  };
}

/** The counts in one sentence. It never lets what is not known pass for met. */
export function countsText(counts: RequirementCounts): string {
  const judged = CATEGORIES.filter((name) => name !== "planned" && name !== "retired");
  const parts = (names: readonly Category[]) =>
    names.flatMap((name) =>
      counts[name] > 0 || name === "met" || name === "broken" ? `${counts[name]} ${CATEGORY_NAMES[name]}` : [],
    );
  const skipped = parts(["planned", "retired"]).join(" and ");
  const doubt = counts.unknown + counts.never_audited > 0 ? " What is unknown or never audited may be broken." : "";
  return `${plural(counts.total - counts.planned - counts.retired, "requirement")}: ${parts(judged).join(", ")}.${skipped && ` Skipped ${skipped}.`}${doubt}`;
}

export function auditReport({ requirements, plan, failure }: Audit): Report {
  const listed = Object.keys(MEANINGS).flatMap((rule) => {
    const own = requirements.filter(
      (row) => !plan && ruleOf(row) === rule && (rule !== "unjudged" || row.failure || row.failing),
    );
    return own.slice(0, rule === "unjudged" ? MOST_UNJUDGED : undefined).map((row) => noteOf(row, rule));
  });
  const planned =
    plan &&
    `An audit would ask about ${plural(plan.requirements, "requirement")} in ${plural(plan.calls, "call")}, with ${plan.tokens} tokens in all. An unknown or broken verdict may take a second call.\nSo far, `;
  const counts = requirements.length > 0 ? countsText(countsOf(requirements)) : NOTHING_GOVERNS;
  const advice = requirements.some(({ failing, stale, verdict }) => failing && (stale || !verdict))
    ? '\nTo judge what is stale or never audited, run "iori-prompt audit --via CLIENT", or ask your agent. To accept it as it is, run "iori-prompt audit [TARGET] --accept --reason TEXT".'
    : "";
  return {
    notes: listed,
    meanings: MEANINGS,
    summary: `${planned || ""}${counts}${plan ? "" : advice}\n`,
    isComplete: !failure,
  };
}

const asLines = (rows: readonly string[]) => printable(rows.map((row) => `${inert(row)}\n`).join(""));

export const recordedText = ({ requirements, refused }: Recorded): string =>
  asLines([
    ...requirements.map(
      ({ target, verdict, evidence }) =>
        `recorded ${target}: ${verdict}${evidence[0] ? ` (${evidence.map(fileAndLine).join(", ")})` : ""}`,
    ),
    ...refused.map(({ id, reason }) => `refused ${id || "a verdict"}: ${reason}`),
  ]);

export function acceptedText({ requirements }: Audit): string {
  const isConfirmed = ({ accepted }: AuditedRequirement) => accepted === undefined;
  const [confirmed, accepted] = [requirements.filter(isConfirmed), requirements.filter((row) => !isConfirmed(row))];
  const count = (verdict: Verdict | null) => accepted.filter((row) => row.verdict === verdict).length;
  return asLines(
    [
      requirements.length === 0 && "Nothing needed a decision, so the record is unchanged.",
      confirmed.length > 0 && `Confirmed ${plural(confirmed.length, "stale verdict")} on today's code.`,
      accepted.length > 0 &&
        `Accepted ${plural(accepted.length, "requirement")}: ${count("broken")} broken, ${count("unknown")} unknown, ${count(null)} never audited. That ends when one is reworded or met.`,
    ].flatMap((row) => row || []),
  );
}

/** `how` says how to hand in the reply. */
export const nextAuditText = ({ bundle, requirements, calls }: NextPrompt, how: string): string =>
  bundle
    ? `${toText(bundle).trimEnd()}\n\n${how} With this one, ${plural(calls, "prompt")} ${calls === 1 ? "remains" : "remain"}, for ${plural(requirements, "requirement")}.\n`
    : "No requirement is waiting for a verdict.\n";
