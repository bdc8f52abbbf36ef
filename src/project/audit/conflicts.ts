// Compares a feature's requirements with the closest ones of earlier features, to find what it overrides.
import { groupBy, isMap, present, sumOf } from "../../core/base/data.js";
import { IoriPromptError, lines } from "../../core/base/error.js";
import { clipped } from "../../core/base/text.js";
import { withDefaults } from "../../core/contracts/with-defaults.js";
import type { RecordedOverride } from "../../core/generated/audit.js";
import { documentOf, textOfLines } from "../../engine/documents/document.js";
import { closestAmong, requirementsBeside, tokensOfRequirement } from "../../engine/links/closest.js";
import { smallestInEach } from "../../engine/links/requirement-texts.js";
import { retirementOf } from "../../engine/links/states.js";
import { maskQuotes, withSecretsReported } from "../../engine/privacy/shown-text.js";
import { auditScopeOf } from "../../engine/queries/audit/plan.js";
import { requirementItems } from "../../engine/queries/context/requirement-items.js";
import { mayBeLater } from "../../engine/record/feature-order.js";
import { fullNameOf, placeNamed, recordedNameOf } from "../../engine/record/identity.js";
import { asOverride, isSettled, overridesOf, settledOverridesOf } from "../../engine/record/overrides.js";
import type { Override, RequirementPlace } from "../../engine/record/result.js";
import type { FoundOverride } from "../../engine/record/written-overrides.js";
import { editedRequirements } from "../../engine/requirements/edited-requirements.js";
import type { Requirement } from "../../engine/requirements/read-requirements.js";
import { featureOf } from "../../engine/tree/features.js";
import type { Snapshot } from "../../engine/tree/snapshot.js";
import type { DiffOptions } from "../../engine/work/read-diff.js";
import { askForJson, expectAsk, presetFor } from "../model/ask-for-json.js";
import type { Ask } from "../model/model-ranker.js";
import type { PromptOptions, Workspace } from "../workspace.js";
import { reasonToRecord } from "./accept.js";
import { requirementAt } from "./judgement.js";
import { changeRecord } from "./keeper.js";
import { type Opened, openRecord } from "./open.js";
import type { AuditPlan } from "./result.js";

export const OVERRIDES = { preset: "default.conflicts", key: "overrides", work: "comparison" };

/** The tokens of one prompt's later requirements, and of the earlier ones beside them. */
const TOKENS = { later: 12_000, earlier: 16_000 };

/** The options of `project.conflicts`. */
export interface ConflictsOptions extends DiffOptions, PromptOptions {
  /** Takes each prompt to your model. Without it, the result lists the overrides that are already known. */
  ask?: Ask;
  /** Keeps the proposals in `iori-prompt.audit.json`. */
  save?: boolean;
  /** Asks nothing, and gives the `plan`. */
  dryRun?: boolean;
}

/** An override, with the words of both requirements. */
export interface ListedOverride extends Override {
  readonly later: RequirementPlace & { readonly text: string; readonly target: string };
  readonly earlier: ListedOverride["later"];
}

/** The result of `project.conflicts`. */
export interface Conflicts {
  /** No proposal is waiting for a person's decision. */
  readonly ok: boolean;
  readonly overrides: readonly ListedOverride[];
  /** Only of a dry run. */
  readonly plan?: AuditPlan;
  /** The proposals that were not taken, each with the reason. */
  readonly refused?: readonly string[];
}

interface Proposal extends Pick<Override, "extent" | "why"> {
  readonly later: { readonly file: string; readonly line: number };
  readonly earlier: Proposal["later"];
}

/** The requirements that a target has, or that a diff adds or edits. */
function requirementsMeantBy({ snapshot, diff }: Opened, name: string | undefined): readonly Requirement[] {
  if (diff) return smallestInEach(editedRequirements(snapshot, diff.files));
  return auditScopeOf(snapshot, name, undefined).requirements;
}

function overridesAmong(snapshot: Snapshot, requirements: readonly Requirement[] | undefined): FoundOverride[] {
  const meant = new Set(requirements?.flatMap((each) => [each, each.spec]));
  const isMeant = (each: Requirement) => meant.has(each) || (each.keys.length === 0 && meant.has(each.spec));
  return overridesOf(snapshot).all.filter(({ later, earlier }) => !requirements || isMeant(later) || isMeant(earlier));
}

