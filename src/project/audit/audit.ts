// An audit: asks the user's model about the requirements that are due, or only checks the record.
import { present, toList } from "../../core/base/data.js";
import { IoriPromptError, lines, messageOf } from "../../core/base/error.js";
import { listOf } from "../../core/base/near-match.js";
import { plural } from "../../core/base/text.js";
import { AUDIT_FILE } from "../../core/files/own-output.js";
import type { RecordedVerdict } from "../../core/generated/audit.js";
import { expectOption } from "../../core/schema/options.js";
import { auditScopeOf, callsOf } from "../../engine/queries/audit/plan.js";
import { fullNameOf } from "../../engine/record/identity.js";
import { unreadSpecs, warnOfLostBroken } from "../../engine/record/unread.js";
import type { Requirement } from "../../engine/requirements/read-requirements.js";
import { askForJson, expectAsk, presetFor } from "../model/ask-for-json.js";
import type { Ask } from "../model/model-ranker.js";
import type { PromptOptions, Workspace } from "../workspace.js";
import { changeOf, judgeFor, worstOf } from "./judgement.js";
import { recordKeeper } from "./keeper.js";
import { type Opened, openRecord, reportOn } from "./open.js";
import { type AuditCall, callMaker, dueAmong, promptOfCall, VERDICTS, waitingEntryOf } from "./prompts.js";
import type { Audit, AuditOptions, AuditPlan, GivenVerdict } from "./result.js";

/** After so many failed calls in a row, the model is not there. */
const MOST_FAILURES = 3;
const LEFT_OUT = "the reply left it out";

