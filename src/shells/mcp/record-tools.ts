// The tools by which an agent keeps the audit record. Accepting a failure is a person's decision, so no tool offers it.

import { nextAuditText, recordedText } from "../views/audit-report.js";
import { conflictPromptsText, conflictsText } from "../views/conflicts-text.js";
import { statusText } from "../views/status-text.js";
import type { ToolSpec } from "./tool-spec.js";

const TEXT = { type: "string" };
const TARGET = { ...TEXT, description: "A feature, FEATURE#ID or a source file. The default is the whole project" };
const BASE = { ...TEXT, description: "Instead of a target: a branch or commit, such as main or HEAD" };

/** An agent can open files, so its prompts are smaller than a model's. */
const CALL = { tokens: 8000, tokensOfRequirement: 1000 };

export const statusTool: ToolSpec = {
  description:
    "Shows each feature's tasks, and how many of its requirements are met, broken, stale or never audited, with what to do next.",
  properties: { feature: { ...TEXT, description: "The default is the whole project" } },
  async run({ workspace }, { feature }) {
    const { statusOfProject } = await import("../../project/audit/status.js");
    const status = await statusOfProject(workspace, feature as string | undefined);
    const next = status.next.map((step) => ({ ...step, command: step.command.replace(" --via claude", " --print") }));
    return statusText({ ...status, next });
  },
};

export const nextAuditTool: ToolSpec = {
  description:
    "Gives the next requirements that need a verdict, new or stale, with their likely code. Judge them, call record_verdicts, and call this again until none remain.",
  properties: { target: TARGET, base: BASE },
  async run({ workspace, maxTokens = CALL.tokens }, { target, base }) {
    const { nextAuditOf } = await import("../../project/audit/by-agent.js");
    const most = Math.ceil(maxTokens / CALL.tokensOfRequirement);
    const next = await nextAuditOf(
      workspace,
      target as string | undefined,
      { base: base as string | undefined, maxTokens },
      most,
    );
    return nextAuditText(next, "Give the verdicts to record_verdicts. Then call next_audit again.");
  },
};

export const recordVerdictsTool: ToolSpec = {
  description:
    "Records whether the code meets some requirements. Call it after next_audit, after you finish a task, and when your change has made a verdict stale. Each quote is checked against its file.",
  writes: true,
  properties: {
    verdicts: {
      type: "array",
      description:
        'Each is { id, verdict, does, evidence: [{ file, line, quote }] }. id is FEATURE#ID or the FILE:LINE of one requirement. verdict is "met", "broken", "unknown" or "not_code". does says what the code does. Quote each line that decides it, and a test if there is one',
      // Each verdict is checked on its own, so that one bad verdict does not cost the others.
      items: { type: "object" },
    },
  },
  required: ["verdicts"],
  async run({ workspace }, { verdicts }) {
    const { recordVerdicts } = await import("../../project/audit/by-agent.js");
    return recordedText(await recordVerdicts(workspace, verdicts));
  },
};

export const conflictsTool: ToolSpec = {
  description:
    "After you write or edit a feature's spec, call this with the feature. It shows the closest earlier requirements. Then call it with the overrides that you found, to propose them to the user.",
  writes: true,
  properties: {
    feature: { ...TEXT, description: "The later feature. With no arguments, the known overrides are listed" },
    overrides: {
      type: "array",
      items: { type: "object" },
      description: 'Each is { later: { file, line }, earlier: { file, line }, extent: "whole" or "part", why }',
    },
  },
  async run({ workspace, maxTokens = CALL.tokens }, { feature, overrides }) {
    const { conflictPrompts, conflictsOf, recordProposals } = await import("../../project/audit/conflicts.js");
    if (Array.isArray(overrides) && (overrides.length > 0 || !feature))
      return conflictsText(await recordProposals(workspace, overrides), true, false);
    if (!feature) return conflictsText(await conflictsOf(workspace, undefined, {}), false, false);
    return conflictPromptsText(
      await conflictPrompts(workspace, feature as string, { maxTokens }),
      "If you find any, give them to this tool as overrides.",
    );
  },
};
