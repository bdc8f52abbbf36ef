import { join } from "node:path";
import { present } from "../../core/base/data.js";
import { IoriPromptError, lines, messageOf, type OnWarning, onlyOnce } from "../../core/base/error.js";
import { listOf } from "../../core/base/near-match.js";
import { statOf } from "../../core/files/paths.js";
import type { RecordedVerdict } from "../../core/generated/audit.js";
import { expectOption } from "../../core/schema/options.js";
import { AUDIT_FILE, readRecord, writeRecord } from "../../engine/links/audit-record.js";
import { sureLinksIn, traceLinksOf } from "../../engine/links/links.js";
import { entryFinder, standingsOf } from "../../engine/links/verdicts.js";
import { withSecretsMode } from "../../engine/privacy/policy.js";
import { maskSecrets } from "../../engine/privacy/secrets.js";
import { type AuditItem, callsOf, inquiriesOn, requirementsToAudit } from "../../engine/queries/audit/plan.js";
import type { Requirement } from "../../engine/requirements/read-requirements.js";
import { placeOfRequirement, requirementsOf } from "../../engine/requirements/requirement-index.js";
import { noSpecs } from "../../engine/tree/seeds.js";
import { type Snapshot, takeSnapshot, warnOfBroken } from "../../engine/tree/snapshot.js";
import { readDiff } from "../../engine/work/read-diff.js";
import { expectAsk, presetFor } from "../model/ask-for-json.js";
import type { Ask } from "../model/model-ranker.js";
import { checkedOptions } from "../work-options.js";
import type { Workspace } from "../workspace.js";
import { type Judgement, judgeWith, promptOfCall, secondLooks, VERDICTS } from "./judge.js";
import { type Audit, type AuditedRequirement, type AuditOptions, failsAudit } from "./result.js";

/** After so many failed calls in a row, the model is not there. */
const MOST_FAILURES = 3;

/** Gives the entries as they are after some new ones. Those of requirements that are gone are dropped. */
function entryKeeper(snapshot: Snapshot, first: readonly RecordedVerdict[], saves: boolean) {
  const { root } = snapshot.settings;
  let entries = first;
  return {
    all: () => entries,
    add(judgements: readonly Judgement[]) {
      // Another audit may have written since.
      const before = saves ? (readRecord(root) ?? []) : entries;
      const fresh = new Map(judgements.map(({ inquiry, entry }) => [inquiry.requirement, entry]));
      const entryOf = entryFinder(snapshot, before);
      const kept = [...new Set([...requirementsOf(snapshot), ...fresh.keys()])].flatMap((requirement) => {
        const old = entryOf(requirement);
        const { id, spec } = requirement;
        return (
          fresh.get(requirement) ??
          (old ? { ...old, file: spec.file, id: maskSecrets(id, snapshot.settings).text } : [])
        );
      });
      // A file that is there and was not read as a spec, as under another config, still has its requirements.
      const unread = before.filter(({ file }) => !snapshot.at(file) && statOf(join(root, file)));
      entries = [...kept, ...unread];
      if (saves && (fresh.size > 0 || entries.length !== before.length)) writeRecord(root, entries);
    },
  };
}

function reportOn(snapshot: Snapshot, wanted: readonly Requirement[], entries: readonly RecordedVerdict[]) {
  const standings = standingsOf(snapshot, entries, wanted);
  const shown = (text: string) =>
    snapshot.settings.secrets === "allow" ? text : maskSecrets(text, snapshot.settings).text;
  return wanted.map((requirement): AuditedRequirement => {
    const { entry, evidence = [], isStale } = standings.get(requirement) ?? {};
    const place = placeOfRequirement(requirement);
    return {
      ...place,
      id: shown(place.id),
      text: shown(place.text),
      verdict: entry?.verdict ?? null,
      demands: entry?.demands ?? "",
      does: entry?.does ?? "",
      evidence: evidence.map(({ file, line, quote }) => ({ file, line, quote })),
      ...(isStale && { stale: true }),
    };
  });
}

/** Runs the calls side by side. It gives why some requirements were not judged, and why it ended early. */
async function runCalls(
  calls: readonly AuditItem[][],
  jobs: number,
  run: (call: AuditItem[]) => Promise<void>,
  judged: ReadonlySet<Requirement>,
  warn: OnWarning,
) {
  const failures = new Map<Requirement, string>();
  const waiting = calls.toReversed();
  let [inRow, failure]: [number, string?] = [0];
  let refusal: unknown;
  const work = async () => {
    for (let call = waiting.pop(); call && !failure && !refusal; call = waiting.pop()) {
      try {
        await run(call);
        inRow = 0;
      } catch (error) {
        // Any other fault of ours, such as a budget that is too small, would come again.
        if (error instanceof IoriPromptError && error.code !== "MODEL_FAILED") refusal = error;
        const message = messageOf(error);
        // Where only the second look failed, the others have their verdicts.
        const left = call.flatMap(({ requirement }) => (judged.has(requirement) ? [] : requirement));
        for (const requirement of left) failures.set(requirement, message);
        const ids = listOf(left.map(({ id }) => id));
        if (!refusal) warn(`did not judge ${ids} of ${call[0]?.requirement.spec.file}: ${message}`);
        if (++inRow >= MOST_FAILURES)
          failure = `the audit ended after ${MOST_FAILURES} failed calls in a row: ${message}`;
      }
    }
  };
  await Promise.all(Array.from({ length: Math.min(jobs, calls.length) }, work));
  if (refusal) throw refusal;
  return { failures, failure };
}

