import { holds } from "../../../core/base/blocks.js";
import { remember } from "../../../core/base/data.js";
import { IoriPromptError, lines } from "../../../core/base/error.js";
import { suggest } from "../../../core/base/near-match.js";
import type { WorkTask } from "../../../core/contracts/context.js";
import type { Diff } from "../../../core/diff/diff.js";
import { isSmall } from "../../../core/diff/diff.js";
import { realPathOf } from "../../../core/files/paths.js";
import type { ContextItem } from "../../../core/generated/context-bundle.js";
import { isSeed, isWeak } from "../../../core/select/via.js";
import { isRanked } from "../../../core/select/work.js";
import { taskNamer } from "../../documents/find-task.js";
import type { Spec } from "../../documents/spec.js";
import type { Task } from "../../documents/tasks.js";
import { isTask } from "../../documents/tasks.js";
import { expand, expandAsked, withoutWithheld } from "../../io/expand.js";
import type { Governor } from "../../links/governing.js";
import type { ShownText } from "../../privacy/mask-specs.js";
import type { Brief } from "../../ranking/brief.js";
import { briefOf, withTerms } from "../../ranking/brief.js";
import type { Scores } from "../../ranking/scores.js";
import { type Consultant, helpedBy } from "../../ranking/with-ranker.js";
import { nextTask } from "../../tasks/next-task.js";
import { roleFinder, rolesOf } from "../../tree/roles.js";
import { resolveSeed } from "../../tree/seeds.js";
import type { SpecSettings } from "../../tree/settings.js";
import { openQuietly, readTree, type Tree, warnOfBroken, warnOfFrontMatter, withOuterIds } from "../../tree/tree.js";
import { findNeighbours, type Reason } from "../../work/neighbours.js";
import type { DiffTask } from "../../work/tasks-of-diff.js";
import type { CodeItems } from "./code-items.js";
import { itemsForSpec } from "./items-for-spec.js";
import { expectMatches, itemsForWork } from "./items-for-work.js";
import { itemMaker } from "./spec-item.js";

export interface Gathering {
  readonly depth: number;
  readonly roles: readonly string[] | undefined;
  readonly packedOnly: boolean;
  readonly always: readonly string[];
  readonly queries: readonly string[];
  readonly task: string | undefined;
  readonly terms: readonly string[];
  readonly consultant: Consultant | undefined;
  readonly diff: Diff | undefined;
  readonly next: boolean;
  readonly withCode: boolean;
  readonly codeMap: boolean;
  /** In a review, a task among the seeds is the diff's. The `diff` is read already, and a part of it is told the `tasks` of the whole. */
  readonly review?: { readonly diff: Diff; readonly tasks?: readonly WorkTask[] };
}

/** A diff may tick any number of tasks. So many of them choose its passages, and the diff itself shows the rest. */
const STEERING_TASKS = 40;

/** A diff with its tasks: those that are known or given, or else those that it is found to do. */
async function briefOfDiff(
  tree: Tree,
  diff: Diff,
  queries: readonly string[],
  given: readonly Task[],
  known?: readonly WorkTask[],
): Promise<Brief> {
  const { tasksOfDiff, tickedTasks } = await import("../../work/tasks-of-diff.js");
  if (known) {
    const ticked = tickedTasks(tree, diff).slice(0, STEERING_TASKS);
    const ofWhole = () => known.slice(0, STEERING_TASKS).flatMap(({ seed }) => resolveSeed(tree, seed).task ?? []);
    return {
      work: { kind: "diff", queries, tasks: known },
      tasks: ticked.length > 0 && known[0]?.by === "ticked" ? ticked : ofWhole(),
      diff,
    };
  }
  const found: DiffTask[] = given.length > 0 ? given.map((task) => ({ task, by: "given" })) : tasksOfDiff(tree, diff);
  const namers = new Map<Spec, ReturnType<typeof taskNamer>>();
  const tasks = found.map(({ task: { spec, place }, by }) => ({
    seed: `${spec.file}#${remember(namers, spec, () => taskNamer(spec, tree.settings.conventions))(place)}`,
    by,
  }));
  return {
    work: { kind: "diff", queries, tasks },
    tasks: found.slice(0, STEERING_TASKS).map(({ task }) => task),
    diff,
  };
}

/** The requirements that a diff's prompt may have for governing it. A larger diff has words enough to find more by. */
const GOVERNORS = { ofSmall: 40, least: 3, ofFile: 2, homes: 8 };

