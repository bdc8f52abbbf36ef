// A project's status for a terminal, and as Markdown for a pull request or a job's summary.

import { groupBy } from "../../core/base/data.js";
import { nameOf } from "../../core/base/names.js";
import { clipped, oneLine, plural, printable } from "../../core/base/text.js";
import { categoryOf } from "../../project/audit/counts.js";
import type { Status } from "../../project/audit/status.js";
import { countsText } from "./audit-report.js";
import { staleText, statementOf } from "./trace-text.js";

/** With its head and the next steps, a table of this many rows fills one screen. */
const MOST = { features: 20, requirements: 15 };

const COLUMNS = {
  broken: "broken",
  stale: "stale",
  unknown: "unknown",
  never_audited: "unaudited",
  accepted: "accepted",
  met: "met",
  met_with_test: "tested",
  not_code: "not code",
  planned: "planned",
  retired: "retired",
} as const;
type Column = keyof typeof COLUMNS;

export const NO_RECORD = "There is no audit record yet, so nothing is known of the code.";

/** The last part of a feature's path, unless another feature has the same. */
export function featureNamer(features: readonly { feature: string }[]): (feature: string) => string {
  const byName = groupBy(features, ({ feature }) => [nameOf(feature)]);
  return (feature) => (byName.get(nameOf(feature))?.length === 1 ? nameOf(feature) : feature);
}

/** The head and the rows. A column that would have only zeros is left out, and a number that a change moved says by how much. */
function tableOf({ features, total, before }: Status): string[][] {
  const columns = (Object.keys(COLUMNS) as Column[]).filter(
    (name) => name === "met" || name === "broken" || total.requirements[name] || before?.total.requirements[name],
  );
  const nameFor = featureNamer(features);
  const counted = (now: number, was = 0) =>
    `${now || "-"}${before && now !== was ? ` (${now > was ? "+" : ""}${now - was})` : ""}`;
  const rowOf = (name: string, { tasks, requirements }: Status["total"], was?: Status["total"]) => [
    name,
    tasks.total > 0 ? counted(tasks.done, was?.tasks.done).replace(/^\S+/, `${tasks.done}/${tasks.total}`) : "-",
    ...columns.map((column) => counted(requirements[column], was?.requirements[column])),
  ];
  const all = features.map((each) =>
    rowOf(
      nameFor(each.feature),
      each,
      before?.features.find(({ feature }) => feature === each.feature),
    ),
  );
  const isMoved = (row: readonly string[]) => Number(row.slice(1).some((text) => text.endsWith(")")));
  const rows = all.toSorted((a, b) => isMoved(b) - isMoved(a)).slice(0, MOST.features);
  const rest = all.length - rows.length;
  return [
    ["feature", "tasks", ...columns.map((name) => COLUMNS[name])],
    ...rows,
    ...(all.length > 1 ? [rowOf(rest > 0 ? `all, with ${rest} more` : "all", total, before?.total)] : []),
  ];
}

const headlineOf = ({ has_record, total }: Status) =>
  total.requirements.total === 0
    ? "No requirements were found."
    : `${has_record ? "" : `${NO_RECORD} `}${countsText(total.requirements)}`;

/** `widths` measures text as a terminal does. */
export function statusText(
  status: Status,
  widths?: { cell(text: string, width: number): string; padded(text: string, width: number): string },
): string {
  const { cell = clipped, padded = (text: string, width: number) => text.padEnd(width) } = widths ?? {};
  const table = tableOf(status).map(([name = "", ...rest]) => [cell(name, 36), ...rest]);
  const widthOf = (column: number) =>
    Math.max(...table.map((row) => (row[column] as string).replace(/[^ -~…]/g, "xx").length));
  const rows = table.map((row) =>
    row.map((text, column) => (column === 0 ? padded(text, widthOf(0)) : text.padStart(widthOf(column)))).join("  "),
  );
  const next = status.next.flatMap(({ what, command }) => [`  ${what}:`, `    ${command}`]);
  const notes = status.notes.map((note) => `Note: ${note}`);
  return printable(
    `${[...(status.features.length > 0 ? [...rows, ""] : []), headlineOf(status), ...notes, ...(next.length > 0 ? ["", "Next:", ...next] : [])].join("\n")}\n`,
  );
}

/** In a code span nothing is markup, a link or a mention. */
function asCode(text: string): string {
  const plain = oneLine(text);
  const ticks = "`".repeat(1 + Math.max(0, ...Array.from(plain.matchAll(/`+/g), ([found]) => found.length)));
  return plain && `${ticks}${ticks.length > 1 ? ` ${plain} ` : plain}${ticks}`;
}

export function statusMarkdown(status: Status): string {
  const [head = [], ...rows] = tableOf(status);
  const table = [
    head,
    head.map((_, column) => (column === 0 ? "---" : "--:")),
    ...rows.map(([name = "", ...rest]) => [asCode(name).replaceAll("|", "\\|"), ...rest]),
  ];
  const worst = (["broken", "stale"] as const).flatMap((category) =>
    status.requirements.filter((row) => categoryOf(row) === category),
  );
  const listed = worst.slice(0, MOST.requirements).map((row) => {
    const detail = clipped(row.stale ? staleText(row) : row.does, 300);
    return `- **${categoryOf(row)}** ${asCode(row.target)} ${asCode(clipped(statementOf(row), 200))}${detail && `\n  - ${asCode(detail)}`}`;
  });
  const blocks = [
    "## Requirements",
    headlineOf(status),
    status.features.length > 0 && table.map((row) => `| ${row.join(" | ")} |`).join("\n"),
    status.before && "A number in parentheses is what this change adds or takes away.",
    [
      ...listed,
      ...(worst.length > listed.length ? [`- and ${plural(worst.length - listed.length, "other")}`] : []),
    ].join("\n"),
    status.notes.map((note) => `- Note: ${asCode(note)}`).join("\n"),
    status.next.length > 0 &&
      `### Next\n\n${status.next.map(({ what, command }) => `- ${what}: ${asCode(command)}`).join("\n")}`,
  ];
  return printable(`${blocks.filter(Boolean).join("\n\n")}\n`);
}
