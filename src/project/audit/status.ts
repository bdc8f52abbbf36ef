// The state of a project at a glance: one row for each feature, and what to do next.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { groupBy, present, sumOf } from "../../core/base/data.js";
import { IoriPromptError } from "../../core/base/error.js";
import { AUDIT_FILE } from "../../core/files/own-output.js";
import type { Spec } from "../../engine/documents/spec.js";
import { taskAt } from "../../engine/documents/tasks.js";
import { copyOfCommit, mergeBaseWith } from "../../engine/io/git/changes.js";
import { sureLinksIn, traceLinksOf } from "../../engine/links/links.js";
import { smallestInEach } from "../../engine/links/requirement-texts.js";
import { budgetOfCall, callsOf } from "../../engine/queries/audit/plan.js";
import { targetOf } from "../../engine/queries/trace/targets.js";
import { recordOf } from "../../engine/record/record-file.js";
import { unreadSpecs } from "../../engine/record/unread.js";
import type { Requirement } from "../../engine/requirements/read-requirements.js";
import { requirementsOf } from "../../engine/requirements/requirement-index.js";
import { noRequirementsText } from "../../engine/tasks/nothing-found.js";
import { innermost, listsAmong } from "../../engine/tasks/task-lists.js";
import { featureOf } from "../../engine/tree/features.js";
import type { Snapshot } from "../../engine/tree/snapshot.js";
import { isArchived } from "../../engine/tree/text-kinds.js";
import { checkedOptions } from "../work-options.js";
import { openWorkspace, type PromptOptions, type Workspace } from "../workspace.js";
import { categoryOf, countsOf, type NextStep, nextSteps, type RequirementCounts, worseFirst } from "./counts.js";
import { auditedRowOf, openRecord } from "./open.js";
import type { AuditedRequirement, AuditPlan } from "./result.js";

/** The options of `project.status`. */
export interface StatusOptions extends Pick<PromptOptions, "secrets"> {
  /** A branch or commit. The result then also has the counts at the merge base with it. */
  base?: string;
}

export interface RequirementStatus extends AuditedRequirement {
  /** The tests that cite it, or that its verdict cites. Another test may exist and not be known. */
  readonly tests: readonly { readonly file: string; readonly line: number }[];
}

export interface FeatureStatus {
  readonly feature: string;
  readonly tasks: { readonly done: number; readonly total: number };
  readonly requirements: RequirementCounts;
}

/** The result of `project.status`. */
export interface Status {
  /** There is an audit record. Without one, nothing is known of the code. */
  readonly has_record: boolean;
  readonly total: Omit<FeatureStatus, "feature">;
  /** The worst first. */
  readonly features: readonly FeatureStatus[];
  readonly requirements: readonly RequirementStatus[];
  readonly next: readonly NextStep[];
  /** The most that an audit of what is stale or was never audited would take. */
  readonly plan: AuditPlan;
  /** Why the counts may be incomplete. */
  readonly notes: readonly string[];
  /** With `base`, the same counts before the change. */
  readonly before?: Pick<Status, "total" | "features">;
}

function requirementRows(snapshot: Snapshot, requirements: readonly Requirement[]): RequirementStatus[] {
  const links = recordOf(snapshot) && traceLinksOf(snapshot, requirementsOf(snapshot), { isSureOnly: true });
  return requirements.map((requirement) => {
    const tests = (links ? sureLinksIn(links)(requirement) : []).filter(
      ({ kind, by }) => kind === "test" && (by === "cites" || by === "audit"),
    );
    return { ...auditedRowOf(snapshot, requirement), tests: tests.map(({ file, line }) => ({ file, line })) };
  });
}

function featureRows(snapshot: Snapshot, specs: readonly Spec[], rows: readonly RequirementStatus[]): FeatureStatus[] {
  const { conventions } = snapshot.settings;
  const lists = groupBy(listsAmong(snapshot, specs), ({ spec }) => [featureOf(snapshot, spec).path]);
  const byFeature = groupBy(rows, ({ feature }) => [feature]);
  const isCurrent = (feature: string) => lists.get(feature)?.some(({ spec }) => !isArchived(spec, conventions));
  const features = [...new Set([...byFeature.keys(), ...[...lists.keys()].filter(isCurrent)])].map((feature) => {
    const tasks = innermost(
      (lists.get(feature) ?? []).flatMap(({ spec, tasks }) => tasks.map((place) => taskAt(spec, place, conventions))),
    );
    const done = tasks.filter(({ isDone }) => isDone).length;
    return { feature, tasks: { done, total: tasks.length }, requirements: countsOf(byFeature.get(feature) ?? []) };
  });
  const openTasks = ({ tasks }: FeatureStatus) => tasks.total - tasks.done;
  return features.sort((a, b) => worseFirst(a.requirements, b.requirements) || openTasks(b) - openTasks(a));
}

async function statusNow(workspace: Workspace, name: string | undefined, { secrets }: StatusOptions): Promise<Status> {
  const { snapshot, record } = await openRecord(workspace, name, { secrets });
  const target = targetOf(snapshot, requirementsOf(snapshot), name);
  const specs = snapshot.specs.filter(target.specs ?? (() => false));
  const requirements = smallestInEach(target.requirements);
  const rows = requirementRows(snapshot, requirements);
  const features = featureRows(snapshot, specs, rows);
  const due = requirements.filter((_, at) =>
    ["stale", "never_audited"].includes(categoryOf(rows[at] as RequirementStatus)),
  );
  const calls = callsOf(due);
  const tasks = {
    done: sumOf(features, (each) => each.tasks.done),
    total: sumOf(features, (each) => each.tasks.total),
  };
  const status = {
    has_record: record !== undefined,
    total: { tasks, requirements: countsOf(rows) },
    features,
    requirements: rows,
    plan: { requirements: due.length, calls: calls.length, tokens: sumOf(calls, ({ length }) => budgetOfCall(length)) },
    notes: [
      ...(name === undefined ? unreadSpecs(snapshot) : []),
      ...(record?.isConflicted
        ? [`${AUDIT_FILE} has a merge conflict. Run "iori-prompt audit" to keep both sides`]
        : []),
      ...(rows.length === 0 ? [noRequirementsText(snapshot, specs)] : []),
    ],
  };
  return { ...status, next: nextSteps(status, name) };
}

/** The project at the merge base is copied to a temporary folder, and read there with today's config. */
async function statusAt(workspace: Workspace, name: string | undefined, base: string): Promise<Status["before"]> {
  const { root, path } = workspace.config;
  const folder = mkdtempSync(join(tmpdir(), "iori-prompt-base-"));
  try {
    const copy = copyOfCommit(root, mergeBaseWith(root, base), folder);
    const { total, features } = await statusNow(
      await openWorkspace({ root: copy, cwd: copy, config: path ?? false }),
      name,
      {},
    );
    return { total, features };
  } catch (error) {
    // The specs, or the feature, are new in this change.
    const isNew =
      error instanceof IoriPromptError && (error.code === "NOTHING_FOUND" || error.code === "SEED_NOT_FOUND");
    if (!isNew) throw error;
    return { total: { tasks: { done: 0, total: 0 }, requirements: countsOf([]) }, features: [] };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export async function statusOfProject(
  workspace: Workspace,
  name: string | undefined,
  options: StatusOptions = {},
): Promise<Status> {
  const { base } = checkedOptions(options);
  const before = base === undefined ? undefined : await statusAt(workspace, name, base);
  return { ...(await statusNow(workspace, name, options)), ...present({ before }) };
}
