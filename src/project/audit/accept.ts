// A person's decision: a stale verdict still holds, or a requirement must not fail the check.
import { IoriPromptError, lines } from "../../core/base/error.js";
import type { RecordedVerdict } from "../../core/generated/audit.js";
import { isComment } from "../../engine/code/outline.js";
import { codeTokensOf } from "../../engine/code/tokens.js";
import { maskSecrets } from "../../engine/privacy/secrets.js";
import { scanOf } from "../../engine/privacy/text-file.js";
import { auditScopeOf } from "../../engine/queries/audit/plan.js";
import { recordedNameOf, wordsHashOf } from "../../engine/record/identity.js";
import { type CitedCode, watchesFor } from "../../engine/record/make-watches.js";
import { settledOverridesOf } from "../../engine/record/overrides.js";
import { type VerdictStatus, verdictOf } from "../../engine/record/verdicts.js";
import { watchedFileOf } from "../../engine/record/watches.js";
import type { Requirement } from "../../engine/requirements/read-requirements.js";
import type { Snapshot } from "../../engine/tree/snapshot.js";
import type { DiffOptions } from "../../engine/work/read-diff.js";
import type { Workspace } from "../workspace.js";
import { changeRecord } from "./keeper.js";
import { openRecord, reportOn } from "./open.js";
import type { Audit } from "./result.js";

/** The options of `project.accept`. */
export interface AcceptOptions {
  /** It is kept in the record, and shown beside each requirement. */
  reason: string;
}

export function reasonToRecord(snapshot: Snapshot, reason: unknown): string {
  if (typeof reason !== "string" || reason.trim() === "")
    throw new IoriPromptError(
      "USAGE",
      lines("a decision needs a reason", 'Give --reason TEXT, such as --reason "tracked in PROJ-12".'),
    );
  return maskSecrets(reason.trim(), snapshot.settings).text;
}

/** The evidence on today's code. A cited line that was edited is replaced by the line that now stands there. */
function presentEvidence(snapshot: Snapshot, { evidence, entry, watches }: VerdictStatus): CitedCode[] {
  return evidence.flatMap(({ file, line, quote, isLost }, at) => {
    const source = watchedFileOf(snapshot)(file);
    if (!source) return [];
    if (!isLost) return { source, file, line, quote };
    const name = watches[entry.evidence[at]?.watch ?? -1]?.watch.name;
    const row = scanOf(source).text.split("\n")[line - 1]?.trim();
    const isStillThere = name === undefined || codeTokensOf(source).indexesOf(name).length > 0;
    return row && isStillThere && !isComment(source, line) ? { source, file, line, quote: row } : [];
  });
}

function decided(snapshot: Snapshot, requirement: Requirement, reason: string): RecordedVerdict | undefined {
  const [status, name] = [verdictOf(snapshot, requirement), recordedNameOf(snapshot, requirement)];
  const unjudged = {
    ...name,
    by: "person" as const,
    accepted: reason,
    demands: "",
    does: "",
    evidence: [],
    watches: [],
  };
  if (!status?.entry.verdict) return status?.accepted ? undefined : unjudged;
  const { entry, isStale } = status;
  const fails = entry.verdict === "broken" || entry.verdict === "unknown";
  if (!isStale) return fails && !status.accepted ? { ...entry, accepted: reason } : undefined;
  const cited = presentEvidence(snapshot, status);
  // With its code gone, or its override, there is no verdict left to confirm.
  if (entry.verdict === "superseded" || (entry.evidence.length > 0 && cited.length === 0)) return unjudged;
  const judged_with = settledOverridesOf(snapshot, requirement).map(({ later }) => wordsHashOf(later));
  const decision = {
    by: "person" as const,
    confirmed: reason,
    accepted: fails ? reason : undefined,
    second_look: undefined,
  };
  return {
    ...entry,
    ...name,
    ...decision,
    judged_with: judged_with[0] ? judged_with : undefined,
    ...watchesFor(snapshot, cited),
  };
}

/** The result has only the requirements that it changed. */
export async function acceptOf(
  workspace: Workspace,
  name: string | undefined,
  options: Partial<AcceptOptions> & DiffOptions,
): Promise<Audit> {
  const { snapshot, diff } = await openRecord(workspace, name, options);
  const reason = reasonToRecord(snapshot, options.reason);
  const { requirements, counts } = auditScopeOf(snapshot, name, diff);
  const verdicts = new Map(
    requirements.filter(counts).flatMap((requirement) => {
      const entry = decided(snapshot, requirement, reason);
      return entry ? [[requirement, entry]] : [];
    }),
  );
  await changeRecord(snapshot, { verdicts });
  return reportOn(snapshot, { requirements: [...verdicts.keys()], counts }, { check: true });
}
