import { join } from "node:path";
import { holds } from "../../../core/base/blocks.js";
import { remember, toList } from "../../../core/base/data.js";
import { IoriPromptError, lines } from "../../../core/base/error.js";
import { suggest } from "../../../core/base/near-match.js";
import type { WorkTask } from "../../../core/contracts/context.js";
import { type Diff, isSmall } from "../../../core/diff/diff.js";
import { AUDIT_FILE } from "../../../core/files/own-output.js";
import { realPathOf, statOf } from "../../../core/files/paths.js";
import type { ContextItem } from "../../../core/generated/context-bundle.js";
import { isSeed } from "../../../core/select/via.js";
import { isRanked } from "../../../core/select/work.js";
import { taskNamer } from "../../documents/find-task.js";
import type { Spec } from "../../documents/spec.js";
import { isTask, type Task } from "../../documents/tasks.js";
import { expand, expandAsked, withoutWithheld } from "../../io/expand.js";
import type { RequirementMatch } from "../../links/governing.js";
import type { DiffTask } from "../../links/tasks-of-diff.js";
import type { ShownText } from "../../privacy/shown-text.js";
import { type Brief, briefOf, withTerms } from "../../ranking/brief.js";
import type { Scores } from "../../ranking/scores.js";
import { type Consultant, helpedBy } from "../../ranking/with-ranker.js";
import { hasSignOfRequirements } from "../../requirements/requirement-index.js";
import { nextTask } from "../../tasks/next-task.js";
import { roleFinder, rolesOf } from "../../tree/roles.js";
import { resolveSeed } from "../../tree/seeds.js";
import type { SpecSettings } from "../../tree/settings.js";
import {
  openQuietly,
  type Snapshot,
  takeSnapshot,
  warnOfBroken,
  warnOfFrontMatter,
  withOuterIds,
} from "../../tree/snapshot.js";
import { findNeighbours, type Origin } from "../../work/neighbours.js";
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
  readonly noGuess: boolean;
  /** In a review, a task among the seeds is the diff's. The `diff` is read already, and a part of it is told the `tasks` of the whole. */
  readonly review?: { readonly diff: Diff; readonly tasks?: readonly WorkTask[] };
}

/** A diff may tick any number of tasks. So many of them choose its passages, and the diff itself shows the rest. */
const STEERING_TASKS = 40;

/** A diff with its tasks: those that are known or given, or else those that it is found to do. */
async function briefOfDiff(
  snapshot: Snapshot,
  diff: Diff,
  { queries, noGuess, review }: Gathering,
  given: readonly Task[],
): Promise<Brief> {
  const { tasksOfDiff, tickedTasks } = await import("../../links/tasks-of-diff.js");
  const known = review?.tasks;
  if (known) {
    const ticked = tickedTasks(snapshot, diff).slice(0, STEERING_TASKS);
    const ofWhole = () => known.slice(0, STEERING_TASKS).flatMap(({ seed }) => resolveSeed(snapshot, seed).task ?? []);
    return {
      work: { kind: "diff", queries, tasks: known },
      tasks: ticked.length > 0 && known[0]?.by === "ticked" ? ticked : ofWhole(),
      diff,
    };
  }
  const found: DiffTask[] =
    given.length > 0
      ? given.map((task) => ({ task, by: "given" }))
      : tasksOfDiff(snapshot, diff).filter(({ by }) => !noGuess || by !== "guessed");
  const namers = new Map<Spec, ReturnType<typeof taskNamer>>();
  const tasks = found.map(({ task: { spec, place }, by }) => ({
    seed: `${spec.file}#${remember(namers, spec, () => taskNamer(spec, snapshot.settings.conventions))(place)}`,
    by,
  }));
  return {
    work: { kind: "diff", queries, tasks },
    tasks: found.slice(0, STEERING_TASKS).map(({ task }) => task),
    diff,
  };
}

/** The requirements that a diff's prompt may have for governing it. A larger diff has words enough to find more by. */
const MATCHES = { ofSmall: 40, least: 3, ofFile: 2, groups: 8 };

