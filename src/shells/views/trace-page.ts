// A trace as one page, with no script and nothing to fetch.
import { groupBy } from "../../core/base/data.js";
import { Html, html } from "../../core/base/html.js";
import type { Trace, TracedRequirement, TraceLink } from "../../project/index.js";
import style from "./trace.css";
import { fileAndLine, howOf, statementOf, summaryOf } from "./trace-text.js";

const KINDS = ["task", "code", "test"] as const;
const MOST_AMBIGUOUS = 3;

const markOf = ({ ambiguous, done, by }: TraceLink) =>
  ambiguous ? "?" : done === false ? "○" : by === "commit" ? "◆" : "●";

function rowOf(row: TracedRequirement, isGap: boolean): Html {
  const doubts = row.links.filter(({ ambiguous }) => ambiguous);
  const links = [...row.links.filter(({ ambiguous }) => !ambiguous), ...doubts.slice(0, MOST_AMBIGUOUS)];
  const cells = KINDS.map((kind) => {
    const marks = links
      .filter((link) => link.kind === kind)
      .map((link) => html`<span title="${fileAndLine(link)}: ${howOf(link)}">${markOf(link)}</span>`);
    return html`<td class="marks ${kind}">${marks}</td>`;
  });
  const items = links.map((link) => html`<li>${link.kind} <code>${fileAndLine(link)}</code> ${howOf(link)}</li>`);
  const more =
    doubts.length > MOST_AMBIGUOUS && html`<li>and ${doubts.length - MOST_AMBIGUOUS} more that are ambiguous</li>`;
  return html`<tr class="${isGap ? "gap" : ""}"><td><details><summary><b>${row.id}</b> ${statementOf(row)}</summary><ul><li>defined at <code>${row.file}:${row.start_line}</code></li>${items}${more}</ul></details></td>${cells}</tr>\n`;
}

/** The preview shows this too. */
export function traceView(trace: Trace): Html {
  const { requirements, gaps, notes, tasks = [] } = trace;
  const places = new Set(gaps.map(fileAndLine));
  const tables = Array.from(
    groupBy(requirements, ({ file }) => [file]),
    ([
      file,
      rows,
    ]) => html`<table><caption>${file}</caption><tr><th>requirement</th><th>tasks</th><th>code</th><th>tests</th></tr>
${rows.map((row) => rowOf(row, places.has(`${file}:${row.start_line}`)))}</table>\n`,
  );
  const listOf = (title: string, items: readonly Html[]) =>
    items.length > 0 && html`<h2>${title}</h2><ul>${items}</ul>`;
  return html`<div class="trace"><p>${summaryOf(trace)}</p>
<p class="key">● a done task, or a file that cites the requirement or that its task names. ○ an open task. ◆ a file that the task's commit changed. ? a mention that may be of another feature. Open a row to see its links.</p>
${notes.map((note) => html`<p class="key">Note: ${note}.</p>`)}${tables}
${listOf(
  "Tasks behind this code",
  tasks.map((task) => html`<li><code>${fileAndLine(task)}</code> ${task.text}</li>`),
)}
${listOf(
  "Gaps",
  gaps.map((gap) => html`<li><code>${fileAndLine(gap)}</code> ${gap.message}</li>`),
)}</div>`;
}

export const tracePage = (trace: Trace, subject: string): string =>
  html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="generator" content="iori-prompt">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>The trace of ${subject}</title>
<style>body { font: 14px / 1.45 system-ui, sans-serif; max-width: 70rem; margin: 1rem auto; padding: 0 1rem }
${new Html(style)}</style>
<h1>The trace of ${subject}</h1>
${traceView(trace)}
</html>
`.markup;
