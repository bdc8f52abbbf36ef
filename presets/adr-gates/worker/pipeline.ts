// The rules of the review. They are a team's own, and so are here and not in the prompts or the library.
import type { ContextBundle, ResolvedPreset } from "iori-prompt";
import { GateError, type Gates } from "./gates.js";

export interface Submission {
  readonly title: string;
  readonly context: string;
  readonly options: string;
  /** The must-have axes with their scores. With none, there is nothing to cross-validate. */
  readonly matrix?: readonly { axis: string; score: number }[];
  readonly policy?: string;
}

type Mode = "Light" | "Standard" | "Critical";
type Findings = { findings: { severity: string }[] };
type Scoring = { scores: Record<string, { score: number }> };

const SHORT_DRAFT_GRAPHEMES = 80;
const LIGHT_FINDINGS = { most: 5, severities: ["critical", "high"] };

const REVIEWERS = [
  { role: "software architect", focus: "boundaries, coupling and how hard the decision is to undo" },
  { role: "site reliability engineer", focus: "failure, recovery and the cost of running it" },
  { role: "security engineer", focus: "data, access and what an attacker gains" },
];

/** It holds where neither the submission nor the store has one. */
const DEFAULT_POLICY = `Priorities: 1. Users' data is safe. 2. The service stays up. 3. A small team can run it. 4. It costs little.
Accepted risks: a short planned outage; a dependency on a widely used managed service.
Constraints: no secret in source code; no personal data in logs; every change can be rolled back.`;

/** A few words decide nothing, unless they change an ADR by its number. */
function isTooShort({ title, context, options }: Submission): boolean {
  const text = [title, context, options].map((part) => part.trim()).join("");
  if (/(?<![a-z])ADR[\s#_-]*\d/i.test(text.normalize("NFKC"))) return false;
  let count = 0;
  for (const _ of new Intl.Segmenter().segment(text)) if (++count > SHORT_DRAFT_GRAPHEMES) return false;
  return true;
}

async function findingsOn(draft: object, mode: Mode, { ask }: Gates) {
  const [[devil], [premortem]] = await Promise.all([
    ask<Findings>("adr.devils-advocate", draft),
    ask<Findings>("adr.premortem", draft),
  ]);
  const [{ findings }] = await ask<Findings>("adr.judge", {
    devil_advocate_findings: devil.findings,
    premortem_findings: premortem.findings,
    mode,
  });
  if (mode !== "Light") return findings;
  const { most, severities } = LIGHT_FINDINGS;
  return severities.flatMap((severity) => findings.filter((finding) => finding.severity === severity)).slice(0, most);
}

/** What `store set` gave, else the schema's default. */
function thresholdOf({ inputs, inputSchema }: ResolvedPreset, mode: Mode): number {
  const { properties } = inputSchema as { properties: { thresholds: { default: Record<Mode, number> } } };
  return { ...properties.thresholds.default, ...(inputs.thresholds as object) }[mode];
}

/** Models add badly, so the total and the pass are worked out here. The median passes just where most scorings do. */
async function scoreOf(body: string, mode: Mode, { ask, preset }: Gates) {
  const scorings = await ask<Scoring>(
    "adr.scoring",
    { body, mode },
    mode === "Light" ? { params: { samples: 1 } } : {},
  );
  const threshold = thresholdOf(await preset("adr.scoring"), mode);
  const votes = scorings
    .map((scoring) => ({ ...scoring, total: Object.values(scoring.scores).reduce((sum, { score }) => sum + score, 0) }))
    .sort((a, b) => a.total - b.total);
  const median = votes[(votes.length - 1) >> 1] as (typeof votes)[number];
  return { ...median, mode, threshold, pass: median.total >= threshold, totals: votes.map(({ total }) => total) };
}

/** One reviewer may fail. */
async function reviewsOf(body: string, { ask }: Gates) {
  const reviews = await Promise.all(
    REVIEWERS.map((reviewer) =>
      ask<object>("adr.review", { body, ...reviewer }, { reviewer: reviewer.role }).then(
        ([review]) => ({ role: reviewer.role, ...review }),
        (error) => (error instanceof GateError ? { role: reviewer.role, error: error.message } : Promise.reject(error)),
      ),
    ),
  );
  const errors = reviews.flatMap((review) => ("error" in review ? `${review.role}: ${review.error}` : []));
  if (errors.length > 1) throw new GateError("adr.review", errors.join("\n"));
  return reviews;
}

/** Takes a draft through the gates. `existing` holds the ADRs so far: with none at hand, `consistency` is null. */
export async function review(submission: Submission, existing: ContextBundle | null, gates: Gates) {
  if (isTooShort(submission)) return { status: "too_short" };
  const { title, context, options, matrix } = submission;
  const draft = { title, context, options };
  const askOnce = async <Value>(...args: Parameters<Gates["ask"]>) => (await gates.ask<Value>(...args))[0];

  const triage = await askOnce<{ is_adr_worthy: boolean; mode: Mode | null }>("adr.triage", draft);
  if (!triage.is_adr_worthy) return { status: "not_needed", triage };
  const mode = triage.mode ?? "Standard";

  const [findings, body] = await Promise.all([
    findingsOn(draft, mode, gates),
    askOnce<string>("adr.body", { ...draft, mode }),
  ]);
  const policy = submission.policy ?? (await gates.preset("adr.policy")).inputs.policy ?? DEFAULT_POLICY;
  const [score, crossValidation, consistency, reviews, policyFit] = await Promise.all([
    scoreOf(body, mode, gates),
    matrix?.length && findings.length > 0
      ? askOnce("adr.cross-validation", { ...draft, body, findings, matrix })
      : null,
    existing && askOnce("adr.consistency", { draft: body }, { context: existing }),
    mode === "Light" ? [] : reviewsOf(body, gates),
    askOnce("adr.policy", { draft: body, policy }),
  ]);
  const status = score.pass ? "passed" : "failed";
  return {
    status,
    mode,
    triage,
    findings,
    body,
    score,
    cross_validation: crossValidation,
    consistency,
    reviews,
    policy: policyFit,
  };
}
