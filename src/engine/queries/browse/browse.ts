// Finding one's way: the specs, the tasks, and the text of one place.

import { type Block, overlaps } from "../../../core/base/blocks.js";
import { groupBy, present, toList } from "../../../core/base/data.js";
import { IoriPromptError, lines } from "../../../core/base/error.js";
import { expectOption } from "../../../core/schema/options.js";
import { documentOf, trimmed } from "../../documents/document.js";
import { taskNamer } from "../../documents/find-task.js";
import { statusOf, titleOf } from "../../documents/identity.js";
import { passagesOf, sectionsOf } from "../../documents/passages.js";
import { firstLineOf, placesOf } from "../../documents/places.js";
import type { Spec } from "../../documents/spec.js";
import { isDone } from "../../documents/tasks.js";
import { type SecretsMode, withSecretsMode } from "../../privacy/policy.js";
import { type ShownText, withSecretsReported } from "../../privacy/shown-text.js";
import { definitionsOfId, isId } from "../../requirements/requirement-index.js";
import { nextTask } from "../../tasks/next-task.js";
import { whyNoTasks } from "../../tasks/nothing-found.js";
import { listsAmong, taskLists } from "../../tasks/task-lists.js";
import { allSpecs } from "../../tree/linked-contracts.js";
import { roleFinder } from "../../tree/roles.js";
import { namesSpec, noSpecs, resolveSeed, specsWithin } from "../../tree/seeds.js";
import type { SpecSettings } from "../../tree/settings.js";
import { type Snapshot, takeSnapshot, warnOfBroken, warnOfFrontMatter } from "../../tree/snapshot.js";
import { isArchived } from "../../tree/text-kinds.js";
import { linesOf, type Passage, passageOf } from "./passage-view.js";

/** A spec, as `list` gives it. */
export interface ListedSpec {
  readonly id: string;
  readonly file: string;
  readonly title: string;
  readonly role: string;
  readonly status?: string;
  readonly archived: boolean;
  readonly approx_tokens: number;
}

/** A task, as `tasks` gives it. */
export interface ListedTask {
  /** Gives this very task to `context`. */
  readonly seed: string;
  /** Its first line. */
  readonly text: string;
  readonly done: boolean;
  readonly file: string;
  /** Counted from 1. */
  readonly line: number;
  /** As `features` calls it. */
  readonly feature: string;
}

/** How far a feature has come. */
export interface FeatureProgress {
  /** Its folder, or a file that stands alone. Either is a seed. */
  readonly feature: string;
  readonly done: number;
  readonly total: number;
}

/** What `list`, `tasks` and `show` all take. */
export interface BrowseOptions {
  secrets?: SecretsMode;
}

/** Runs some work on a fresh reading of the tree, with what it shows masked. */
function browsing<Result>(
  seed: string | undefined,
  options: BrowseOptions,
  settings: SpecSettings,
  work: (snapshot: Snapshot) => { result: Result; shown: ShownText[] },
) {
  expectOption("seed", seed, typeof seed === "string" && seed !== "", "an ID or a path");
  return withSecretsReported(withSecretsMode(settings, options.secrets), (masking) => {
    const snapshot = takeSnapshot(masking);
    warnOfBroken(snapshot);
    const outcome = work(snapshot);
    warnOfFrontMatter(
      snapshot,
      outcome.shown.flatMap(({ spec }) => snapshot.at(spec.file) ?? []),
    );
    return outcome;
  });
}

/** Live specs first, then proposed changes, a tool's own files, and archives. */
export function listSpecs(
  seed: string | undefined,
  options: BrowseOptions,
  settings: SpecSettings,
): Promise<{ specs: ListedSpec[] }> {
  const { conventions } = settings;
  const later = [conventions.is.changes, conventions.is.boilerplate, conventions.is.archived];

  return browsing(seed, options, settings, (snapshot) => {
    const specs = seed === undefined ? allSpecs(snapshot) : [...specsWithin(snapshot, [seed])];
    if (specs.length === 0) throw noSpecs(snapshot);
    const rows = specs
      .map((spec) => ({ spec, place: later.findLastIndex((is) => is(spec.file)) }))
      .sort((a, b) => a.place - b.place)
      .map(({ spec }) => {
        const { id, file, bytes } = spec;
        const status = present({ status: statusOf(spec, conventions.statusSection) || undefined });
        const data = {
          id,
          file,
          title: titleOf(spec),
          role: roleFinder(snapshot)(spec),
          ...status,
          archived: isArchived(spec, conventions),
          approx_tokens: Math.ceil(bytes.length / 4),
        };
        return { spec, lines: [], data };
      });
    return { result: { specs: rows.map(({ data }) => data) }, shown: rows };
  });
}