async function governorsOfDiff(tree: Tree, diff: Diff): Promise<Governor[]> {
  const [{ governorsOf }, { placesOfDiff }] = await Promise.all([
    import("../../links/governing.js"),
    import("../../links/code-places.js"),
  ]);
  const most = isSmall(diff) ? GOVERNORS.ofSmall : GOVERNORS.least + GOVERNORS.ofFile * diff.files.length;
  const search = isSmall(diff) ? {} : { mostHomes: GOVERNORS.homes, isTiedOnly: true };
  return governorsOf(tree, placesOfDiff(tree, diff), search).slice(0, Math.min(most, GOVERNORS.ofSmall));
}

/** The config's `always` files, of which a missing one is a warning, and then those that were asked for. */
async function alwaysFiles(tree: Tree, asked: readonly string[]): Promise<Spec[]> {
  const { settings } = tree;
  const { root, always, bases, warn } = settings;
  const specs: Spec[] = [];
  for (const pattern of always) {
    const { paths, isSingle } = await expand(pattern, [root]);
    if (paths.length === 0) warn(`no file matches "${pattern}" in prompt.context.always`);
    // A config comes with a repository, and so may a link that leads anywhere.
    const isMeant = isSingle && realPathOf(paths[0] as string) === paths[0];
    specs.push(
      ...(isMeant ? paths : withoutWithheld(paths, pattern, settings)).flatMap((path) => openQuietly(tree, path) ?? []),
    );
  }
  for (const pattern of asked) {
    const { paths, isSingle } = await expandAsked(pattern, bases);
    specs.push(...(isSingle ? paths : withoutWithheld(paths, pattern, settings)).map(tree.open));
  }
  return specs;
}

