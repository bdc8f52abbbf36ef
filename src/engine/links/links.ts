// What is linked to each requirement.

import { hasLine } from "../../core/base/blocks.js";
import { groupBy, present, remember } from "../../core/base/data.js";
import { kindAt, type SourceFile, sourcesOf } from "../code/source-files.js";
import { documentOf, textOfLines } from "../documents/document.js";
import type { Task } from "../documents/tasks.js";
import type { TextFile } from "../privacy/text-file.js";
import { recordOf } from "../record/record-file.js";
import { verdictOf } from "../record/verdicts.js";
import type { Requirement } from "../requirements/read-requirements.js";
import { meaningFinder, requirementsOf, type Surroundings } from "../requirements/requirement-index.js";
import type { Mention } from "../requirements/requirement-mentions.js";
import { fileFinder } from "../tasks/named-files.js";
import { roleFinder } from "../tree/roles.js";
import type { Snapshot } from "../tree/snapshot.js";
import { isArchived } from "../tree/text-kinds.js";
import { type Citers, citersAmong } from "./citers.js";
import { type CitingSource, citationsInCode, citingAmong } from "./code-citations.js";
import { requirementGroupsOf } from "./groups.js";
import type { TraceLink } from "./result.js";
import { filesOfTasks, historyOfLists, type ListHistory, type TaskFiles } from "./task-files.js";

export interface Links {
  readonly of: ReadonlyMap<Requirement, readonly TraceLink[]>;
  readonly tasks: readonly Task[];
  readonly taskFiles: TaskFiles;
  /** The references of specs and of code that lead nowhere. */
  readonly dangling: readonly { readonly spec: TextFile; readonly mention: Mention }[];
}

const ORDER = ["spec", "task", "code", "test"];

const inOrder = (own: ReadonlyMap<string, TraceLink>) =>
  [...own.values()].sort(
    (a, b) => Number(a.ambiguous ?? 0) - Number(b.ambiguous ?? 0) || ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind),
  );

interface Scope {
  /** Only the links of these are complete, and less is read. */
  readonly wanted?: readonly Requirement[];
  /** Leaves out the code that may cite another feature's requirement. Where each feature has an FR-001, that is most links. */
  readonly isSureOnly?: boolean;
}

/** The links that somebody wrote down, of some requirements. */
export function traceLinksOf(
  snapshot: Snapshot,
  requirements: readonly Requirement[],
  { wanted, isSureOnly }: Scope = {},
): Links {
  const citers = citersAmong(snapshot, requirements, wanted);
  const { sources } = sourcesOf(snapshot);
  const citing = citingAmong(snapshot, sources.filter(citers.mayCite), citers.hint);
  return linksFrom(snapshot, citers, { sources, citing, isSureOnly }, historyOfLists(snapshot, citers.followed));
}

interface Code extends Pick<Scope, "isSureOnly"> {
  readonly sources: readonly SourceFile[];
  readonly citing: readonly CitingSource[];
}

