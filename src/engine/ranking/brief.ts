import { present, sumOf, toList } from "../../core/base/data.js";
import { IoriPromptError } from "../../core/base/error.js";
import { enforce } from "../../core/base/limits.js";
import { isMarkdown, withoutEnding } from "../../core/base/names.js";
import { cleanText } from "../../core/base/text.js";
import type { Work } from "../../core/contracts/context.js";
import type { Diff } from "../../core/diff/diff.js";
import { withoutReferences } from "../documents/references.js";
import { isTask, ownTextOf, parentsOf, peersOf, type Task } from "../documents/tasks.js";
import type { RequirementMatch } from "../links/governing.js";
import { maskText } from "../privacy/mask-text.js";
import { fileFinder } from "../tasks/named-files.js";
import type { Conventions } from "../toolkits/merge.js";
import type { SpecSettings } from "../tree/settings.js";
import type { Snapshot } from "../tree/snapshot.js";
import { INDIRECT_WEIGHT, type Query, queryOf, type WeightedText } from "../words/query.js";
import type { Consultant } from "./with-ranker.js";

/** The work as the user gave it, read. */
export interface Brief {
  readonly work: Work;
  readonly tasks: readonly Task[];
  readonly diff: Diff | undefined;
  readonly consultant?: Consultant;
  /** Its code is shown, and will take most of the prompt. */
  readonly withCode?: boolean;
  /** The requirements that may govern what the diff changes, the best first. */
  readonly matches?: readonly RequirementMatch[];
}

/** Some of the work's text, and where it stands. */
export interface BriefText extends WeightedText {
  readonly task?: Task;
  /** Its references are followed. */
  readonly cites: boolean;
}

/** The first that applies decides the kind. The rest still steer the ranking. */
export function briefOf(
  tasks: readonly Task[],
  diff: Diff | undefined,
  queries: readonly string[],
  task?: string,
): Brief {
  const kind = tasks.length > 0 || task ? "task" : diff ? "diff" : queries.length > 0 ? "question" : "spec";
  return { work: { kind, queries, ...present({ task }) }, tasks, diff };
}

export const withTerms = (brief: Brief, terms: readonly string[]): Brief =>
  terms.length > 0 ? { ...brief, work: { ...brief.work, terms } } : brief;

/** A caller with no words to add may give an empty text. */
export function readTerms(terms: string | readonly string[] | undefined, settings: SpecSettings): string[] {
  return readQueries(
    toList(terms).filter((text) => text.trim() !== ""),
    settings,
  );
}

export function readQueries(query: string | readonly string[] | undefined, settings: SpecSettings): string[] {
  const queries = toList(query);

  enforce(
    "query",
    sumOf(queries, ({ length }) => length),
    "the query",
  );
  if (queries.some((text) => text.trim() === "")) throw new IoriPromptError("USAGE", "the query is empty");
  return queries.map((text) => maskText("the query", cleanText(text).trim(), settings));
}

function textsOfTask(task: Task, conventions: Conventions): BriefText[] {
  const { spec, text } = task;
  const parents = parentsOf(task).map((parent) => ({
    // The text under a heading is about more than this task.
    text:
      parent.kind === "heading" && !isTask(parent, conventions) ? parent.words : ownTextOf(spec, parent, conventions),
    weight: INDIRECT_WEIGHT ** 2,
    task,
    cites: true,
  }));
  return [{ text, weight: 1, task, cites: true }, ...parents];
}

function textsOfDiff({ header, files }: Diff): BriefText[] {
  const message = [header, ...files.map(({ trailer = "" }) => trailer)]
    .join("\n")
    .replace(/^(?:commit \w+.*|From \w{40}.*|[ \t]*[A-Z][\w-]*: [^@\n]*@.*|\w*Date: .*|Merge: .*|diff .*)$/gm, "");

  return [
    { text: message, weight: 1, cites: true },
    ...files.flatMap(({ file, changed, around }) => [
      { text: `${withoutEnding(file)}\n${changed}`, weight: 1, cites: true },
      { text: around, weight: INDIRECT_WEIGHT, cites: !isMarkdown(file) },
    ]),
  ];
}

/** People type an ID in lower case, and specs write it in capitals. */
const idsInCapitals = (text: string) =>
  (text.normalize("NFKC").match(/(?<![\w-])[a-z]{1,8}(?:-[a-z]{1,8}){0,2}-\d+(?![a-z\d])/gi) ?? [])
    .filter((id) => id !== id.toUpperCase())
    .map((id) => id.toUpperCase());

/** All that the work says, by weight. */
export function textsOf({ work, tasks, diff }: Brief, conventions: Conventions): BriefText[] {
  return [
    ...tasks.flatMap((task) => textsOfTask(task, conventions)),
    ...[...toList(work.task), ...work.queries, ...(work.terms ?? [])].flatMap((text) => [
      { text, weight: 1, cites: true },
      ...idsInCapitals(text).map((id) => ({ text: id, weight: 1, cites: false })),
    ]),
    // A model's words are only searched for: it cannot cite a passage into the prompt.
    ...(work.ranker?.terms ?? []).map((text) => ({ text, weight: 1, cites: false })),
    ...(diff ? textsOfDiff(diff) : []),
  ];
}

/** What the work is searched by. */
export function queryFor(brief: Brief, conventions: Conventions, reworded = (text: string) => text): Query {
  return queryOf(
    textsOf(brief, conventions).map(({ text, weight, task }) => ({
      text: reworded(task ? withoutReferences(text, conventions.formsIn(task.spec.file)) : text),
      weight,
    })),
    brief.work.kind === "task" ? brief.tasks.flatMap((task) => peersOf(task, conventions)) : [],
  );
}

/** The files that the work is on, as far as it says. */
export function filesOf(snapshot: Snapshot, { work, tasks, diff }: Brief): string[] {
  const named = fileFinder(snapshot, []);
  const ofTasks = [...tasks, { spec: undefined, text: work.task ?? "" }].flatMap(({ spec, text }) => {
    const { found, missing } = named(text, spec?.file);
    return [...toList(spec?.file), ...found, ...missing];
  });
  return [...ofTasks, ...(diff?.files ?? []).map(({ file }) => file)];
}
