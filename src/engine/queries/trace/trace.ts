import { groupBy, present, toList } from "../../../core/base/data.js";
import { IoriPromptError } from "../../../core/base/error.js";
import type { Diff } from "../../../core/diff/diff.js";
import { expectOption } from "../../../core/schema/options.js";
import { sourcesOf } from "../../code/source-files.js";
import { firstLineOf } from "../../documents/places.js";
import type { Task } from "../../documents/tasks.js";
import type { CodePlace } from "../../links/code-places.js";
import { gapsOfDiff } from "../../links/diff-gaps.js";
import { danglingReferences, duplicateIds, missingFiles, untasked } from "../../links/gaps.js";
import { bestMatches } from "../../links/governing.js";
import { requirementGroupsOf } from "../../links/groups.js";
import { judgedFields } from "../../links/judged.js";
import { type LikelyPlace, likelyFinder } from "../../links/likely.js";
import { citedByTasks, type Links, sureLinksIn, traceLinksOf } from "../../links/links.js";
import { placesOfEdited } from "../../links/old-values.js";
import { describeReasons } from "../../links/reasons.js";
import type {
  GoverningRequirement,
  LikelyLink,
  Trace,
  TracedRequirement,
  TracedTask,
  TraceLink,
} from "../../links/result.js";
import { type SecretsMode, withSecretsMode } from "../../privacy/policy.js";
import { withSecretsReported } from "../../privacy/shown-text.js";
import { fullNameOf } from "../../record/identity.js";
import type { Requirement } from "../../requirements/read-requirements.js";
import { placeOfRequirement, requirementsAmong, requirementsOf } from "../../requirements/requirement-index.js";
import { noRequirementsText } from "../../tasks/nothing-found.js";
import { innermost } from "../../tasks/task-lists.js";
import { featureOf } from "../../tree/features.js";
import { noSpecs } from "../../tree/seeds.js";
import type { SpecSettings } from "../../tree/settings.js";
import { type Snapshot, takeSnapshot, warnOfBroken, warnOfFrontMatter } from "../../tree/snapshot.js";
import { type DiffOptions, readDiff } from "../../work/read-diff.js";
import { placesNamed, targetOf, targetOfDiff } from "./targets.js";

/** The options of `project.trace`. */
export interface TraceOptions extends DiffOptions {
  /** Gives the likely code and tests of each requirement of the whole project too. */
  likely?: boolean;
  /** How many governing requirements. The default is 10 for one place, and more for a larger change. */
  limit?: number;
  secrets?: SecretsMode;
}

/** What a shell will do with a trace. The `text` of an overview only counts the sure links. */
export type Purpose = "text";

export interface Traced {
  readonly result: Trace;
  /** It is of a whole feature or project. */
  readonly isOverview: boolean;
}

function rowOf(snapshot: Snapshot, requirement: Requirement, links: readonly TraceLink[]): TracedRequirement {
  const names = { feature: featureOf(snapshot, requirement.spec).path, target: fullNameOf(requirement) };
  return { ...placeOfRequirement(requirement), ...names, ...judgedFields(snapshot, requirement), links };
}

/** Code is touched by any change of its file, and a spec or a task only by one of its own line. */
function isTouched({ kind, file, line }: TraceLink, { files }: Diff): boolean {
  const isCode = kind === "code" || kind === "test";
  return files.some(
    (change) => change.file === file && (isCode || change.rows.some((row) => row.mark === "+" && row.line === line)),
  );
}