function linksFrom(
  snapshot: Snapshot,
  citers: Citers,
  { sources, citing, isSureOnly }: Code,
  history: ListHistory,
): Links {
  const { conventions } = snapshot.settings;
  const { requirements, wanted, features, tasks, isWanted } = citers;
  const meaningOf = meaningFinder(snapshot, requirements);
  const defined = new Set(requirementsOf(snapshot));
  const tasksOf = groupBy(tasks, ({ spec }) => [spec]);
  const byFile = new Map(sources.map((source) => [source.file, source]));
  const taskFiles = filesOfTasks(snapshot, citers.followed, new Set(byFile.keys()), history);
  const links = new Map<Requirement, Map<string, TraceLink>>();
  const dangling: Links["dangling"][number][] = [];

  const kindOf = (file: string, line = 1) => kindAt(byFile.get(file) as SourceFile, line);
  /** A place is linked once, by what says the most: that comes first, unless it was ambiguous. */
  const link = (linked: readonly Requirement[], found: TraceLink) => {
    const key = found.by === "cites" || found.by === "audit" ? `${found.file}:${found.line}` : found.file;
    for (const requirement of linked) {
      const own = remember(links, requirement, () => new Map<string, TraceLink>());
      const known = own.get(key);
      const isBetter =
        known && !found.ambiguous && (known.ambiguous || (known.by === "commit" && found.by === "names"));
      if (!known || isBetter) own.set(key, found);
    }
  };
  const meaningsOf = ({ mentions, ...setting }: Surroundings & { mentions: readonly Mention[] }) =>
    [...groupBy(mentions, ({ line }) => [line]).values()].flatMap((beside) =>
      beside.map((mention) => ({ mention, ...meaningOf(mention, setting, beside) })),
    );

  const find = fileFinder(snapshot, [...byFile.keys()]);
  for (const requirement of wanted ?? requirements) {
    const { spec, block } = requirement;
    for (const file of find(textOfLines(documentOf(spec), block), spec.file).found)
      if (byFile.has(file)) link([requirement], { kind: kindOf(file), file, line: 1, by: "names" });
  }
  for (const citer of citers.specs) {
    const { spec } = citer;
    for (const { mention, requirements: meant, isAmbiguous, isDangling } of meaningsOf(citer)) {
      const { line } = mention;
      const within = tasksOf.get(spec)?.findLast(({ place }) => hasLine(place, line));
      // Some toolkits cite in a file's front matter, for all its tasks.
      const isCarried =
        !within && spec.style?.carried?.includes(mention.written) && line < (tasksOf.get(spec)?.[0]?.place.start ?? 0);
      const byTasks = isCarried ? (tasksOf.get(spec) ?? []) : [within];
      // A heading such as "Requirement 2" is where its criteria are defined.
      const isDefinition = meant.some(
        (each) =>
          each.spec === spec &&
          ([each.block, ...(each.twins ?? [])].some((block) => hasLine(block, line)) ||
            (each.keys[0] !== mention.keys[0] && line <= each.block.start)),
      );
      if (isDangling) dangling.push({ spec, mention });
      const doubt = present({ ambiguous: isAmbiguous || undefined }) as Pick<TraceLink, "ambiguous">;
      // What is archived says nothing of a requirement that is live.
      const linked = meant.filter((each) => !isArchived(spec, conventions) || isArchived(each.spec, conventions));
      for (const task of isDefinition ? [] : byTasks) {
        if (!task) {
          link(linked, { kind: "spec", file: spec.file, line, by: "cites", ...doubt });
          continue;
        }
        const first = task.place.start + 1;
        link(linked, { kind: "task", file: spec.file, line: first, by: "cites", done: task.isDone, ...doubt });
        for (const { file, by, commit } of isAmbiguous ? [] : (taskFiles.files.get(task) ?? []))
          link(linked, {
            kind: kindOf(file),
            file,
            line: 1,
            by,
            task: `${spec.file}:${first}`,
            ...present({ commit }),
          });
      }
    }
  }
  // The tasks of the other features were not read, so their specs say whether they name a file too.
  const featuresAt = (file: string) => {
    const own = taskFiles.features.get(file);
    const rivals = wanted
      ? requirementGroupsOf(snapshot).filter(
          ({ path, context }) =>
            !features.has(path) &&
            context.some(
              (spec) =>
                roleFinder(snapshot)(spec) === "task" && spec.bytes.includes(file.split("/").slice(-2).join("/")),
            ),
        )
      : [];
    return new Map([...rivals.map(({ path }) => [path, true] as const), ...(own ?? [])]);
  };
  for (const { source, mention, requirements: meant, isAmbiguous, isDangling } of citationsInCode(
    snapshot,
    citing,
    featuresAt,
    { more: requirements.filter((each) => !defined.has(each)), isWanted },
  )) {
    const { file } = source;
    if (isDangling) dangling.push({ spec: source, mention });
    if (isAmbiguous && isSureOnly) continue;
    link(meant, {
      kind: kindOf(file, mention.line),
      file,
      line: mention.line,
      by: "cites",
      ...(isAmbiguous && { ambiguous: true }),
    });
  }
  for (const requirement of recordOf(snapshot) ? (wanted ?? requirements) : []) {
    const status = verdictOf(snapshot, requirement);
    for (const { file, line, isLost } of status && !status.isReworded ? status.evidence : [])
      if (!isLost && byFile.has(file)) link([requirement], { kind: kindOf(file, line), file, line, by: "audit" });
  }
  return {
    of: new Map(Array.from(links, ([requirement, own]) => [requirement, inOrder(own)])),
    tasks,
    taskFiles,
    dangling,
  };
}

/** The code and the tests that are surely linked to a requirement. */
export const sureLinksIn =
  (links: Links) =>
  (requirement: Requirement): TraceLink[] =>
    (links.of.get(requirement) ?? []).filter(
      ({ kind, ambiguous }) => (kind === "code" || kind === "test") && !ambiguous,
    );

export function citedByTasks(snapshot: Snapshot, all: readonly Requirement[], tasks: readonly Task[]): Requirement[] {
  const isOfTask = ({ kind, file, line, ambiguous }: TraceLink) =>
    kind === "task" && !ambiguous && tasks.some(({ spec, place }) => spec.file === file && hasLine(place, line));
  const links =
    tasks.length > 0
      ? linksFrom(
          snapshot,
          citersAmong(snapshot, all),
          { sources: [], citing: [] },
          { patches: [], commits: new Map() },
        ).of
      : undefined;
  return all.filter((each) => links?.get(each)?.some(isOfTask));
}
