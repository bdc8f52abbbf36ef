// What every command that works with the audit record starts from.

import { present } from "../../core/base/data.js";
import { IoriPromptError, onlyOnce } from "../../core/base/error.js";
import type { Diff } from "../../core/diff/diff.js";
import { expectOption } from "../../core/schema/options.js";
import { judgedFields } from "../../engine/links/judged.js";
import { withSecretsMode } from "../../engine/privacy/policy.js";
import type { AuditScope } from "../../engine/queries/audit/plan.js";
import { fullNameOf } from "../../engine/record/identity.js";
import { type RecordData, readRecord, useRecord } from "../../engine/record/record-file.js";
import { verdictOf } from "../../engine/record/verdicts.js";
import type { Requirement } from "../../engine/requirements/read-requirements.js";
import { placeOfRequirement } from "../../engine/requirements/requirement-index.js";
import { featureOf } from "../../engine/tree/features.js";
import { noSpecs } from "../../engine/tree/seeds.js";
import { type Snapshot, takeSnapshot, warnOfBroken } from "../../engine/tree/snapshot.js";
import { type DiffOptions, readDiff } from "../../engine/work/read-diff.js";
import { checkedOptions } from "../work-options.js";
import type { PromptOptions, Workspace } from "../workspace.js";
import type { Audit, AuditedRequirement, AuditOptions } from "./result.js";

export interface Opened {
  readonly snapshot: Snapshot;
  readonly diff: Diff | undefined;
  readonly record: RecordData | undefined;
}

/** A damaged record is an error here. `target` is only checked. */
export async function openRecord(
  workspace: Workspace,
  target: string | undefined,
  options: DiffOptions & Pick<PromptOptions, "secrets">,
): Promise<Opened> {
  checkedOptions(options);
  expectOption(
    "target",
    target,
    typeof target === "string" && target !== "",
    "a requirement, a feature or a source file",
  );
  const settings = withSecretsMode(
    { ...(await workspace.specSettings()), warn: onlyOnce(workspace.warn) },
    options.secrets,
  );
  const diff = readDiff(options, settings);
  if (diff && target !== undefined) throw new IoriPromptError("USAGE", "give a target or a diff, not both");
  const record = readRecord(settings.root);
  const snapshot = takeSnapshot(settings);
  useRecord(snapshot, record);
  warnOfBroken(snapshot);
  if (snapshot.specs.length === 0) throw noSpecs(snapshot);
  return { snapshot, diff, record };
}

export function auditedRowOf(snapshot: Snapshot, requirement: Requirement): AuditedRequirement {
  const { verdict = null, does = "", ...judged } = judgedFields(snapshot, requirement);
  const status = verdictOf(snapshot, requirement);
  const own = verdict !== null && status?.entry.verdict === verdict ? status : undefined;
  return {
    ...placeOfRequirement(requirement),
    feature: featureOf(snapshot, requirement.spec).path,
    target: fullNameOf(requirement),
    verdict,
    demands: own?.entry.demands ?? "",
    does,
    evidence: own?.evidence.map(({ file, line, quote }) => ({ file, line, quote })) ?? [],
    ...judged,
  };
}

type Strictness = Pick<AuditOptions, "check" | "failOn">;

function isFailing({ verdict, stale, accepted }: AuditedRequirement, { check, failOn }: Strictness): boolean {
  const isStrict = failOn === "unknown";
  const isUnjudged = stale === true || verdict === null;
  return (
    accepted === undefined &&
    (verdict === "broken" || (isUnjudged && (check === true || isStrict)) || (isStrict && verdict === "unknown"))
  );
}

export function reportOn(
  snapshot: Snapshot,
  scope: AuditScope,
  strictness: Strictness,
  failures?: ReadonlyMap<Requirement, string>,
): Audit {
  const requirements = scope.requirements.map((requirement) => {
    const row = auditedRowOf(snapshot, requirement);
    const failing = (scope.counts(requirement) && isFailing(row, strictness)) || undefined;
    return { ...row, ...present({ failing, failure: failures?.get(requirement) }) };
  });
  return { ok: !requirements.some(({ failing }) => failing), requirements };
}
