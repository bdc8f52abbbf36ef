// A prompt for a requirement holds its verdict, and the code that the verdict cites.

import { overlaps } from "../../../core/base/blocks.js";
import { estimateTokens } from "../../../core/base/text.js";
import { AUDIT_FILE } from "../../../core/files/own-output.js";
import type { ContextItem } from "../../../core/generated/context-bundle.js";
import { sourceNamed } from "../../code/source-files.js";
import type { Spec } from "../../documents/spec.js";
import type { Task } from "../../documents/tasks.js";
import { type VerdictStatus, verdictOf } from "../../record/verdicts.js";
import type { Requirement } from "../../requirements/read-requirements.js";
import { requirementsIn } from "../../requirements/requirement-index.js";
import type { Snapshot } from "../../tree/snapshot.js";
import { candidateItems } from "../audit/call-context.js";
import type { CodeItems } from "./code-items.js";

function textOfVerdict(
  { id, spec, block }: Requirement,
  { entry, evidence, staleBecause, accepted }: VerdictStatus,
): string {
  const changed = staleBecause.map(({ file, line, name }) => `${name} at ${file}:${line}`);
  return [
    `An audit found ${id} (${spec.file}:${block.start + 1}) to be ${entry.verdict}.`,
    changed.length > 0 && `That verdict is stale, because these have changed since: ${changed.join(", ")}.`,
    entry.demands && `It demands: ${entry.demands}`,
    entry.does && `The code: ${entry.does}`,
    accepted && `A person has accepted this: ${accepted}`,
    ...evidence.map(({ file, line, quote }) => `- ${file}:${line}: ${quote}`),
  ]
    .filter(Boolean)
    .join("\n");
}

/** A seed that is one requirement brings any verdict, and a whole spec only those that are broken. `taken` is code that is shown already. */
export function verdictItems(
  snapshot: Snapshot,
  seeds: readonly { specs: readonly Spec[]; task?: Task }[],
  taken: readonly ContextItem[],
): CodeItems {
  const judged = seeds.flatMap(({ specs, task }) =>
    specs
      .flatMap((spec) => requirementsIn(snapshot, spec))
      .filter(({ block }) => !task || overlaps(task.place, block))
      .flatMap((requirement) => {
        const status = verdictOf(snapshot, requirement);
        return status?.entry.verdict && (task || status.entry.verdict === "broken") ? { requirement, status } : [];
      }),
  );
  if (judged.length === 0) return { items: [], shown: [] };
  const sections = judged.map(({ requirement, status }) => {
    const body = textOfVerdict(requirement, status);
    return { rule_id: "verdict", heading: "", level: 2, body, approx_tokens: estimateTokens("", body) };
  });
  const isTaken = (file: string, line: number) =>
    taken.some(
      (item) =>
        item.file === file &&
        item.sections.some(({ start_line = 0, end_line = 0 }) => start_line <= line && line <= end_line),
    );
  const code = candidateItems(
    judged.map(({ status }) =>
      status.evidence.flatMap(({ file, line }) => {
        const source = sourceNamed(snapshot, file);
        return source && !isTaken(file, line) ? { source, block: { start: line - 1, end: line } } : [];
      }),
    ),
  );
  const record = {
    id: "audit-record",
    file: AUDIT_FILE,
    kind: "",
    scope: "",
    role: "other",
    distance: 1,
    title: "Verdicts",
    via: "always",
    sections,
  };
  return { items: [record, ...code.items], shown: code.shown };
}
