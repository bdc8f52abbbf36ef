import { present, toList } from "../../../core/base/data.js";
import { IoriPromptError, lines } from "../../../core/base/error.js";
import type { Diff } from "../../../core/diff/diff.js";
import { expectOption } from "../../../core/schema/options.js";
import { codeOf } from "../../code/source-files.js";
import { documentOf, trimmed } from "../../documents/document.js";
import { firstLineOf } from "../../documents/places.js";
import type { Task } from "../../documents/tasks.js";
import { danglingReferences, duplicateIds, missingFiles, untasked } from "../../links/gaps.js";
import { type Links, traceLinksOf } from "../../links/links.js";
import type { Trace, TracedRequirement, TracedTask, TraceLink } from "../../links/result.js";
import { withSecretsMasked } from "../../privacy/mask-specs.js";
import { type SecretsMode, withSecretsMode } from "../../privacy/policy.js";
import { mayHoldSecret } from "../../privacy/secrets.js";
import type { Requirement } from "../../requirements/read-requirements.js";
import { requirementsOf } from "../../requirements/requirement-index.js";
import { whyNoRequirements } from "../../tasks/nothing-found.js";
import { innermost } from "../../tasks/task-lists.js";
import { noSpecs } from "../../tree/seeds.js";
import type { SpecSettings } from "../../tree/settings.js";
import { readTree, type Tree, warnOfBroken } from "../../tree/tree.js";
import { type DiffOptions, readDiff } from "../../work/read-diff.js";
import { tickedTasks } from "../../work/tasks-of-diff.js";
import { targetOf, targetOfDiff } from "./targets.js";

/** The options of `project.trace`. */
export interface TraceOptions extends DiffOptions {
  secrets?: SecretsMode;
}

export interface Traced {
  readonly result: Trace;
  /** It is of a whole feature or project. */
  readonly isOverview: boolean;
}

function rowOf({ id, spec, block, text }: Requirement, links: readonly TraceLink[]): TracedRequirement {
  const { start, end } =
    block.end > block.start ? trimmed(documentOf(spec), block) : { ...block, end: block.start + 1 };
  return { id, file: spec.file, start_line: start + 1, end_line: end, text, links };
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
  isMeant: (file: string) => boolean,
  among: readonly Requirement[],
  links: Links,
  ticked: readonly Task[],
) {
  const ticks = new Set(ticked.map(({ place }) => place));
  const tasks = innermost(links.tasks).flatMap((task): TracedTask[] => {
    const { spec, place, isDone: done } = task;
    const by = links.taskFiles.files.get(task)?.find(({ file }) => isMeant(file))?.by;
    const row = { file: spec.file, line: place.start + 1, text: firstLineOf(spec, place), done };
    return ticks.has(place) ? [{ ...row, by: by ?? "commit", ticked: true }] : by ? [{ ...row, by }] : [];
  });
  const byPlace = new Map(tasks.map((task) => [`${task.file}:${task.line}`, task]));
  const taskOf = ({ kind, file, line }: TraceLink) => (kind === "task" ? byPlace.get(`${file}:${line}`) : undefined);
  const rows = among.flatMap((requirement) => {
    const own = links.of.get(requirement) ?? [];
    return own.some((link) => isMeant(link.file) || taskOf(link)?.ticked)
      ? rowOf(
          requirement,
          own.filter((link) => isMeant(link.file) || taskOf(link)),
        )
      : [];
  });
  const isSure = (row: TracedRequirement) => Number(row.links.some(({ ambiguous }) => !ambiguous));
  return { tasks, rows: rows.sort((a, b) => isSure(b) - isSure(a)) };
}

function traceIn(tree: Tree, name: string | undefined, changes: Diff | undefined): Traced {
  const defined = requirementsOf(tree);
  const target = changes ? targetOfDiff(tree, defined, changes) : targetOf(tree, defined, name);
  const sources = codeOf(tree).sources;
  const links = traceLinksOf(tree, [...new Set([...defined, ...target.requirements])], sources);
  const rows = target.requirements.map((requirement) => {
    const own = links.of.get(requirement) ?? [];
    return changes
      ? {
          ...rowOf(
            requirement,
            own.filter((link) => !isTouched(link, changes)),
          ),
          changed: true as const,
        }
      : rowOf(requirement, own);
  });
  const others = defined.filter((each) => !target.requirements.includes(each));
  const ofFiles = target.files && behind(target.files, others, links, changes ? tickedTasks(tree, changes) : []);
  const open = untasked(
    tree,
    defined,
    changes ? [] : target.requirements.filter((each) => defined.includes(each)),
    links,
  );
  const { specs } = target;
  const files = sources.map(({ file }) => file);
  const result = {
    requirements: [...rows, ...(ofFiles?.rows ?? [])],
    gaps: [
      ...open.gaps,
      ...duplicateIds(changes ? [] : target.requirements),
      ...(specs ? [...missingFiles(tree, links, files, specs), ...danglingReferences(tree, links, specs)] : []),
    ],
    ...present({ tasks: ofFiles?.tasks }),
    notes: [
      ...links.taskFiles.notes,
      ...open.notes,
      ...(specs && rows.length === 0
        ? [lines("no requirements were found", ...whyNoRequirements(tree, tree.specs.filter(specs)))]
        : []),
    ],
  };
  return { result, isOverview: specs !== undefined };
}

/** The links of a requirement, a source file, a feature, a diff or, with none of these, of the whole project. */
export async function traceOf(
  name: string | undefined,
  options: TraceOptions,
  configured: SpecSettings,
): Promise<Traced> {
  expectOption("target", name, typeof name === "string" && name !== "", "an ID, a seed or a path");
  const settings = withSecretsMode(configured, options.secrets);
  const diff = readDiff(options, settings);
  if (diff && name !== undefined) throw new IoriPromptError("USAGE", "trace a target or a diff, not both");
  return withSecretsMasked(settings, (masking) => {
    const tree = readTree(masking);
    if (tree.specs.length === 0) throw noSpecs(tree);
    warnOfBroken(tree);
    const traced = traceIn(tree, name, diff);
    const { result } = traced;
    for (const note of result.notes) masking.warn(note);
    // Only single lines are shown, and to scan those is far less than to scan their files.
    const texts = [
      ...result.requirements,
      ...(result.tasks ?? []),
      ...result.gaps.map(({ file, message }) => ({ file, text: message })),
    ];
    const isSuspect = (some: typeof texts) =>
      mayHoldSecret(some.map(({ text }) => text).join("\n"), { ...settings, isFragment: true });
    const suspects = isSuspect(texts) ? texts.filter((each) => isSuspect([each])) : [];
    return {
      result: traced,
      shown: suspects.flatMap(({ file, text }) =>
        toList(tree.at(file)).map((spec) => ({ spec, lines: [], data: text })),
      ),
    };
  });
}