function listed(snapshot: Snapshot, requirements: readonly Requirement[] | undefined): Conflicts {
  const withText = (each: Requirement) => ({
    ...placeNamed(each),
    text: textOfLines(documentOf(each.spec), each.block).trim(),
    target: fullNameOf(each),
  });
  const overrides = overridesAmong(snapshot, requirements).map((each) => ({
    ...asOverride(each),
    later: withText(each.later),
    earlier: withText(each.earlier),
  }));
  return { ok: overrides.every(isSettled), overrides };
}

/** Each feature has its own prompt, or several if it is large. One with no earlier feature needs none. */
function comparisonsOf(snapshot: Snapshot, requirements: readonly Requirement[], earlierTokens = TOKENS.earlier) {
  const live = requirements.filter((each) => !retirementOf(snapshot, each));
  return [...groupBy(live, ({ spec }) => [featureOf(snapshot, spec).path]).values()].flatMap((own) => {
    const among = requirementsBeside(snapshot, (own[0] as Requirement).spec, "earlier");
    let tokens = 0;
    const parts = groupBy(own, (each) => {
      tokens += tokensOfRequirement(each);
      return [Math.floor(tokens / TOKENS.later)];
    });
    return [...parts.values()]
      .map((later) => ({
        later,
        earlier: closestAmong(
          snapshot,
          later.map((requirement) => ({ requirement })),
          among,
          earlierTokens,
        ),
      }))
      .filter(({ earlier }) => earlier.length > 0);
  });
}

async function promptsOf(workspace: Workspace, opened: Opened, name: string | undefined, options: PromptOptions) {
  const { snapshot, diff } = opened;
  if (name === undefined && !diff)
    throw new IoriPromptError(
      "USAGE",
      lines(
        "a comparison needs a feature, or --base REF",
        "For example: iori-prompt conflicts specs/007-storage --via claude",
      ),
    );
  const preset = await presetFor(workspace, options.preset, OVERRIDES);
  const comparisons = comparisonsOf(snapshot, requirementsMeantBy(opened, name), options.maxTokens);
  const made = comparisons.map(async ({ later, earlier }) => {
    const wanted = [
      ...earlier.map((requirement, rank) => ({ requirement, score: 1 - rank / earlier.length / 2 })),
      ...later.map((requirement) => ({ requirement })),
    ];
    const context = await withSecretsReported(snapshot.settings, () => {
      const { items, shown } = requirementItems(snapshot, wanted, "the comparison");
      return { result: withDefaults({ items: [...items], work: { kind: "task" } }), shown };
    });
    const inputs = { ...(options.inputs as object), later_files: [...new Set(later.map(({ spec }) => spec.file))] };
    const maxTokens = options.maxTokens ?? 2 * sumOf([...later, ...earlier], tokensOfRequirement) + TOKENS.later;
    return { context, prompt: { ...options, preset, inputs, maxTokens }, size: later.length };
  });
  return Promise.all(made);
}

/** Keeps the proposals that name two requirements in the right order. What is already known stays as it is. */
async function propose(snapshot: Snapshot, proposals: readonly Proposal[], save: boolean) {
  const refused: string[] = [];
  const pairs = proposals.flatMap((given) => {
    const isPlace = (place: unknown) => isMap(place) && typeof place.file === "string" && Number.isInteger(place.line);
    if (
      !isMap(given) ||
      !isPlace(given.later) ||
      !isPlace(given.earlier) ||
      !["whole", "part"].includes(given.extent)
    ) {
      refused.push('an override needs "later" and "earlier" as { file, line }, and "extent" as "whole" or "part"');
      return [];
    }
    const [later, earlier] = [requirementAt(snapshot, given.later), requirementAt(snapshot, given.earlier)];
    const [laterName, earlierName] = [given.later, given.earlier].map(({ file, line }) => `${file}:${line}`);
    if (later && earlier && mayBeLater(snapshot, later.spec, earlier.spec)) return { ...given, later, earlier };
    refused.push(
      later && earlier
        ? `${laterName} is not of a later feature than ${earlierName}`
        : `no requirement stands at ${later ? earlierName : laterName}`,
    );
    return [];
  });
  const isNew = ({ later, earlier }: (typeof pairs)[number]) =>
    !settledOverridesOf(snapshot, earlier).some((each) => each.later === later);
  const overrides = pairs.filter(isNew).map(
    ({ later, earlier, extent, why }): RecordedOverride => ({
      later: recordedNameOf(snapshot, later),
      earlier: recordedNameOf(snapshot, earlier),
      extent,
      why: clipped(maskQuotes(`${why ?? ""}`, [later.spec, earlier.spec], snapshot.settings), 1000),
      by: "proposed",
    }),
  );
  await changeRecord(snapshot, { overrides }, save);
  return { refused, later: pairs.map(({ later }) => later) };
}

