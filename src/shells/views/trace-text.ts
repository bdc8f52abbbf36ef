// A trace for a terminal, and for an agent.

import { groupBy } from "../../core/base/data.js";
import { listOf } from "../../core/base/near-match.js";
import { clipped, inert, plural } from "../../core/base/text.js";
import type { CountedRow } from "../../project/audit/counts.js";
import type {
  GoverningRequirement,
  Judged,
  LikelyLink,
  OverrideLink,
  Trace,
  TracedRequirement,
  TraceLink,
} from "../../project/index.js";

export const fileAndLine = ({ file, line }: { file: string; line: number }): string => `${file}:${line}`;

/** Its first line, less its ID or its number, and less emphasis. */
export function statementOf({ id, text }: { id: string; text: string }): string {
  const plain = text
    .replace(/\*\*|`/g, "")
    .replace(/^\d+[.)]\s+|^Requirement:\s*|^(?:User Story|Requirement|要件) ?\d+[\s:：-]*/, "");
  return plain.startsWith(id) ? plain.slice(id.length).replace(/^[\s.:：-]+/, "") : plain;
}

export function howOf({ by, done, task, commit, ambiguous }: TraceLink): string {
  if (by === "names") return task ? `named by the task at ${task}` : "named by the requirement";
  if (by === "audit") return "cited by an audit";
  if (by === "commit") return `changed by commit ${commit?.slice(0, 8)}, which ticked ${task}`;
  return `${ambiguous ? "ambiguous: it may cite another feature's" : "cites it"}${done === undefined ? "" : done ? " (done)" : " (open)"}`;
}

export const verdictText = ({ verdict, stale }: Judged): string =>
  !verdict ? "" : stale ? `stale (was ${verdict})` : verdict;

/** What has changed since a stale verdict. */
export function staleText({ verdict, stale_because = [] }: Pick<CountedRow, "verdict" | "stale_because">): string {
  const names = stale_because.slice(0, 4).map((each) => `${clipped(each.name, 60)} (${fileAndLine(each)})`);
  const more = stale_because.length > names.length ? `, and ${stale_because.length - names.length} more` : "";
  return `It was ${verdict}. Changed since: ${names.join(", ")}${more}`;
}

export const overrideText = (link: OverrideLink): string =>
  `${link.by === "proposed" ? "Perhaps overridden" : "Overridden"}${link.extent === "part" ? " in part" : ""} by ${link.id} at ${fileAndLine(link)}`;

const verdictLines = (row: Judged) =>
  [
    row.state && `${row.state}: ${row.state_because}`,
    row.verdict &&
      `audit: ${row.stale ? `stale. ${staleText(row)}` : `${row.verdict}${row.does ? `. ${clipped(row.does, 200)}` : ""}`}`,
    row.accepted && `accepted: ${row.accepted}`,
    ...(row.overridden_by ?? []).map(overrideText),
    ...(row.overrides ?? []).map(
      (link) =>
        `${link.by === "proposed" ? "May override" : "Overrides"} ${link.extent === "part" ? "a part of " : ""}${link.id} at ${fileAndLine(link)}`,
    ),
  ].flatMap((text) => (text ? `  ${inert(text)}` : []));

export const sureLinksOf = ({ links }: TracedRequirement): TraceLink[] => links.filter(({ ambiguous }) => !ambiguous);

export const rangeOf = ({ file, start_line, end_line }: Omit<LikelyLink, "kind" | "score" | "reasons">): string =>
  `${file}:${start_line}${end_line > start_line ? `-${end_line}` : ""}`;

/** The tasks that are done and all tasks, and the files of code and of tests that are sure. `~` stands where they are only likely. */
function linkCountsOf(row: TracedRequirement): [string, string, string] {
  const sure = sureLinksOf(row);
  const filesOf = (kind: string) => {
    const { size } = new Set(sure.filter((link) => link.kind === kind).map(({ file }) => file));
    return size > 0 ? `${size}` : row.likely?.some((link) => link.kind === kind) ? "~" : "-";
  };
  const tasks = sure.filter(({ kind }) => kind === "task");
  return [
    tasks.length > 0 ? `${tasks.filter(({ done }) => done).length}/${tasks.length}` : "-",
    filesOf("code"),
    filesOf("test"),
  ];
}

/** What a count of requirements leaves out. */
export function skippedText(rows: readonly Judged[]): string {
  const counts = ["planned", "retired"].flatMap((state) => {
    const { length } = rows.filter((row) => row.state === state);
    return length > 0 ? `${length} ${state}` : [];
  });
  return counts.join(" and ");
}

export function summaryOf({ requirements: all, gaps }: Trace): string {
  const requirements = all.filter(({ state }) => state !== "retired");
  const skipped = skippedText(all);
  const sure = requirements.map(sureLinksOf);
  const having = (kind: string) => sure.filter((links) => links.some((link) => link.kind === kind)).length;
  const counts = `${having("task")} with a task, ${having("code")} with code, ${having("test")} with a test`;
  return `${plural(requirements.length, "requirement")}: ${counts}; ${plural(gaps.length, "gap")}${skipped && ` (${skipped.replace(/(\d+ planned)/, "$1 included").replace(/(\d+ retired)/, "$1 skipped")})`}`;
}

export const NOTHING_KNOWN = "Nothing is known of its code or tests. That does not mean that it has none.";
export const NOTHING_GOVERNS = "No requirement is known to govern these lines. That does not mean that none does.";

function detailsOf(row: TracedRequirement): string[] {
  const [sure, { likely = [], changed }] = [sureLinksOf(row), row];
  const doubts = row.links.length - sure.length;
  const isKnown = likely.length > 0 || sure.some(({ kind }) => kind === "code" || kind === "test");
  return [
    `${row.id}  ${row.file}:${row.start_line}${changed ? `  is changed.${sure.length > 0 ? " The diff does not touch:" : ""}` : ""}`,
    statementOf(row) && `  ${clipped(statementOf(row), 200)}`,
    ...verdictLines(row),
    ...sure.map((link) => `  ${link.kind}  ${fileAndLine(link)}  ${howOf(link)}`),
    ...likely.map(
      (link) => `  likely ${link.kind === "code" ? "built" : "tested"} at ${rangeOf(link)}  ${link.reasons.join("; ")}`,
    ),
    doubts > 0 && `  ${plural(doubts, "other mention")} may be another feature's. --format json has them.`,
    row.likely && !isKnown && `  ${NOTHING_KNOWN}`,
  ]
    .flatMap((line) => line || [])
    .concat("");
}

