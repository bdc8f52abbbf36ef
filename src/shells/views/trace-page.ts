// A trace as one page, with no script and nothing to fetch.

import { groupBy } from "../../core/base/data.js";
import { Html, html } from "../../core/base/html.js";
import { plural } from "../../core/base/text.js";
import type { GoverningRequirement, Judged, Trace, TracedRequirement, TraceLink } from "../../project/index.js";
import style from "./trace.css";
import {
  fileAndLine,
  howOf,
  NOTHING_GOVERNS,
  rangeOf,
  statementOf,
  summaryOf,
  sureLinksOf,
  verdictText,
} from "./trace-text.js";

const KINDS = ["task", "code", "test"] as const;

const markOf = ({ done, by }: TraceLink) => (done === false ? "○" : by === "commit" ? "◆" : "●");

/** Gives the text of some lines of a file, where the page can show them. */
export type LinesAt = (file: string, first: number, last: number) => string | undefined;

const withLines = (label: Html, text: string | undefined, isOpen = false) =>
  text
    ? html`<li><details${isOpen && new Html(" open")}><summary>${label}</summary><pre>${text}</pre></details></li>`
    : html`<li>${label}</li>`;

const verdictView = (row: Judged) =>
  row.verdict && html` <b class="verdict ${row.stale ? "stale" : row.verdict}">${verdictText(row)}</b>`;

function rowOf(row: TracedRequirement, isGap: boolean, linesAt: LinesAt): Html {
  const { likely = [], touched = [] } = row;
  const all = [...row.links, ...touched];
  // An audit's evidence goes first, beside its verdict.
  const links = sureLinksOf({ ...row, links: all }).sort((a, b) => Number(b.by === "audit") - Number(a.by === "audit"));
  const cells = KINDS.map((kind) => {
    const marks = [
      ...links
        .filter((link) => link.kind === kind)
        .map((link) => html`<span title="${fileAndLine(link)}: ${howOf(link)}">${markOf(link)}</span>`),
      ...likely
        .filter((link) => link.kind === kind)
        .map((link) => html`<span class="likely" title="likely: ${rangeOf(link)}">~</span>`),
    ];
    return html`<td class="marks ${kind}">${marks.length > 0 ? marks : html`<span class="likely">not known</span>`}</td>`;
  });
  const items = [
    ...links.map((link) =>
      withLines(
        html`${link.kind} <code>${fileAndLine(link)}</code> ${howOf(link)}${touched.includes(link) && ", and the diff changes it too"}`,
        link.by === "cites" || link.by === "audit" ? linesAt(link.file, link.line, link.line + 8) : undefined,
        link.by === "audit",
      ),
    ),
    ...likely.map((link) =>
      withLines(
        html`<span class="likely">likely ${link.kind}</span> <code>${rangeOf(link)}</code> ${link.reasons.join("; ")}`,
        linesAt(link.file, link.start_line, link.end_line),
      ),
    ),
  ];
  const doubts = all.length - links.length;
  const more = doubts > 0 && html`<li>${plural(doubts, "other mention")} may be another feature's</li>`;
  return html`<tr class="${isGap ? "gap" : ""}"><td><details${row.verdict === "broken" && new Html(" open")}><summary><b>${row.id}</b> ${statementOf(row)}${row.changed && " (changed)"}${verdictView(row)}</summary><ul>${row.does && html`<li>${row.does}</li>`}<li>defined at <code>${row.file}:${row.start_line}</code></li>${items}${more}</ul></details></td>${cells}</tr>\n`;
}

function governingView(governing: readonly GoverningRequirement[], linesAt: LinesAt): Html {
  const items = governing.map((each) => {
    const [, file = "", line = ""] = /^(.*):(\d+)$/s.exec(each.at) ?? [];
    const why = html`<ul><li>defined at <code>${each.file}:${each.start_line}</code></li>${withLines(html`for <code>${each.at}</code>: ${each.reasons.join("; ")}`, linesAt(file, Number(line), Number(line) + 8))}</ul>`;
    return html`<li><span class="${each.sure ? "" : "likely"}">${each.sure ? "sure" : "likely"}</span> <b>${each.id}</b> ${statementOf(each)}${verdictView(each)}${why}</li>`;
  });
  return html`<h2>Requirements that govern this code</h2>${items.length > 0 ? html`<ol>${items}</ol>` : html`<p>${NOTHING_GOVERNS}</p>`}`;
}

/** The preview shows this too. */
export function traceView(trace: Trace, linesAt: LinesAt, summary = summaryOf(trace)): Html {
  const { gaps, notes, governing, tasks = [] } = trace;
  // Of what is only behind some code, a row would show just the links to that code, and so look as if it had no others.
  const requirements = trace.requirements.filter(({ changed }) => !governing || changed);
  const places = new Set(gaps.map(fileAndLine));
  const others = trace.requirements.filter(
    (row) =>
      !requirements.includes(row) &&
      sureLinksOf(row).length > 0 &&
      !governing?.some(({ file, start_line }) => file === row.file && start_line === row.start_line),
  );
  const tables = Array.from(
    groupBy(requirements, ({ file }) => [file]),
    ([
      file,
      rows,
    ]) => html`<table><caption>${file}</caption><tr><th>requirement</th><th>tasks</th><th>code</th><th>tests</th></tr>
${rows.map((row) => rowOf(row, places.has(`${file}:${row.start_line}`), linesAt))}</table>\n`,
  );
  const listOf = (title: string, items: readonly Html[]) =>
    items.length > 0 && html`<h2>${title}</h2><ul>${items}</ul>`;
  return html`<div class="trace">${governing ? governingView(governing, linesAt) : html`<p>${summary}</p>`}
${requirements.length > 0 && html`<p class="key">● a done task, or a file that cites the requirement or that its task names. ○ an open task. ◆ a file that the task's commit changed. ~ a likely place, which we inferred. "Not known" does not mean "not built". Open a row to see its links.</p>`}
${notes.map((note) => html`<p class="key">Note: ${note}.</p>`)}${tables}
${others.length > 0 && html`<details><summary>${plural(others.length, "other requirement")}, linked to these files or to the diff's tasks. Trace one to see its code and tests.</summary><ul>${others.map((row) => html`<li><b>${row.id}</b> ${statementOf(row)} <code>${row.file}:${row.start_line}</code></li>`)}</ul></details>`}
${!governing && tasks.length > 0 && requirements.length === 0 && html`<p>This task cites no requirement. Trace its feature to see them all.</p>`}
${listOf(
  governing ? "Tasks behind this code" : "The task",
  tasks.map((task) => html`<li><code>${fileAndLine(task)}</code> ${task.text}</li>`),
)}
${listOf(
  "Gaps",
  gaps.map((gap) => html`<li><code>${fileAndLine(gap)}</code> ${gap.message}</li>`),
)}</div>`;
}

export const tracePage = (
  trace: Trace,
  { title, summary, linesAt }: { title: string; summary?: string; linesAt: LinesAt },
): string =>
  html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="generator" content="iori-prompt">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title>
<style>body { font: 14px / 1.45 system-ui, sans-serif; max-width: 70rem; margin: 1rem auto; padding: 0 1rem }
${new Html(style)}</style>
<h1>${title}</h1>
${traceView(trace, linesAt, summary)}
</html>
`.markup;
