// What is linked to each requirement.

import { hasLine } from "../../core/base/blocks.js";
import { groupBy, present, remember } from "../../core/base/data.js";
import { isTest } from "../code/source-files.js";
import type { Spec } from "../documents/spec.js";
import { type Task, taskAt } from "../documents/tasks.js";
import type { Requirement } from "../requirements/read-requirements.js";
import { meaningFinder, type Surroundings } from "../requirements/requirement-index.js";
import { hintFor, type Mention, mentionsIn } from "../requirements/requirement-mentions.js";
import { listsAmong } from "../tasks/task-lists.js";
import { isArchived } from "../tree/text-kinds.js";
import type { Tree } from "../tree/tree.js";
import type { TraceLink } from "./result.js";
import { filesOfTasks, type TaskFiles } from "./task-files.js";

export interface Links {
  readonly of: ReadonlyMap<Requirement, readonly TraceLink[]>;
  readonly tasks: readonly Task[];
  readonly taskFiles: TaskFiles;
  /** The references of specs that lead nowhere. */
  readonly dangling: readonly { readonly spec: Spec; readonly mention: Mention }[];
}

const ORDER = ["spec", "task", "code", "test"];
const kindOf = (file: string) => (isTest(file) ? "test" : "code");

const linesOf = ({ bytes }: Spec) => {
  const text = bytes.toString();
  return text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
};

export function traceLinksOf(tree: Tree, requirements: readonly Requirement[], sources: readonly Spec[]): Links {
  const { conventions } = tree.settings;
  const tasks = listsAmong(tree, tree.specs).flatMap(({ spec, tasks: places }) =>
    places.map((place) => taskAt(spec, place, conventions)),
  );
  const tasksOf = groupBy(tasks, ({ spec }) => [spec]);
  const taskFiles = filesOfTasks(tree, tasks, new Set(sources.map(({ file }) => file)));
  const [hint, meaningOf] = [hintFor(requirements, conventions), meaningFinder(tree, requirements)];
  const links = new Map<Requirement, Map<string, TraceLink>>();
  const dangling: Links["dangling"][number][] = [];

  /** A place is linked once, by what says the most: that comes first, unless it was ambiguous. */
  const link = (requirement: Requirement, found: TraceLink) => {
    const own = remember(links, requirement, () => new Map<string, TraceLink>());
    const key = found.by === "cites" ? `${found.file}:${found.line}` : found.file;
    const known = own.get(key);
    const isBetter = known && !found.ambiguous && (known.ambiguous || (known.by === "commit" && found.by === "names"));
    if (!known || isBetter) own.set(key, found);
  };
  const mentionsOf = (setting: Surroundings) =>
    [...groupBy(mentionsIn(setting.text, hint, conventions), ({ line }) => [line]).values()].flatMap((beside) =>
      beside.map((mention) => ({ mention, ...meaningOf(mention, setting, beside) })),
    );

  for (const spec of tree.specs) {
    if (conventions.is.boilerplate(spec.file)) continue;
    for (const { mention, requirements: meant, isAmbiguous, isDangling } of mentionsOf({ spec, text: linesOf(spec) })) {
      const { line } = mention;
      const task = tasksOf.get(spec)?.findLast(({ place }) => hasLine(place, line));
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
      for (const requirement of isDefinition ? [] : linked) {
        if (!task) {
          link(requirement, { kind: "spec", file: spec.file, line, by: "cites", ...doubt });
          continue;
        }
        const first = task.place.start + 1;
        link(requirement, { kind: "task", file: spec.file, line: first, by: "cites", done: task.isDone, ...doubt });
        for (const { file, by, commit } of isAmbiguous ? [] : (taskFiles.files.get(task) ?? []))
          link(requirement, {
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
  for (const source of sources) {
    const { file } = source;
    for (const { mention, requirements: meant, isAmbiguous } of mentionsOf({
      text: linesOf(source),
      homes: taskFiles.homes.get(file),
    })) {
      const found: TraceLink = {
        kind: kindOf(file),
        file,
        line: mention.line,
        by: "cites",
        ...(isAmbiguous && { ambiguous: true }),
      };
      for (const requirement of meant) link(requirement, found);
    }
  }
  const inOrder = (own: ReadonlyMap<string, TraceLink>) =>
    [...own.values()].sort(
      (a, b) => Number(a.ambiguous ?? 0) - Number(b.ambiguous ?? 0) || ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind),
    );
  return {
    of: new Map(Array.from(links, ([requirement, own]) => [requirement, inOrder(own)])),
    tasks,
    taskFiles,
    dangling,
  };
}