/** Most guesses are wrong, so only the best few for one place are worth reading. */
const MOST_GUESSES = 3;

function governingLines(all: readonly GoverningRequirement[], showsAll: boolean): string[] {
  const guesses = all.filter(({ sure }) => !sure);
  const hidden = showsAll
    ? []
    : guesses.slice(MOST_GUESSES * new Set(all.map(({ at }) => at.replace(/:\d+$/, ""))).size);
  const governing = all.filter((each) => !hidden.includes(each));
  const more = hidden.length > 0 ? [`For weaker guesses, give --limit ${all.length}.`] : [];
  const isOnePlace = new Set(governing.map(({ at }) => at)).size === 1;
  const rows = governing.flatMap((each) => [
    `${each.id}  ${each.file}:${each.start_line}  ${each.sure ? "sure" : "a guess"}${isOnePlace ? "" : `  for ${each.at}`}`,
    ...(statementOf(each) ? [`  ${clipped(statementOf(each), 200)}`] : []),
    `  (${each.reasons.join("; ")})`,
    ...verdictLines(each),
  ]);
  return rows.length > 0
    ? ["Requirements that govern this code, the best first:", ...rows, ...more, ""]
    : [NOTHING_GOVERNS, ""];
}

export type TableMaker = (head: readonly string[], rows: readonly (readonly string[])[]) => string;

const MOST_TASKS = 5;

/** A whole feature gets a table for each file. Anything smaller is given no `table`, and shows each link. */
export function traceLines(trace: Trace, table: TableMaker | undefined, showsAll = false): string[] {
  const { requirements, gaps, governing, tasks = [] } = trace;
  const gapLines = gaps.length > 0 ? ["Gaps:", ...gaps.map((gap) => `  ${fileAndLine(gap)}  ${gap.message}`), ""] : [];
  if (table) {
    const isAudited = requirements.some(({ verdict, state }) => verdict ?? state);
    const tables = [...groupBy(requirements, ({ file }) => [file])].flatMap(([file, rows]) => [
      file,
      ...table(
        ["requirement", "line", "tasks done", "code", "tests", ...(isAudited ? ["audit"] : [])],
        rows.map((row) => [
          `${row.id} ${statementOf(row)}`,
          `${row.start_line}`,
          ...linkCountsOf(row),
          ...(isAudited ? [row.state ?? (verdictText(row) || "-")] : []),
        ]),
      ).split("\n"),
    ]);
    const key = requirements.some(({ likely }) => likely)
      ? '"~" is only likely: trace that requirement to see where.'
      : "--likely also infers some.";
    return [
      ...tables,
      ...gapLines,
      ...(requirements.length > 0
        ? [`These count the links that somebody wrote down, so "-" does not mean "not built". ${key}`]
        : []),
      summaryOf(trace),
    ];
  }
  // Beside the governing requirements, those that are only linked to the whole file get one line.
  const isOfTick = (row: TracedRequirement) =>
    row.links.some((link) => tasks.some((task) => task.ticked && fileAndLine(task) === fileAndLine(link)));
  const shown = requirements.filter((row) => !governing || row.changed || isOfTick(row));
  const isListed = (row: TracedRequirement) =>
    shown.includes(row) ||
    governing?.some(({ file, start_line }) => file === row.file && start_line === row.start_line);
  const rest = requirements.filter((row) => !isListed(row) && sureLinksOf(row).length > 0);
  const behind = [...tasks.filter(({ ticked }) => ticked), ...tasks.filter(({ ticked }) => !ticked).slice(-MOST_TASKS)];
  const hasCode = governing && (governing.length > 0 || shown.length === 0);
  return [
    ...shown.flatMap(detailsOf),
    ...(hasCode ? governingLines(governing, showsAll) : []),
    ...(rest.length > 0
      ? [
          `Linked to other parts of the same files: ${listOf(
            rest.map(({ id }) => id),
            8,
          )}. --format json has their links.`,
        ]
      : []),
    ...(tasks.length > 0 ? [governing ? "Tasks behind this code:" : "The task:"] : []),
    ...behind.map(
      (task) =>
        `  [${task.done ? "x" : " "}] ${fileAndLine(task)}  ${governing ? `(${task.ticked ? "ticked by the diff" : task.by})  ` : ""}${clipped(task.text, 80)}`,
    ),
    ...(tasks.length > behind.length ? [`  and ${tasks.length - behind.length} more`] : []),
    ...(!governing && shown.length === 0 ? ["It cites no requirement."] : []),
    ...gapLines,
  ];
}