async function matchesOfDiff(snapshot: Snapshot, diff: Diff): Promise<RequirementMatch[]> {
  const [{ requirementsGoverning }, { placesOfDiff }] = await Promise.all([
    import("../../links/governing.js"),
    import("../../links/code-places.js"),
  ]);
  const most = isSmall(diff) ? MATCHES.ofSmall : MATCHES.least + MATCHES.ofFile * diff.files.length;
  const search = isSmall(diff) ? {} : { mostGroups: MATCHES.groups, isTiedOnly: true };
  return requirementsGoverning(snapshot, placesOfDiff(snapshot, diff), search).slice(
    0,
    Math.min(most, MATCHES.ofSmall),
  );
}

/** The config's `always` files, of which a missing one is a warning, and then those that were asked for. */
async function alwaysFiles(snapshot: Snapshot, asked: readonly string[]): Promise<Spec[]> {
  const { settings } = snapshot;
  const { root, always, bases, warn } = settings;
  const specs: Spec[] = [];
  for (const pattern of always) {
    const { paths, isSingle } = await expand(pattern, [root]);
    if (paths.length === 0) warn(`no file matches "${pattern}" in prompt.context.always`);
    // A config comes with a repository, and so may a link that leads anywhere.
    const isMeant = isSingle && realPathOf(paths[0] as string) === paths[0];
    specs.push(
      ...(isMeant ? paths : withoutWithheld(paths, pattern, settings)).flatMap(
        (path) => openQuietly(snapshot, path) ?? [],
      ),
    );
  }
  for (const pattern of asked) {
    const { paths, isSingle } = await expandAsked(pattern, bases);
    specs.push(...(isSingle ? paths : withoutWithheld(paths, pattern, settings)).map(snapshot.open));
  }
  return specs;
}