/** The tasks and the requirements behind some source files. */
function behind(
  snapshot: Snapshot,
  isMeant: (file: string) => boolean,
  among: readonly Requirement[],
  links: Links,
  ticked: readonly Task[],
  isDiff: boolean,
) {
  const ticks = new Set(ticked.map(({ place }) => place));
  const leaves = new Set(innermost(links.tasks));
  const tasks = links.tasks
    .filter((task) => leaves.has(task) || ticks.has(task.place))
    .flatMap((task): TracedTask[] => {
      const { spec, place, isDone: done } = task;
      const by = links.taskFiles.files.get(task)?.find(({ file }) => isMeant(file))?.by;
      const row = { file: spec.file, line: place.start + 1, text: firstLineOf(spec, place), done };
      return ticks.has(place)
        ? [{ ...row, by: by ?? (isDiff ? "commit" : "names"), ...(isDiff && { ticked: true }) }]
        : by
          ? [{ ...row, by }]
          : [];
    });
  const byPlace = new Map(tasks.map((task) => [`${task.file}:${task.line}`, task]));
  const asked = new Set(ticked.map(({ spec, place }) => byPlace.get(`${spec.file}:${place.start + 1}`)));
  const taskOf = ({ kind, file, line }: TraceLink) => (kind === "task" ? byPlace.get(`${file}:${line}`) : undefined);
  const rows = among.flatMap((requirement) => {
    const own = links.of.get(requirement) ?? [];
    return own.some((link) => isMeant(link.file) || (taskOf(link) && asked.has(taskOf(link))))
      ? rowOf(
          snapshot,
          requirement,
          own.filter((link) => isMeant(link.file) || taskOf(link)),
        )
      : [];
  });
  const isSure = (row: TracedRequirement) => Number(row.links.some(({ ambiguous }) => !ambiguous));
  return { tasks, rows: rows.sort((a, b) => isSure(b) - isSure(a)) };
}

function governingOf(snapshot: Snapshot, places: readonly CodePlace[], limit?: number): GoverningRequirement[] {
  return bestMatches(snapshot, places, limit).map(({ requirement, score, reasons, isSure, place }) => {
    const { links: _, feature: _feature, target: _target, ...row } = rowOf(snapshot, requirement, []);
    return {
      ...row,
      score,
      reasons: describeReasons(reasons),
      ...(isSure && { sure: true }),
      at: `${place.file}:${place.line}`,
    };
  });
}

const asLink = ({ kind, source, block, score, reasons }: LikelyPlace): LikelyLink => ({
  kind,
  file: source.file,
  start_line: block.start + 1,
  end_line: block.end,
  score,
  reasons: describeReasons(reasons),
});

/** The rows of the requirements that were asked for, or that a diff edits. */
function rowsOf(
  snapshot: Snapshot,
  requirements: readonly Requirement[],
  links: Links,
  diff: Diff | undefined,
  withLikely: boolean,
): TracedRequirement[] {
  const linksOf = sureLinksIn(links);
  const likelyOf =
    withLikely &&
    requirements.length > 0 &&
    (diff
      ? placesOfEdited(snapshot, requirements, diff, { linksOf })
      : likelyFinder(snapshot, requirements, { linksOf }));
  return requirements.map((requirement) => {
    const own = links.of.get(requirement) ?? [];
    const likely =
      likelyOf &&
      [...groupBy(likelyOf(requirement), ({ kind }) => [kind]).values()]
        .flatMap((some) => some.slice(0, 5))
        .map(asLink);
    const row = rowOf(snapshot, requirement, diff ? own.filter((link) => !isTouched(link, diff)) : own);
    return {
      ...row,
      ...(likely && { likely }),
      ...(diff && { changed: true, touched: own.filter((link) => isTouched(link, diff)) }),
    };
  });
}

/** "Nothing governs this" must not hide that we could read no requirement at all. */
function noteOfNoRequirements(snapshot: Snapshot): string[] {
  const hasSome = requirementGroupsOf(snapshot).some(({ specs }) => requirementsAmong(snapshot, specs).length > 0);
  return hasSome ? [] : [noRequirementsText(snapshot, snapshot.specs)];
}

