import { loadProject } from "iori-prompt/project";
import { ADR_GATES } from "./index.js";

const draft = { title: "Keep sessions in Redis", context: "Deploys sign users out.", options: "A: Redis. B: cookies." };
const body = "# Keep sessions in Redis";
const finding = { title: "One node", severity: "high", evidence: "No replica", suggested_action: "Add one" };
const criteria =
  "problem_definition alternatives decision_rationale tradeoffs risks reversibility feasibility operability confirmation long_term_impact";

/** For each gate: its inputs, right replies, and the path of a field with a value that the field refuses. */
export const GATES = {
  "adr.triage": {
    inputs: draft,
    replies: [
      { is_adr_worthy: true, mode: "Standard", reason: "𠮷".repeat(80), suggested_title: "Redis" },
      { is_adr_worthy: false, mode: null, reason: "A typo.", suggested_title: null },
    ],
    wrong: { "/mode": "Heavy", "/reason": "長".repeat(81), "/suggested_title": "長".repeat(31) },
  },
  "adr.devils-advocate": {
    inputs: draft,
    replies: [{ findings: Array(3).fill(finding) }],
    wrong: { "/findings/1/severity": "grave", "/findings": [finding] },
  },
  "adr.premortem": {
    inputs: draft,
    replies: [{ findings: Array(5).fill({ ...finding, category: "cognitive", probability: "likely" }) }],
    wrong: { "/findings/0/category": "other", "/findings/4/probability": "sure" },
  },
  "adr.judge": {
    inputs: { devil_advocate_findings: [finding], premortem_findings: [], mode: "Light" },
    replies: [
      { summary: "One.", findings: [{ ...finding, source: "both", actionability: "block", dedupe_group: "a" }] },
      { summary: "None.", findings: [] },
    ],
    wrong: { "/findings/0/actionability": "ignore" },
  },
  "adr.body": { inputs: { ...draft, mode: "Critical" } },
  "adr.scoring": {
    inputs: { body, mode: "Light" },
    replies: [
      {
        scores: Object.fromEntries(
          criteria.split(" ").map((name, n) => [`${n + 1}_${name}`, { score: 4, comment: "Fair." }]),
        ),
        ...{ total: 40, mode: "Light", threshold: 35, pass: true, weakest_items: ["5_risks"] },
        ...{ feedback_for_user: "よい。", score_summary_md: "| a |" },
      },
    ],
    wrong: { "/scores/5_risks/score": 6, "/mode": "light", "/feedback_for_user": "長".repeat(151) },
  },
  "adr.cross-validation": {
    inputs: { ...draft, body, findings: [finding], matrix: [{ axis: "uptime", score: 5 }] },
    replies: [
      {
        verdicts: [
          {
            finding_title: "One node",
            must_axis: "uptime",
            must_score: 5,
            undermines: true,
            body_only_mitigation: false,
            reasoning: "So.",
          },
          {
            finding_title: "Cost",
            must_axis: null,
            must_score: null,
            undermines: false,
            body_only_mitigation: false,
            reasoning: "So.",
          },
        ],
      },
    ],
    wrong: { "/verdicts/0/undermines": "yes" },
  },
  "adr.consistency": {
    inputs: { draft: body },
    replies: [
      {
        verdict: "CONFLICT",
        conflicts: [{ adr_number: "0001", adr_title: "PostgreSQL", severity: "high", reason: "Two stores." }],
        rejection_hint: "Supersede it.",
        summary_md: "One.",
      },
      { verdict: "PASS", conflicts: [], rejection_hint: null, summary_md: "None." },
    ],
    wrong: { "/verdict": "FAIL", "/rejection_hint": "長".repeat(151) },
  },
  "adr.review": {
    inputs: { body, role: "SRE", focus: "failover" },
    replies: [{ annotations: [{ quote: "#overall", type: "concern", comment: "Thin." }] }],
    wrong: { "/annotations/0/type": "praise" },
  },
  "adr.policy": {
    inputs: { draft: body, policy: "1. Uptime first." },
    replies: [
      {
        priority_alignment: [{ priority: 1, label: "Uptime", aligned: false, comment: "One node." }],
        ...{ accepted_risks: [], unaccepted_risks: ["Outage"], tech_constraint_violations: [], summary_md: "No." },
      },
    ],
    wrong: { "/priority_alignment/0/aligned": "no" },
  },
};

export const WITH_REPLIES = Object.keys(GATES).filter((name) => GATES[name].replies);

const project = await loadProject({ cwd: ADR_GATES });

export function gateBundle(preset, options) {
  return project.prompt({ items: [] }, { preset, inputs: GATES[preset].inputs, ...options });
}