/** The files that cannot be read are told of even if a seed fails, for one of them may be why. */
function seedsOf<Named>(snapshot: Snapshot, seeds: readonly string[], resolveAll: () => Named): Named {
  let thrown: unknown;
  try {
    return resolveAll();
  } catch (error) {
    thrown = error;
    // The ID of the seed may stand in front matter that was not read.
    warnOfFrontMatter(snapshot, snapshot.specs);
    const isProse = /\S+ \S+ \S|[?？]|[のはを]/.test(seeds.join(" ")) && !/[#/]/.test(seeds.join());
    if (isProse && error instanceof IoriPromptError && error.code === "SEED_NOT_FOUND")
      error.message = lines(error.message, "Give a question with --query, or a task in your own words with --task.");
    throw error;
  } finally {
    warnOfBroken(snapshot, thrown);
  }
}

const asSeed = (task: Task) => ({ specs: [task.spec], task });

/** True for the specs that have one of the roles. */
function roleFilter(roles: readonly string[] | undefined, snapshot: Snapshot): (spec: Spec) => boolean {
  const [known, roleOf] = [rolesOf(snapshot.settings.roles), roleFinder(snapshot)];
  const unknown = roles?.find((role) => !known.includes(role));
  if (unknown !== undefined)
    throw new IoriPromptError("USAGE", lines(`unknown role "${unknown}"`, suggest(unknown, known)));
  return (spec) => !roles || roles.includes(roleOf(spec));
}

async function gatherCode(
  snapshot: Snapshot,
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
  const files = await findCode(snapshot, brief, scores, new Set(specs.map(({ file }) => file)));
  return [...(codeMap ? [codeMapItems(files)] : []), ...(withCode ? [codeItems(files, brief.tasks[0]?.spec.id)] : [])];
}

/** Adds the requirements that override those of the items, and for a change to requirements the earlier ones that it may override. */
async function withWhatHoldsToday(snapshot: Snapshot, items: readonly ContextItem[], { diff, tasks }: Brief) {
  const editsSpecs = diff?.files.some(({ file }) => snapshot.at(file));
  const all =
    diff && editsSpecs ? (await import("./with-earlier.js")).withEarlierRequirements(snapshot, items, diff) : items;
  const hasRequirements = all.some(({ file }) => hasSignOfRequirements(snapshot, snapshot.at(file) as Spec));
  return hasRequirements ? (await import("./with-overrides.js")).withOverriding(snapshot, all, tasks) : all;
}

/** The seeds, the `always` files, the neighbours and what a search finds, each cut into sections or passages. */
export async function gather(
  seeds: readonly string[],
  options: Gathering,
  settings: SpecSettings,
): Promise<{ result: { brief: Brief; items: ContextItem[] }; shown: ShownText[] }> {
  const { depth, packedOnly } = options;
  const snapshot = takeSnapshot(settings);
  const hasRole = roleFilter(options.roles, snapshot);
  const named = seedsOf(snapshot, seeds, () =>
    options.next ? [asSeed(nextTask(snapshot, seeds))] : seeds.map((seed) => resolveSeed(snapshot, seed)),
  );
  const tasks = named.flatMap(({ task }) => task ?? []);
  // A task has its subtasks in its text already.
  const isPartOf = (task: Task, other: Task) =>
    other.spec === task.spec && other.place !== task.place && other.blocks.some((block) => holds(block, task.place));
  const given = options.diff ? tasks : tasks.filter((task) => !tasks.some((other) => isPartOf(task, other)));
  const { diff, queries, review } = options;
  const stated =
    diff && (review || (given.length === 0 && !options.task))
      ? await briefOfDiff(snapshot, diff, options, given)
      : briefOf(given, diff, queries, options.task);
  const terms = isRanked(stated.work) ? options.terms : [];
  if (terms.length < options.terms.length)
    settings.warn("terms have no effect on a whole spec: they steer the search for a task, a question or a diff");

  const matches = diff && (await matchesOfDiff(snapshot, diff)).filter(({ requirement }) => hasRole(requirement.spec));
  const brief = await helpedBy(options.consultant, snapshot, {
    ...withTerms(stated, terms),
    matches,
    withCode: options.withCode,
  });
  for (const { spec, place, isDone } of brief.work.kind === "task" ? brief.tasks : []) {
    if (isDone && isTask(place, settings.conventions))
      settings.warn(`the task at ${spec.file}:${place.start + 1} is already marked as done`);
  }

  const seedSpecs = [...new Set(named.flatMap(({ specs, task }) => (task && brief.work.kind === "diff" ? [] : specs)))];
  const asked = new Map<Spec, Origin>(seedSpecs.map((spec) => [spec, { via: "seed", distance: 0 }]));
  for (const spec of await alwaysFiles(snapshot, options.always))
    remember(asked, spec, () => ({ via: "always", distance: 0 }));
  const isWanted = (spec: Spec) => !asked.has(spec) && hasRole(spec) && (depth > 0 || named.length === 0);
  const searched = isRanked(brief.work) ? withOuterIds(snapshot) : snapshot;
  // A search finds what links back to a task's file, if that is related to the task.
  const lists = [...new Set(brief.tasks.map(({ spec }) => spec))].filter((spec) => !asked.has(spec));
  const chosen = new Map<Spec, Origin>([
    ...asked,
    ...findNeighbours(searched, [...seedSpecs, ...lists], depth, isWanted, !isRanked(brief.work)),
    ...lists.map((spec) => [spec, { via: "task", distance: 1 }] as const),
  ]);

  const maker = itemMaker(snapshot, packedOnly);
  const { items, scores } = isRanked(brief.work)
    ? await itemsForWork(searched, brief, chosen, maker, isWanted)
    : { items: itemsForSpec(snapshot, brief, chosen, maker), scores: new Map() };
  for (const { file } of items.filter((item) => isSeed(item) && item.sections.length === 0)) {
    settings.warn(`the seed ${file} has no ${packedOnly ? "section that the section schema keeps" : "text"}`);
  }
  const filled = await withWhatHoldsToday(
    snapshot,
    items.filter((item) => item.sections.length > 0 || isSeed(item)),
    brief,
  );
  const shown = filled.map((item) => ({ spec: snapshot.at(item.file) as Spec, lines: item.sections, data: item }));
  warnOfFrontMatter(
    snapshot,
    shown.map(({ spec }) => spec),
  );

  const found = await gatherCode(snapshot, brief, scores, filled, options);
  const hasVerdicts = named.length > 0 && statOf(join(settings.root, AUDIT_FILE));
  const judged =
    hasVerdicts &&
    (await import("./verdict-items.js")).verdictItems(
      snapshot,
      named,
      found.flatMap((each) => each.items),
    );
  const code = [...found, ...toList(judged || undefined)];
  const ofCode = code.flatMap((each) => each.items);
  if (isRanked(brief.work) && (ofCode.length === 0 || brief.diff)) await expectMatches(brief, scores, snapshot);
  return { result: { brief, items: [...filled, ...ofCode] }, shown: [...shown, ...code.flatMap((each) => each.shown)] };
}