function traceIn(
  snapshot: Snapshot,
  name: string | undefined,
  diff: Diff | undefined,
  options: TraceOptions & { purpose?: Purpose },
): Traced {
  const ofPlaces = (places: readonly CodePlace[]) => ({
    result: {
      requirements: [],
      gaps: [],
      governing: governingOf(snapshot, places, options.limit),
      notes: noteOfNoRequirements(snapshot),
    },
    isOverview: false,
  });
  const lines = name !== undefined && placesNamed(snapshot, name);
  if (lines) return ofPlaces(lines);
  const defined = requirementsOf(snapshot);
  const target = diff ? targetOfDiff(snapshot, defined, diff) : targetOf(snapshot, defined, name);
  const { specs, files, places, tasks } = target;
  const requirements = tasks && !diff ? citedByTasks(snapshot, defined, tasks) : target.requirements;
  if (places && !files) return ofPlaces(places);

  const isNarrow = name !== undefined && !files && !tasks && !specs;
  const links = traceLinksOf(snapshot, [...new Set([...defined, ...requirements])], {
    wanted: isNarrow ? requirements : undefined,
    isSureOnly: specs && options.purpose === "text",
  });
  const rows = rowsOf(
    snapshot,
    requirements,
    links,
    diff,
    options.likely ?? (name !== undefined || diff !== undefined),
  );
  const asked = new Set(requirements);
  const others = defined.filter((each) => !asked.has(each));
  const ofFiles =
    (files ?? tasks) && behind(snapshot, files ?? (() => false), others, links, tasks ?? [], diff !== undefined);
  const open = untasked(snapshot, defined, diff ? [] : defined.filter((each) => asked.has(each)), links);
  const paths = sourcesOf(snapshot).sources.map(({ file }) => file);
  const none = rows.length === 0 && specs;
  const result = {
    requirements: [...rows, ...(ofFiles?.rows ?? [])],
    gaps: [
      ...open.gaps,
      ...duplicateIds(diff ? [] : requirements),
      ...(diff ? gapsOfDiff(snapshot, diff, tasks ?? [], () => links) : []),
      ...(specs ? [...missingFiles(snapshot, links, paths, specs), ...danglingReferences(snapshot, links, specs)] : []),
    ],
    ...present({ governing: places && governingOf(snapshot, places, options.limit), tasks: ofFiles?.tasks }),
    notes: [
      ...links.taskFiles.notes,
      ...open.notes,
      ...(none
        ? [noRequirementsText(snapshot, snapshot.specs.filter(none))]
        : specs
          ? []
          : noteOfNoRequirements(snapshot)),
    ],
  };
  return { result, isOverview: specs !== undefined };
}

/** The links of a requirement, a source file, a feature, a diff or, with none of these, of the whole project. */
export async function traceOf(
  name: string | undefined,
  options: TraceOptions,
  configured: SpecSettings,
  purpose?: Purpose,
): Promise<Traced> {
  expectOption("target", name, typeof name === "string" && name !== "", "an ID, a seed or a path");
  const settings = withSecretsMode(configured, options.secrets);
  const diff = readDiff(options, settings);
  if (diff && name !== undefined) throw new IoriPromptError("USAGE", "trace a target or a diff, not both");

  return withSecretsReported(settings, (masking) => {
    const snapshot = takeSnapshot(masking);

    warnOfBroken(snapshot);
    if (snapshot.specs.length === 0) throw noSpecs(snapshot);
    const traced = traceIn(snapshot, name, diff, { ...options, purpose });
    const { result } = traced;
    for (const note of result.notes) masking.warn(note);
    warnOfFrontMatter(
      snapshot,
      [...result.requirements, ...(result.governing ?? [])].flatMap(({ file }) => snapshot.at(file) ?? []),
    );
    const texts = [
      ...result.requirements,
      ...(result.tasks ?? []),
      ...(result.governing ?? []),
      ...result.gaps.map(({ file, message }) => ({ file, text: message })),
    ];
    return {
      result: traced,
      shown: texts.flatMap(({ file, text }) =>
        toList(snapshot.at(file)).map((spec) => ({ spec, lines: [], data: text })),
      ),
    };
  });
}