export function listTasks(
  seed: string | undefined,
  options: BrowseOptions & { open?: boolean },
  settings: SpecSettings,
): Promise<{ tasks: ListedTask[]; features: FeatureProgress[] }> {
  const { conventions } = settings;
  return browsing(seed, options, settings, (snapshot) => {
    if (snapshot.specs.length === 0) throw noSpecs(snapshot);
    const live = taskLists(snapshot, toList(seed));
    // Between two milestones, all of a project's tasks are archived.
    const lists = live.length > 0 || seed !== undefined ? live : listsAmong(snapshot, snapshot.specs);
    const rows = lists.flatMap(({ feature, spec, tasks }) => {
      const nameOfTask = taskNamer(spec, conventions);
      return tasks.map((place) => {
        const line = place.start + 1;
        const data = {
          seed: `${spec.file}#${nameOfTask(place)}`,
          text: firstLineOf(spec, place),
          done: isDone(spec, place, conventions),
          file: spec.file,
          line,
          feature,
        };
        return { feature, spec, lines: [{ start_line: line, end_line: line }], data };
      });
    });
    if (rows.length === 0)
      snapshot.settings.warn(
        lines(
          "no tasks were found",
          ...whyNoTasks(
            snapshot,
            seed === undefined ? snapshot.specs : [...specsWithin(snapshot, [seed.replace(/#.*/, "")])],
          ),
        ),
      );
    const features = Array.from(
      groupBy(rows, ({ feature }) => [feature]),
      ([feature, own]) => ({
        feature,
        done: own.filter(({ data }) => data.done).length,
        total: own.length,
      }),
    );
    const shown = rows.filter(({ data }) => !options.open || (!data.done && live.length > 0));
    return { result: { tasks: shown.map(({ data }) => data), features }, shown };
  });
}

function outlineOf(spec: Spec, blocks: readonly Block[] | undefined): Passage[] {
  const headings = placesOf(spec).filter(
    (place) => place.kind === "heading" && (blocks?.some((block) => overlaps(block, place)) ?? true),
  );
  const passages =
    headings.length > 0
      ? headings.map((place) => linesOf(spec, place))
      : passagesOf(spec).map((excerpt) => passageOf(spec, excerpt));
  return passages.map(({ text: _text, table_header: _header, ...rest }) => rest);
}

/** A target's spec, and the lines of it that are meant, if not all. */
function resolveShown(snapshot: Snapshot, target: string): { spec: Spec; blocks?: readonly Block[] }[] {
  const [, name, first, last = first] = /^([^#]+):(\d+)(?:-(\d+))?$/.exec(target) ?? [];
  const defined = isId(target) && !namesSpec(snapshot, target) ? definitionsOfId(snapshot, target) : [];
  if (defined.length > 1)
    snapshot.settings.warn(`${target} is defined in ${defined.length} places. To pick one, give FEATURE#${target}`);
  if (defined.length > 0) return defined.map(({ spec, block }) => ({ spec, blocks: [block] }));
  const { specs, task } = resolveSeed(snapshot, name ?? target);
  const [spec] = specs as [Spec];
  if (!name) return specs.map((each) => ({ spec: each, blocks: task?.blocks }));
  const { end: count } = trimmed(documentOf(spec), { start: 0, end: documentOf(spec).lines.length });
  if (specs.length > 1) throw new IoriPromptError("USAGE", `${name} is a folder, and has no lines`);
  if (Number(first) < 1 || Number(first) > Math.min(Number(last), count)) {
    throw new IoriPromptError("USAGE", `${spec.file} has lines 1 to ${count}, and not ${first} to ${last}`);
  }
  return [{ spec, blocks: [{ start: Number(first) - 1, end: Math.min(Number(last), count) }] }];
}

export function showSpec(
  target: string,
  options: BrowseOptions & { outline?: boolean },
  settings: SpecSettings,
): Promise<{ passages: Passage[] }> {
  return browsing(target ?? "", options, settings, (snapshot) => {
    const shown = resolveShown(snapshot, target).map(({ spec, blocks }) => {
      const whole = () => sectionsOf(spec).map((excerpt) => passageOf(spec, excerpt));
      const data = options.outline
        ? outlineOf(spec, blocks)
        : (blocks?.map((block) => linesOf(spec, block)) ?? whole());
      return { spec, lines: options.outline ? [] : data, data };
    });
    return { result: { passages: shown.flatMap(({ data }) => data) }, shown };
  });
}

/** The seed of the task that `next` would take. */
export function nextSeed(seeds: readonly string[], settings: SpecSettings): string {
  const { spec, place } = nextTask(takeSnapshot(settings), seeds);
  return `${spec.file}#${taskNamer(spec, settings.conventions)(place)}`;
}