export async function conflictsOf(
  workspace: Workspace,
  name: string | undefined,
  given: ConflictsOptions,
): Promise<Conflicts> {
  const { ask, save = false, dryRun, ...options } = given;
  const opened = await openRecord(workspace, name, options);
  const { snapshot, diff } = opened;
  const meant = name !== undefined || diff ? requirementsMeantBy(opened, name) : undefined;
  if (ask === undefined && !dryRun) return listed(snapshot, meant);
  const prompts = await promptsOf(workspace, opened, name, options);
  if (dryRun) {
    const builds = await Promise.all(
      prompts.map(({ context, prompt }) => workspace.build(context, prompt, { expectsCuts: true })),
    );
    const tokens = sumOf(builds, ({ bundle }) => bundle.metadata.tokens?.total ?? 0);
    return {
      ...listed(snapshot, meant),
      ok: true,
      plan: { requirements: sumOf(prompts, ({ size }) => size), calls: prompts.length, tokens },
    };
  }
  expectAsk(ask);
  const refused: string[] = [];
  for (const { context, prompt } of prompts) {
    const { value } = await askForJson<{ overrides: Proposal[] }>(workspace, context, prompt, ask as Ask, OVERRIDES);
    refused.push(...(await propose(snapshot, value.overrides, save)).refused);
  }
  return { ...listed(snapshot, meant), ...present({ refused: refused[0] ? refused : undefined }) };
}

/** The prompts of a comparison, for an agent to answer. Nothing records that one was answered, so they all come at once. */
export async function conflictPrompts(
  workspace: Workspace,
  name: string | undefined,
  options: DiffOptions & PromptOptions,
) {
  const prompts = await promptsOf(workspace, await openRecord(workspace, name, options), name, options);
  return Promise.all(
    prompts.map(async ({ context, prompt }) => (await workspace.build(context, prompt, { expectsCuts: true })).bundle),
  );
}

export async function recordProposals(workspace: Workspace, reply: unknown): Promise<Conflicts> {
  const proposals: unknown = isMap(reply) ? reply.overrides : reply;
  if (!Array.isArray(proposals))
    throw new IoriPromptError(
      "USAGE",
      lines("the reply has no list of overrides", 'Give { "overrides": [{ "later", "earlier", "extent", "why" }] }.'),
    );
  const { snapshot } = await openRecord(workspace, undefined, {});
  const { refused, later } = await propose(snapshot, proposals, true);
  return { ...listed(snapshot, later), ...present({ refused: refused[0] ? refused : undefined }) };
}

/** A person accepts the proposals of a target, or rejects them. An audit's override is rejected only by naming its requirement. */
export async function decideOverrides(
  workspace: Workspace,
  name: string | undefined,
  by: "person" | "rejected",
  reason: string | undefined,
): Promise<Conflicts> {
  if (name === undefined)
    throw new IoriPromptError("USAGE", "name the feature or the requirement whose overrides you are deciding");
  const opened = await openRecord(workspace, name, {});
  const { snapshot } = opened;
  const why = by === "rejected" && reason === undefined ? "" : reasonToRecord(snapshot, reason);
  const meant = requirementsMeantBy(opened, name);
  const open = overridesAmong(snapshot, meant).filter(
    (each) => each.by === "proposed" || (by === "rejected" && each.by !== "spec" && meant.length === 1),
  );
  if (open.length === 0) throw new IoriPromptError("NOTHING_FOUND", `no override of ${name} is waiting for a decision`);
  const overrides = open.map(({ later, earlier, extent }) => ({
    later: recordedNameOf(snapshot, later),
    earlier: recordedNameOf(snapshot, earlier),
    extent,
    why,
    by,
  }));
  await changeRecord(snapshot, { overrides });
  return listed(snapshot, meant);
}
