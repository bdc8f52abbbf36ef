// An audit in which the user's agent is the judge: it asks for the next prompt, and hands in its verdicts.
import { groupBy, isMap, toList } from "../../core/base/data.js";
import { attempt, IoriPromptError, lines } from "../../core/base/error.js";
import { listOf } from "../../core/base/near-match.js";
import type { PromptBundle } from "../../core/generated/prompt-bundle.js";
import { retirementOf } from "../../engine/links/states.js";
import { auditScopeOf, callsOf } from "../../engine/queries/audit/plan.js";
import { targetOf } from "../../engine/queries/trace/targets.js";
import { fullNameOf } from "../../engine/record/identity.js";
import type { Evidence } from "../../engine/record/result.js";
import type { Requirement } from "../../engine/requirements/read-requirements.js";
import { requirementsOf } from "../../engine/requirements/requirement-index.js";
import type { Snapshot } from "../../engine/tree/snapshot.js";
import type { DiffOptions } from "../../engine/work/read-diff.js";
import { presetFor } from "../model/ask-for-json.js";
import type { PromptOptions, Workspace } from "../workspace.js";
import { changeOf, judgeFor, worstOf } from "./judgement.js";
import { changeRecord } from "./keeper.js";
import { auditedRowOf, openRecord } from "./open.js";
import { type AuditCall, callMaker, dueAmong, promptOfCall, VERDICTS, waitingEntryOf } from "./prompts.js";
import type { GivenVerdict, Recorded } from "./result.js";

/** The next prompt of a series, and what is left, that prompt included. */
export interface NextPrompt {
  readonly bundle?: PromptBundle;
  readonly requirements: number;
  readonly calls: number;
}

/** With `most`, a call has no more requirements than that, for a client that passes on only so much text. */
export async function nextAuditOf(
  workspace: Workspace,
  name: string | undefined,
  options: DiffOptions & PromptOptions,
  most?: number,
): Promise<NextPrompt> {
  const opened = await openRecord(workspace, name, options);
  const { snapshot, diff } = opened;
  const due = dueAmong(snapshot, auditScopeOf(snapshot, name, diff));
  const calls = callsOf(due, most);
  const [requirements] = calls;
  if (!requirements) return { requirements: 0, calls: 0 };
  const waiting = new Map(
    requirements.flatMap((each) => toList(waitingEntryOf(snapshot, each)).map((entry) => [each, entry])),
  );
  const maker = callMaker(snapshot, requirements);
  const preset = await presetFor(workspace, options.preset, VERDICTS);
  const { context, prompt } = await promptOfCall(
    opened,
    waiting.size > 0 ? maker.second(waiting) : (maker.first(requirements)[0] as AuditCall),
    { ...options, preset },
    true,
  );
  const { bundle } = await workspace.build(
    context,
    { ...prompt, inputs: { ...prompt.inputs, can_open_files: true } },
    { expectsCuts: true },
  );
  return { bundle, requirements: due.length, calls: calls.length };
}

const VERDICT_WORDS = ["met", "broken", "unknown", "not_code", "superseded"];

const isPlace = (value: unknown) => isMap(value) && typeof value.file === "string" && Number.isInteger(value.line);
const isListOf = (value: unknown, fits: (member: unknown) => boolean) =>
  value == null || (Array.isArray(value) && value.every(fits));
const isText = (value: unknown) => typeof value === "string";

function faultOfForm(given: unknown): string | undefined {
  if (!isMap(given) || !isText(given.id) || given.id === "")
    return 'a verdict needs an "id", such as "001-pond#FR-003"';
  if (!VERDICT_WORDS.includes(given.verdict as string)) return `"verdict" must be ${listOf(VERDICT_WORDS)}`;
  if (!isListOf(given.evidence, (each) => isPlace(each) && isText((each as Evidence).quote)))
    return '"evidence" must be a list of { file, line, quote }';
  if (!isListOf(given.overridden_by, isPlace)) return '"overridden_by" must be a list of { file, line }';
  if (!isListOf(given.search, isText)) return '"search" must be a list of words';
  return isText(given.demands ?? "") && isText(given.does ?? "") ? undefined : '"demands" and "does" must be texts';
}

/** The one requirement that a name means, or why there is none. */
function requirementNamed(snapshot: Snapshot, name: string): Requirement | string {
  let fault = "";
  const found = attempt(
    () => targetOf(snapshot, requirementsOf(snapshot), name).requirements,
    ({ message }) => {
      fault = message;
    },
  );
  const [only, rival] = found ?? [];
  if (rival)
    return `it names ${found?.length} requirements. Give one, such as ${listOf((found ?? []).map(fullNameOf), 3)}`;
  if (!only || !requirementsOf(snapshot).includes(only))
    return fault || "it names no requirement. Give FEATURE#ID or FILE#L12";
  const mark = retirementOf(snapshot, only);
  return mark ? `it is retired, because ${mark.why}` : only;
}

/** A bad verdict is refused with its reason, and the others are kept. */
export async function recordVerdicts(
  workspace: Workspace,
  reply: unknown,
  options: Pick<PromptOptions, "secrets"> = {},
): Promise<Recorded> {
  const verdicts: unknown = isMap(reply) ? reply.verdicts : reply;
  if (!Array.isArray(verdicts) || verdicts.length === 0)
    throw new IoriPromptError(
      "USAGE",
      lines(
        "the reply has no verdicts",
        'Give { "verdicts": [{ "id", "verdict", "does", "evidence": [{ "file", "line", "quote" }] }] }.',
      ),
    );
  const { snapshot } = await openRecord(workspace, undefined, options);
  const refused: { id: string; reason: string }[] = [];
  const named = (verdicts as GivenVerdict[]).flatMap((given) => {
    const requirement = faultOfForm(given) ?? requirementNamed(snapshot, given.id);
    if (typeof requirement !== "string") return { requirement, given, verdict: given.verdict };
    refused.push({ id: isMap(given) && isText(given.id) ? given.id : "", reason: requirement });
    return [];
  });
  const byRequirement = groupBy(named, ({ requirement }) => [requirement]);
  const judge = judgeFor(snapshot, [...byRequirement.keys()], "agent");
  const judgements = [...byRequirement].flatMap(([requirement, own]) => {
    const { given } = worstOf(own) as (typeof own)[number];
    const judgement = judge(requirement, given);
    if (judgement.fault) refused.push({ id: given.id, reason: judgement.fault });
    return judgement.fault ? [] : judgement;
  });
  await changeRecord(snapshot, changeOf(judgements));
  return {
    ok: refused.length === 0,
    requirements: judgements.map(({ requirement }) => auditedRowOf(snapshot, requirement)),
    refused,
  };
}
