// A trace for a terminal, and for an agent.
import { groupBy } from "../../core/base/data.js";
import { clipped, plural } from "../../core/base/text.js";
import type { Trace, TracedRequirement, TraceLink } from "../../project/index.js";

export const fileAndLine = ({ file, line }: { file: string; line: number }): string => `${file}:${line}`;

/** Its first line, less its ID or its number, and less emphasis. */
export function statementOf({ id, text }: TracedRequirement): string {
  const plain = text
    .replace(/\*\*|`/g, "")
    .replace(/^\d+[.)]\s+|^Requirement:\s*|^(?:User Story|Requirement|要件) ?\d+[\s:：-]*/, "");
  return plain.startsWith(id) ? plain.slice(id.length).replace(/^[\s.:：-]+/, "") : plain;
}

export function howOf({ by, done, task, commit, ambiguous }: TraceLink): string {
  if (by === "names") return `named by the task at ${task}`;
  if (by === "commit") return `changed by commit ${commit?.slice(0, 8)}, which ticked ${task}`;
  return `${ambiguous ? "ambiguous: it may cite another feature's" : "cites it"}${done === undefined ? "" : done ? " (done)" : " (open)"}`;
}

/** The tasks that are done and all tasks, and the files of code and of tests. `?` counts ambiguous ones. */
export function countsOf({ links }: TracedRequirement): [string, string, string] {
  const filesOf = (kind: string) => {
    const own = groupBy(
      links.filter((link) => link.kind === kind),
      ({ file }) => [file],
    );
    const sure = [...own.values()].filter((some) => some.some(({ ambiguous }) => !ambiguous)).length;
    return [sure > 0 && `${sure}`, own.size > sure && `${own.size - sure}?`].filter(Boolean).join(" + ") || "-";
  };
  const tasks = links.filter(({ kind, ambiguous }) => kind === "task" && !ambiguous);
  return [
    tasks.length > 0 ? `${tasks.filter(({ done }) => done).length}/${tasks.length}` : "-",
    filesOf("code"),
    filesOf("test"),
  ];
}

export function summaryOf({ requirements, gaps }: Trace): string {
  const having = (kind: string) =>
    requirements.filter(({ links }) => links.some((link) => link.kind === kind && !link.ambiguous)).length;
  const counts = `${having("task")} with a task, ${having("code")} with code, ${having("test")} with a test`;
  return `${plural(requirements.length, "requirement")}: ${counts}; ${plural(gaps.length, "gap")}`;
}

const MOST_AMBIGUOUS = 5;

function detailsOf(row: TracedRequirement): string[] {
  const doubts = row.links.filter(({ ambiguous }) => ambiguous);
  const shown = [...row.links.filter(({ ambiguous }) => !ambiguous), ...doubts.slice(0, MOST_AMBIGUOUS)];
  return [
    `${row.id}  ${row.file}:${row.start_line}${row.changed ? "  is changed. The diff does not touch:" : ""}`,
    ...(statementOf(row) ? [`  ${clipped(statementOf(row), 200)}`] : []),
    ...shown.map((link) => `  ${link.kind}  ${fileAndLine(link)}  ${howOf(link)}`),
    ...(doubts.length > MOST_AMBIGUOUS
      ? [`  and ${doubts.length - MOST_AMBIGUOUS} more that are ambiguous, which the JSON has`]
      : []),
    ...(row.links.length === 0
      ? [row.changed ? "  nothing else that is linked to it" : "  Nothing is linked to it."]
      : []),
    "",
  ];
}

export type TableMaker = (head: readonly string[], rows: readonly (readonly string[])[]) => string;

/** A whole feature gets a table for each file, and anything smaller each link. */
export function traceLines(trace: Trace, isOverview: boolean, table: TableMaker): string[] {
  const { requirements, gaps, tasks = [] } = trace;
  const gapLines = gaps.length > 0 ? ["Gaps:", ...gaps.map((gap) => `  ${fileAndLine(gap)}  ${gap.message}`), ""] : [];
  if (isOverview) {
    const tables = [...groupBy(requirements, ({ file }) => [file])].flatMap(([file, rows]) => [
      file,
      ...table(
        ["requirement", "line", "tasks done", "code", "tests"],
        rows.map((row) => [`${row.id} ${statementOf(row)}`, `${row.start_line}`, ...countsOf(row)]),
      ).split("\n"),
    ]);
    return [...tables, ...gapLines, summaryOf(trace)];
  }
  const isDoubtful = ({ links, changed }: TracedRequirement) =>
    trace.tasks && !changed && links.every(({ ambiguous }) => ambiguous);
  const doubtful = groupBy(requirements.filter(isDoubtful), ({ id, links }) =>
    links.map((link) => `${fileAndLine(link)}  ${id}`),
  );
  const rows = [
    ...requirements.filter((row) => !isDoubtful(row)).flatMap(detailsOf),
    ...Array.from(
      doubtful,
      ([place, some]) => `ambiguous  ${place} could be of ${clipped(some.map(({ file }) => file).join(", "), 160)}`,
    ),
    ...(tasks.length > 0 ? ["Tasks behind this code:"] : []),
    ...tasks.map(
      (task) =>
        `  [${task.done ? "x" : " "}] ${fileAndLine(task)}  (${task.ticked ? "ticked by the diff" : task.by})  ${clipped(task.text, 80)}`,
    ),
    ...gapLines,
  ];
  return rows.length > 0 ? rows : ["No task or requirement is linked to it."];
}
