import type { OutlineTask, Toolkit } from "../../src/index.js";

interface Entry {
  readonly id?: string | number;
  readonly title?: string;
  readonly status?: string;
  readonly dependencies?: readonly (string | number)[];
}

/** Each object in a list that is called `tasks` or `subtasks`, with its lines. JSON.parse would lose those. */
function read(text: string): OutlineTask[] {
  const found: OutlineTask[] = [];
  const open: { key: string; at: number; line: number; inner: ((parent: string) => OutlineTask)[] }[] = [];
  let [line, key] = [1, ""];
  for (const { 0: token, index } of text.matchAll(/"(?:[^"\\]|\\.)*"|[{}[\]\n]/g)) {
    if (token === "\n") line++;
    else if (token[0] === '"') key = token.slice(1, -1);
    else if (token === "{" || token === "[") open.push({ key: token === "[" ? key : "", at: index, line, inner: [] });
    else {
      const own = open.pop();
      const list = open.at(-1)?.key;
      if (!own || token !== "}" || (list !== "tasks" && list !== "subtasks")) continue;
      const { id = "", title = "", status = "", dependencies = [] }: Entry = JSON.parse(text.slice(own.at, index + 1));
      const lines = { line: own.line, end_line: line };
      const labelOf = (parent: string, each: string | number) =>
        `${each}`.includes(".") ? `${each}` : `${parent}${each}`;
      const task = (parent: string): OutlineTask => ({
        ...lines,
        label: labelOf(parent, id),
        text: title,
        done: status === "done" || status === "completed",
        held: /deferred|cancelled|blocked|review/.exec(status)?.[0],
        after: dependencies.map((each) => labelOf(parent, each)),
      });
      if (list === "subtasks") open.at(-2)?.inner.push(task);
      else
        found.push(
          task(""),
          ...own.inner
            .map((subtask) => subtask(`${id}.`))
            .map((each) => (status === "done" ? { ...each, done: true } : each)),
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