const plainId = (id: string) =>
  id
    .normalize("NFKC")
    .replace(/[\s*`"]+/g, "")
    .toLowerCase();

/** Runs the calls side by side, and gives why it stopped early, if it did. */
async function runCalls<Call>(
  calls: readonly Call[],
  jobs: number,
  run: (call: Call) => Promise<void>,
  onFailure: (call: Call, message: string) => void,
) {
  const waiting = calls.toReversed();
  let [inRow, stopped]: [number, string?] = [0];
  let refusal: unknown;
  const work = async () => {
    for (let call = waiting.pop(); call && !stopped && !refusal; call = waiting.pop()) {
      try {
        await run(call);
        inRow = 0;
      } catch (error) {
        // Any other fault of ours, such as a budget that is too small, would come again.
        if (error instanceof IoriPromptError && error.code !== "MODEL_FAILED") refusal = error;
        else onFailure(call, messageOf(error));
        if (++inRow >= MOST_FAILURES)
          stopped = `the audit stopped after ${MOST_FAILURES} failed calls in a row: ${messageOf(error)}`;
      }
    }
  };
  await Promise.all(Array.from({ length: Math.min(jobs, calls.length) }, work));
  if (refusal) throw refusal;
  return stopped;
}

interface Run extends Pick<AuditOptions, "onProgress"> {
  readonly ask: Ask;
  readonly prompt: PromptOptions;
  readonly save: boolean;
  readonly jobs: number;
}

/** Judges the requirements, and gives why some were not judged. */
async function judgeAll(
  workspace: Workspace,
  opened: Opened,
  due: readonly Requirement[],
  { ask, prompt, save, jobs, onProgress }: Run,
) {
  const { snapshot } = opened;
  const [keeper, calls, judge] = [
    recordKeeper(snapshot, save),
    callMaker(snapshot, due),
    judgeFor(snapshot, due, "model"),
  ];
  const [judged, failures] = [new Set<Requirement>(), new Map<Requirement, string>()];
  const fail = (some: readonly Requirement[], message: string) => {
    for (const requirement of some) failures.set(requirement, message);
    if (some[0])
      snapshot.settings.warn(`did not judge ${listOf(some.map(({ id }) => id))} of ${some[0].spec.file}: ${message}`);
  };
  const isWaiting = new Set<Requirement>();

  async function look(
    call: AuditCall,
    firsts?: ReadonlyMap<Requirement, RecordedVerdict>,
  ): Promise<Map<Requirement, RecordedVerdict>> {
    const made = await promptOfCall(opened, call, prompt);
    const { value } = await askForJson<{ verdicts: GivenVerdict[] }>(
      workspace,
      made.context,
      made.prompt,
      ask,
      VERDICTS,
    );
    const asked = call.items.map(({ requirement }) => requirement);
    const judgements = asked.flatMap((requirement) => {
      const names = [requirement.id, fullNameOf(requirement)].map(plainId);
      const given = worstOf(value.verdicts.filter(({ id }) => names.includes(plainId(id))));
      return given ? judge(requirement, given, firsts?.get(requirement)) : [];
    });
    fail(
      asked.filter((each) => !judgements.some(({ requirement }) => requirement === each)),
      LEFT_OUT,
    );
    await keeper.add(changeOf(judgements));
    for (const { requirement, entry } of judgements) {
      judged.add(requirement);
      if (entry.second_look) isWaiting.add(requirement);
      else isWaiting.delete(requirement);
    }
    onProgress?.(judged.size, due.length);
    return new Map(judgements.flatMap(({ requirement, entry }) => (entry.second_look ? [[requirement, entry]] : [])));
  }

  const run = async (requirements: readonly Requirement[]) => {
    let waiting = new Map(
      requirements.flatMap((each) => toList(waitingEntryOf(snapshot, each)).map((entry) => [each, entry])),
    );
    const fresh = requirements.filter((each) => !waiting.has(each));
    for (const call of calls.first(fresh))
      for (const [requirement, entry] of await look(call)) waiting.set(requirement, entry);
    while (waiting.size > 0) waiting = await look(calls.second(waiting), waiting);
  };
  onProgress?.(0, due.length);
  try {
    const stopped = await runCalls(callsOf(due), jobs, run, (call, message) =>
      fail(
        call.filter((each) => (isWaiting.has(each) || !judged.has(each)) && !failures.has(each)),
        message,
      ),
    );
    return { failures, stopped, isNoneJudged: judged.size === 0 };
  } finally {
    await keeper.close();
  }
}

async function planOf(
  workspace: Workspace,
  opened: Opened,
  due: readonly Requirement[],
  prompt: PromptOptions,
): Promise<AuditPlan> {
  const maker = callMaker(opened.snapshot, due);
  let [calls, tokens] = [0, 0];
  for (const requirements of callsOf(due))
    for (const call of maker.first(requirements)) {
      const made = await promptOfCall(opened, call, prompt);
      tokens +=
        (await workspace.build(made.context, made.prompt, { expectsCuts: true })).bundle.metadata.tokens?.total ?? 0;
      calls++;
    }
  return { requirements: due.length, calls, tokens };
}

function expectCheckable({ record }: Opened, unread: readonly string[]): void {
  if (!record) {
    const hint =
      'Run "iori-prompt audit --via CLIENT", or start from a baseline with "iori-prompt audit --accept --reason TEXT". Then commit that file.';
    throw new IoriPromptError(
      "NOTHING_FOUND",
      lines(`there is nothing to check, because there is no ${AUDIT_FILE}`, hint),
    );
  }
  if (record.isConflicted)
    throw new IoriPromptError(
      "CONFIG_INVALID",
      lines(
        `${AUDIT_FILE} has the markers of a merge conflict`,
        'Run "iori-prompt audit". It keeps the verdicts of both sides.',
      ),
    );
  if (unread[0]) throw new IoriPromptError("FILE_UNREADABLE", lines(unread[0], "The check cannot pass without it."));
}

export async function auditOf(workspace: Workspace, name: string | undefined, given: AuditOptions): Promise<Audit> {
  const { ask, save = false, again, check, dryRun, failOn = "broken", jobs = 2, onProgress, ...options } = given;
  expectOption("failOn", failOn, ["broken", "unknown"].includes(failOn), "broken or unknown");
  expectOption("jobs", jobs, Number.isInteger(jobs) && jobs > 0, "a whole number over 0");
  if (!check && !dryRun) expectAsk(ask);
  const opened = await openRecord(workspace, name, options);
  const { snapshot, diff } = opened;
  const unread = name === undefined ? unreadSpecs(snapshot) : [];
  warnOfLostBroken(snapshot);
  if (check) expectCheckable(opened, unread);
  const scope = auditScopeOf(snapshot, name, diff);
  if (check) return reportOn(snapshot, scope, { check, failOn });

  const due = dueAmong(snapshot, scope, again ?? diff !== undefined);
  const prompt = { ...options, preset: await presetFor(workspace, options.preset, VERDICTS) };
  if (dryRun)
    return { ...reportOn(snapshot, scope, { failOn }), ok: true, plan: await planOf(workspace, opened, due, prompt) };
  if (scope.requirements.length === 0)
    throw new IoriPromptError("NOTHING_FOUND", "the audit could not run: no requirement is known to govern this");

  const { failures, stopped, isNoneJudged } = await judgeAll(workspace, opened, due, {
    ask: ask as Ask,
    prompt,
    save,
    jobs,
    onProgress,
  });
  const [first] = failures.values();
  if (first && isNoneJudged && first !== LEFT_OUT)
    throw new IoriPromptError("MODEL_FAILED", stopped ?? `the audit could not run: ${first}`);
  const failure =
    stopped ?? (first ? `${plural(failures.size, "requirement")} could not be judged: ${first}` : unread[0]);
  const { ok, requirements } = reportOn(snapshot, scope, { failOn }, failures);
  return { ok: ok && !failure, requirements, ...present({ failure }) };
}
