import type { OpenFile, OutlineTask, Toolkit } from "../../src/index.js";

interface Entry {
  readonly id?: string | number;
  readonly title?: string;
  readonly status?: string;
  readonly priority?: string;
  readonly dependencies?: readonly (string | number)[];
}

/** As its own `next` has it: the subtasks of a task that is under way, then by priority, then the fewest dependencies. */
function rankOf({ status, priority = "medium", dependencies = [] }: Entry, hasSubtasks: boolean): number {
  const isUnderWay = status === "in-progress" && hasSubtasks;
  return (
    (isUnderWay ? 0 : 10_000) + 1000 * ["critical", "high", "medium", "low"].indexOf(priority) + dependencies.length
  );
}

/** Each object in a list that is called `tasks` or `subtasks` in the current tag, with its lines. JSON.parse would lose those. */
function read(text: string, _file: string, _near: readonly string[], openFile: OpenFile): OutlineTask[] {
  const { currentTag = "master" }: { currentTag?: string } = JSON.parse(openFile("../state.json") ?? "{}");
  const tags = Object.keys(JSON.parse(text));
  const tag = tags.includes("tasks") ? undefined : tags.includes(currentTag) ? currentTag : tags[0];
  const found: OutlineTask[] = [];
  const open: { key: string; at: number; line: number; inner: ((parent: string) => OutlineTask)[] }[] = [];
  let [line, key] = [1, ""];
  for (const { 0: token, index } of text.matchAll(/"(?:[^"\\]|\\.)*"|[{}[\]\n]/g)) {
    if (token === "\n") line++;
    else if (token[0] === '"') key = token.slice(1, -1);
    else if (token === "{" || token === "[")
      open.push({ key: token === "[" || open.length === 1 ? key : "", at: index, line, inner: [] });
    else {
      const own = open.pop();
      const list = open.at(-1)?.key;
      if (!own || token !== "}" || (list !== "tasks" && list !== "subtasks")) continue;
      if (tag !== undefined && open[1]?.key !== tag) continue;
      const entry: Entry = JSON.parse(text.slice(own.at, index + 1));
      const { id = "", title = "", status = "", dependencies = [] } = entry;
      const done = ["done", "completed", "cancelled"].includes(status);
      const lines = { line: own.line, end_line: line };
      const labelOf = (parent: string, each: string | number) =>
        `${each}`.includes(".") ? `${each}` : `${parent}${each}`;
      const task = (parent: string): OutlineTask => ({
        ...lines,
        label: labelOf(parent, id),
        text: title,
        done,
        held: /deferred|blocked|review/.exec(status)?.[0],
        after: dependencies.map((each) => labelOf(parent, each)),
      });
      if (list === "subtasks") open.at(-2)?.inner.push(task);
      else
        found.push(
          ...[task(""), ...own.inner.map((subtask) => subtask(`${id}.`))].map((each) => ({
            ...each,
            done: done || each.done,
            priority: rankOf(entry, own.inner.length > 0),
          })),
        );
    }
  }
  return found;
}

export default {
  name: "task-master",
  home: ".taskmaster",
  tasks: { files: "**/.taskmaster/tasks/tasks.json", read },
  directions: ["**/.taskmaster/{templates,claude.md}", ".*/rules/taskmaster"],
  secondary: ["task_*.md", "reports"],
} satisfies Toolkit;
