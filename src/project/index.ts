/**
 * Everything that touches the disk: the config, packs and specs.
 * @module iori-prompt/project
 */

import { readContext } from "../core/contracts/read-context.js";
import type { ContextBundle } from "../core/generated/context-bundle.js";
import { createFileCache } from "../engine/documents/file-cache.js";
import type { Trace } from "../engine/links/result.js";
import type { BrowseOptions, FeatureProgress, ListedSpec, ListedTask } from "../engine/queries/browse/browse.js";
import type { Passage } from "../engine/queries/browse/passage-view.js";
import type { Hit, SearchOptions } from "../engine/queries/browse/search.js";
import type { ContextOptions } from "../engine/queries/context/build-context.js";
import type { TraceOptions } from "../engine/queries/trace/trace.js";
import type { Typed, TypedBundle } from "../prompt/bundle/options.js";
import type { Registry } from "../prompt/presets/registry.js";
import type { AcceptOptions } from "./audit/accept.js";
import type { Conflicts, ConflictsOptions } from "./audit/conflicts.js";
import type { Audit, AuditOptions, GivenVerdict, Recorded } from "./audit/result.js";
import type { Status, StatusOptions } from "./audit/status.js";
import type { Review, ReviewOptions } from "./review/review.js";
import { openWorkspace, type ProjectOptions, type PromptOptions } from "./workspace.js";

export type { Ranker } from "../core/contracts/plugins.js";
export type { LeftOutFile } from "../core/diff/diff.js";
export type {
  GoverningRequirement,
  Judged,
  LikelyLink,
  TracedRequirement,
  TracedTask,
  TraceGap,
  TraceLink,
} from "../engine/links/result.js";
export type { SecretsMode } from "../engine/privacy/policy.js";
export type { Passage } from "../engine/queries/browse/passage-view.js";
export type { Attachment } from "../engine/queries/context/attachments.js";
export type { RankOptions } from "../engine/ranking/with-ranker.js";
export type {
  Evidence,
  Override,
  OverrideLink,
  RequirementPlace,
  StaleCause,
  Verdict,
} from "../engine/record/result.js";
export type { DiffOptions } from "../engine/work/read-diff.js";
export { defineConfig, type UserConfig } from "../prompt/presets/define-config.js";
export type { AcceptOptions } from "./audit/accept.js";
export type { Conflicts, ConflictsOptions, ListedOverride } from "./audit/conflicts.js";
export type { Category, NextStep, RequirementCounts } from "./audit/counts.js";
export type { Audit, AuditedRequirement, AuditOptions, AuditPlan, GivenVerdict, Recorded } from "./audit/result.js";
export type { FeatureStatus, RequirementStatus, Status, StatusOptions } from "./audit/status.js";
export type { Ask, Prompter } from "./model/model-ranker.js";
export { modelRanker } from "./model/model-ranker.js";
export type { CitedLine, Finding, Severity, StaleSpec } from "./review/findings.js";
export type {
  BrowseOptions,
  ContextOptions,
  FeatureProgress,
  Hit,
  ListedSpec,
  ListedTask,
  ProjectOptions,
  PromptOptions,
  Review,
  ReviewOptions,
  SearchOptions,
  Trace,
  TraceOptions,
};