/** The files that cannot be read are told of even if a seed fails, for one of them may be why. */
function seedsOf<Named>(tree: Tree, seeds: readonly string[], resolveAll: () => Named): Named {
  let thrown: unknown;
  try {
    return resolveAll();
  } catch (error) {
    thrown = error;
    // The ID of the seed may stand in front matter that was not read.
    warnOfFrontMatter(tree, tree.specs);
    const isProse = /\S+ \S+ \S|[?？]|[のはを]/.test(seeds.join(" ")) && !/[#/]/.test(seeds.join());
    if (isProse && error instanceof IoriPromptError && error.code === "SEED_NOT_FOUND")
      error.message = lines(error.message, "Give a question with --query, or a task in your own words with --task.");
    throw error;
  } finally {
    warnOfBroken(tree, thrown);
  }
}

const asSeed = (task: Task) => ({ specs: [task.spec], task });

/** True for the specs that have one of the roles. */
function roleFilter(roles: readonly string[] | undefined, settings: SpecSettings): (spec: Spec) => boolean {
  const [known, roleOf] = [rolesOf(settings.roles), roleFinder(settings)];
  const unknown = roles?.find((role) => !known.includes(role));
  if (unknown !== undefined)
    throw new IoriPromptError("USAGE", lines(`unknown role "${unknown}"`, suggest(unknown, known)));
  return (spec) => !roles || roles.includes(roleOf(spec));
}

async function gatherCode(
  tree: Tree,
  brief: Brief,
  scores: Scores,
  specs: readonly ContextItem[],
  { withCode, codeMap }: Gathering,
): Promise<CodeItems[]> {
  if (!withCode && !codeMap) return [];
  if (!isRanked(brief.work)) {
    const hint = "Give SEED#TASK, --next, --query or --diff, or name the files with --attach.";
    throw new IoriPromptError(
      "USAGE",
      lines("code is found for a task, a question or a diff, and not for a whole spec", hint),
    );
  }
  const { findCode } = await import("../../ranking/code/find-code.js");
  const { codeItems, codeMapItems } = await import("./code-items.js");
  const files = await findCode(tree, brief, scores, new Set(specs.map(({ file }) => file)));
  return [...(codeMap ? [codeMapItems(files)] : []), ...(withCode ? [codeItems(files, brief.tasks[0]?.spec.id)] : [])];
}

/** Sets git to read as much history as the work will want. */
async function historyFor({ diff, withCode, codeMap }: Gathering, settings: SpecSettings) {
  if (diff) return (await import("../../links/homes.js")).historyAhead(settings);
  return withCode || codeMap ? (await import("../../ranking/code/rank-files.js")).recentAhead(settings) : undefined;
}

/** The seeds, the `always` files, the neighbours and what a search finds, each cut into sections or passages. */
export async function gather(
  seeds: readonly string[],
  options: Gathering,
  settings: SpecSettings,
): Promise<{ result: { brief: Brief; items: ContextItem[] }; shown: ShownText[] }> {
  const { depth, packedOnly } = options;
  const hasRole = roleFilter(options.roles, settings);
  const history = await historyFor(options, settings);
  const tree = readTree(settings);
  const named = seedsOf(tree, seeds, () =>
    options.next ? [asSeed(nextTask(tree, seeds))] : seeds.map((seed) => resolveSeed(tree, seed)),
  );
  const tasks = named.flatMap(({ task }) => task ?? []);
  // A task has its subtasks in its text already.
  const isPartOf = (task: Task, other: Task) =>
    other.spec === task.spec && other.place !== task.place && other.blocks.some((block) => holds(block, task.place));
  const given = options.diff ? tasks : tasks.filter((task) => !tasks.some((other) => isPartOf(task, other)));
  const { diff, queries, review } = options;
  const stated =
    diff && (review || (given.length === 0 && !options.task))
      ? await briefOfDiff(tree, diff, queries, given, review?.tasks)
      : briefOf(given, diff, queries, options.task);
  const terms = isRanked(stated.work) ? options.terms : [];
  if (terms.length < options.terms.length)
    settings.warn("terms have no effect on a whole spec: they steer the search for a task, a question or a diff");
  if (diff) await history?.(settings);
  const governors = diff && (await governorsOfDiff(tree, diff)).filter(({ requirement }) => hasRole(requirement.spec));
  const brief = await helpedBy(options.consultant, tree, {
    ...withTerms(stated, terms),
    governors,
    withCode: options.withCode,
  });
  for (const { spec, place, isDone } of brief.work.kind === "task" ? brief.tasks : []) {
    if (isDone && isTask(place, settings.conventions))
      settings.warn(`the task at ${spec.file}:${place.start + 1} is already marked as done`);
  }

  const seedSpecs = [...new Set(named.flatMap(({ specs, task }) => (task && brief.work.kind === "diff" ? [] : specs)))];
  const asked = new Map<Spec, Reason>(seedSpecs.map((spec) => [spec, { via: "seed", distance: 0 }]));
  for (const spec of await alwaysFiles(tree, options.always))
    remember(asked, spec, () => ({ via: "always", distance: 0 }));
  const isWanted = (spec: Spec) => !asked.has(spec) && hasRole(spec) && (depth > 0 || named.length === 0);
  const searched = isRanked(brief.work) ? withOuterIds(tree) : tree;
  // A search finds what links back to a task's file, if that has to do with the task.
  const lists = [...new Set(brief.tasks.map(({ spec }) => spec))].filter((spec) => !asked.has(spec));
  const chosen = new Map<Spec, Reason>([
    ...asked,
    ...findNeighbours(searched, [...seedSpecs, ...lists], depth, isWanted, !isRanked(brief.work)),
    ...lists.map((spec) => [spec, { via: "task", distance: 1 }] as const),
  ]);

  settings.willShow?.([...chosen].flatMap(([spec, reason]) => (isWeak(reason) ? [] : spec)));
  const maker = itemMaker(settings, packedOnly);
  const { items, scores } = isRanked(brief.work)
    ? await itemsForWork(searched, brief, chosen, maker, isWanted)
    : { items: itemsForSpec(tree, brief, chosen, maker), scores: new Map() };
  for (const { file } of items.filter((item) => isSeed(item) && item.sections.length === 0)) {
    settings.warn(`the seed ${file} has no ${packedOnly ? "section that the section schema keeps" : "text"}`);
  }
  const filled = items.filter((item) => item.sections.length > 0 || isSeed(item));
  const shown = filled.map((item) => ({ spec: tree.at(item.file) as Spec, lines: item.sections, data: item }));
  warnOfFrontMatter(
    tree,
    shown.map(({ spec }) => spec),
  );
  await history?.(settings);
  const code = await gatherCode(tree, brief, scores, filled, options);
  const ofCode = code.flatMap((each) => each.items);
  if (isRanked(brief.work) && (ofCode.length === 0 || brief.diff)) await expectMatches(brief, scores, tree);
  return { result: { brief, items: [...filled, ...ofCode] }, shown: [...shown, ...code.flatMap((each) => each.shown)] };
}