export async function auditOf(workspace: Workspace, name: string | undefined, given: AuditOptions): Promise<Audit> {
  const {
    ask,
    save = false,
    again,
    check,
    dryRun,
    failOn = "broken",
    jobs = 2,
    onProgress,
    ...options
  } = checkedOptions(given);
  expectOption("target", name, typeof name === "string" && name !== "", "a requirement, a feature or a source file");
  expectOption("failOn", failOn, ["broken", "unknown"].includes(failOn), "broken or unknown");
  expectOption("jobs", jobs, Number.isInteger(jobs) && jobs > 0, "a whole number over 0");
  if (!check && !dryRun) expectAsk(ask);
  const warn = onlyOnce(workspace.warn);
  const settings = withSecretsMode({ ...(await workspace.specSettings()), warn }, options.secrets);
  const diff = readDiff(options, settings);
  if (diff && name !== undefined) throw new IoriPromptError("USAGE", "audit a target or a diff, not both");
  const record = readRecord(settings.root);
  if (check && !record)
    throw new IoriPromptError(
      "NOTHING_FOUND",
      lines(`no audit was had: there is no ${AUDIT_FILE}`, "Run an audit, and commit that file."),
    );
  const snapshot = takeSnapshot(settings);
  // A check must not pass for verdicts that it could not hold against their spec.
  const [unread] = (check ? (record ?? []) : []).flatMap(({ file }) => snapshot.broken.get(file) ?? []);
  warnOfBroken(snapshot, unread);
  if (unread) throw unread;
  if (snapshot.specs.length === 0) throw noSpecs(snapshot);
  const wanted = requirementsToAudit(snapshot, name, diff);
  if (wanted.length === 0 && !check && !dryRun)
    throw new IoriPromptError("NOTHING_FOUND", "no audit was had: no requirement is known to govern this");
  const before = reportOn(snapshot, wanted, record ?? []);
  const fails = failsAudit({ check, failOn });
  if (check) return { ok: !before.some(fails), requirements: before };

  const due = wanted.filter((_, at) => again || before[at]?.stale || before[at]?.verdict === null);
  const links =
    due.length > 0 && traceLinksOf(snapshot, [...new Set([...requirementsOf(snapshot), ...due])], { wanted: due });
  const calls = links ? callsOf(inquiriesOn(snapshot, due, { linksOf: sureLinksIn(links) })) : [];
  const prompt = { ...options, preset: await presetFor(workspace, options.preset, VERDICTS) };
  if (dryRun) {
    let tokens = 0;
    for (const call of calls) {
      const made = await promptOfCall(snapshot, call, prompt);
      tokens +=
        (await workspace.build(made.context, made.prompt, { expectsCuts: true })).bundle.metadata.tokens?.total ?? 0;
    }
    return { ok: true, requirements: before, plan: { requirements: due.length, calls: calls.length, tokens } };
  }

  const [keeper, judge] = [
    entryKeeper(snapshot, record ?? [], save),
    judgeWith(workspace, snapshot, prompt, ask as Ask),
  ];
  const judged = new Set<Requirement>();
  const keep = (judgements: readonly Judgement[]) => {
    keeper.add(judgements);
    for (const { inquiry } of judgements) judged.add(inquiry.requirement);
    onProgress?.(judged.size, due.length);
  };
  keep([]);
  const run = async (call: AuditItem[]) => {
    const first = await judge(call);
    const looks = secondLooks(snapshot, first);
    // An unknown is kept only after its second look, so that a run which is cut short still owes it one.
    keep(first.filter(({ inquiry }) => !looks.some(({ requirement }) => requirement === inquiry.requirement)));
    if (looks.length > 0) keep(await judge(looks, true));
  };
  const { failures, failure } = await runCalls(calls, jobs, run, judged, warn);
  if (due.length > 0 && judged.size === 0)
    throw new IoriPromptError("MODEL_FAILED", failure ?? `no audit was had: ${[...failures.values()][0]}`);
  const requirements = reportOn(snapshot, wanted, keeper.all()).map((row, at) => {
    const requirement = wanted[at] as Requirement;
    return { ...row, ...present({ failure: failures.get(requirement) }) };
  });
  return { ok: !failure && !requirements.some(fails), requirements, ...present({ failure }) };
}