/** A project's config and presets, loaded once. Each call sees the specs as they are then, and parses only what changed. */
export interface Project {
  /** The project root, as an absolute path. */
  readonly root: string;
  /** The config that was used, as an absolute path. */
  readonly configPath: string | undefined;
  /** The built-ins, the program's presets, and those of the config and its packs. */
  readonly registry: Registry;
  /** Gathers what a spec, a task, a question or a diff needs. With a `query` or a `diff`, `seeds` may be empty. */
  context(seeds: readonly string[], options?: ContextOptions): Promise<Required<ContextBundle>>;
  /** The specs, or those in a seed, the live ones first. */
  list(seed?: string, options?: BrowseOptions): Promise<{ specs: ListedSpec[] }>;
  /** The tasks of the live specs, or of a seed, with each feature's progress. */
  tasks(
    seed?: string,
    options?: BrowseOptions & { open?: boolean },
  ): Promise<{ tasks: ListedTask[]; features: FeatureProgress[] }>;
  /** The text of `SEED`, `SEED#TEXT` or `FILE:FIRST-LAST`, or with `outline` its headings alone. */
  show(target: string, options?: BrowseOptions & { outline?: boolean }): Promise<{ passages: Passage[] }>;
  /** The passages that best match some words or a diff, the best first. */
  search(query: string | readonly string[], options?: SearchOptions): Promise<{ hits: Hit[] }>;
  /** What is linked to a requirement, a source file, a feature or a diff. With none of them, it traces the whole project. */
  trace(target?: string, options?: TraceOptions): Promise<Trace>;
  /**
   * Has your model review a change against the specs, in parts if it is large, and checks each place that it cites.
   *
   * @example
   * ```ts
   * const { ok, findings } = await project.review({ base: "main", ask: (bundle) => callMyModel(toText(bundle)) });
   * ```
   */
  review(options: ReviewOptions): Promise<Review>;
  /** The same, with the seeds first, as `context` takes them. */
  review(seeds: readonly string[], options: Omit<ReviewOptions, "seeds">): Promise<Review>;
  /**
   * Has your model judge whether the code still meets each requirement of a target, a diff or the whole project.
   *
   * @example
   * ```ts
   * const { requirements } = await project.audit("specs/001-pickup", { ask: (bundle) => callMyModel(toText(bundle)) });
   * ```
   */
  audit(target: string | undefined, options: AuditOptions): Promise<Audit>;
  /**
   * Keeps verdicts that an agent or your own program has reached. Each is checked against the files, and a bad one is refused.
   *
   * @example
   * ```ts
   * const evidence = [{ file: "src/code.js", line: 3, quote: "HOURS = 72" }];
   * const { refused } = await project.record([{ id: "001-pickup#FR-003", verdict: "met", evidence }]);
   * ```
   */
  record(verdicts: readonly GivenVerdict[]): Promise<Recorded>;
  /** A person's decision: confirms a target's stale verdicts, and lets what is broken, unknown or never audited pass the check. */
  accept(target: string | undefined, options: AcceptOptions): Promise<Audit>;
  /** Has your model find the earlier requirements that a feature overrides. With no `ask`, it lists the known overrides. */
  conflicts(feature?: string, options?: ConflictsOptions): Promise<Conflicts>;
  /** Each feature's tasks and verdicts, the worst first, and what to do next. It needs no model and no record. */
  status(feature?: string, options?: StatusOptions): Promise<Status>;
  /** `buildPromptBundle` with the config's defaults, selection, store and tokenizer, and the work's preset and budget. */
  prompt<Given = unknown, Reply = unknown>(
    context: ContextBundle | null,
    options?: Typed<PromptOptions, Given, Reply>,
  ): Promise<TypedBundle<Reply>>;
}

/**
 * Finds the config and loads its presets. This runs the project's JavaScript plugins, as a linter does.
 *
 * @example
 * ```ts
 * const project = await loadProject({ onWarning: console.warn });
 * const bundle = await project.prompt(await project.context(["IF-200"]), { maxTokens: 8000 });
 * ```
 */
export async function loadProject(options: ProjectOptions = {}): Promise<Project> {
  const workspace = await openWorkspace({ ...options, cache: createFileCache() });
  const { config, registry, context, build, list, tasks, show, search } = workspace;
  /** The items that the program itself asked for with their secrets. */
  const allowed = new WeakSet<object>();
  return {
    root: config.root,
    configPath: config.path,
    registry,
    async context(seeds, contextOptions) {
      const bundle = await context(seeds, contextOptions);
      if (contextOptions?.secrets === "allow") for (const item of bundle.items) allowed.add(item);
      return bundle;
    },
    list,
    tasks,
    show,
    search,
    trace: async (target, traceOptions) => (await workspace.trace(target, traceOptions)).result,
    async review(first: ReviewOptions | readonly string[], second?: ReviewOptions) {
      const reviewOptions = Array.isArray(first) ? { ...second, seeds: first } : first;
      return (await import("./review/review.js")).reviewChange(workspace, reviewOptions as ReviewOptions);
    },
    audit: async (target, auditOptions = {}) =>
      (await import("./audit/audit.js")).auditOf(workspace, target, auditOptions),
    record: async (verdicts) => (await import("./audit/by-agent.js")).recordVerdicts(workspace, verdicts),
    accept: async (target, acceptOptions) =>
      (await import("./audit/accept.js")).acceptOf(workspace, target, acceptOptions ?? {}),
    conflicts: async (feature, conflictsOptions = {}) =>
      (await import("./audit/conflicts.js")).conflictsOf(workspace, feature, conflictsOptions),
    status: async (feature, statusOptions) =>
      (await import("./audit/status.js")).statusOfProject(workspace, feature, statusOptions),
    async prompt(given, typedOptions = {}) {
      const promptOptions = typedOptions as PromptOptions;
      const { secrets } = promptOptions;
      const isExempt = (place: number) => secrets === undefined && allowed.has(given?.items[place] as object);
      const read = given == null ? null : workspace.masked(readContext(given), secrets, isExempt);
      return (await build(read, promptOptions)).bundle;
    },
  };
}
