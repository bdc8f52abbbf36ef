// A trace as a part of a page.

import { type Html, html } from "../../core/base/html.js";
import { plural } from "../../core/base/text.js";
import type { GoverningRequirement, Trace, TracedRequirement, TracedTask } from "../../project/index.js";
import { codeView, type LinesAt } from "./code-view.js";
import { projectView, requirementView } from "./project-page.js";
import { fileAndLine, NOTHING_GOVERNS, statementOf, summaryOf, sureLinksOf, verdictText } from "./trace-text.js";

function governingView(governing: readonly GoverningRequirement[], linesAt: LinesAt): Html {
  const items = governing.map((each) => {
    const [, file = "", line = ""] = /^(.*):(\d+)$/s.exec(each.at) ?? [];
    const verdict = each.verdict && html` <span class="tag">${verdictText(each)}</span>`;
    return html`<li><details class="row${each.sure ? "" : " guess"}"><summary><b>${each.id}</b> ${statementOf(each)} <span class="tag">${each.sure ? "sure" : "a guess"}</span>${verdict}<small>${each.file}:${each.start_line}, for ${each.at}: ${each.reasons.join("; ")}</small></summary>${codeView(file, [Number(line)], linesAt)}</details></li>`;
  });
  return html`<h2>Requirements that govern this code</h2>${items.length > 0 ? html`<ol>${items}</ol>` : html`<p>${NOTHING_GOVERNS}</p>`}`;
}

const listView = (title: string, items: readonly Html[]) =>
  items.length > 0 && html`<h2>${title}</h2><ul>${items}</ul>`;

const taskView = (task: TracedTask) =>
  html`<li>${task.ticked && html`<span class="tag">ticked by the diff</span> `}${task.text} <code>${fileAndLine(task)}</code></li>`;

/** The preview shows this too. */
export function traceView(trace: Trace, linesAt: LinesAt): Html {
  const { gaps, notes, governing, tasks = [] } = trace;
  const gapsView = listView(
    "Gaps",
    gaps.map((gap) => html`<li><code>${fileAndLine(gap)}</code> ${gap.message}</li>`),
  );
  const [ticked, others] = [tasks.filter((task) => task.ticked), tasks.filter((task) => !task.ticked)];
  if (!governing) {
    const none = tasks.length > 0 && trace.requirements.length === 0;
    const body = none
      ? html`<p>This task cites no requirement. Trace its feature to see them all.</p>`
      : projectView({ ...trace, notes: [summaryOf(trace), ...notes] }, linesAt);
    return html`<div class="trace">${listView("The task", tasks.map(taskView))}${body}${gapsView}</div>`;
  }
  const isGoverning = (row: TracedRequirement) =>
    governing.some(({ file, start_line }) => file === row.file && start_line === row.start_line);
  const changed = trace.requirements.filter((row) => row.changed);
  // These rows have only their links to this code, so a full row would look as if they had no others.
  const linked = trace.requirements.filter((row) => !row.changed && sureLinksOf(row).length > 0 && !isGoverning(row));
  const fold = (summary: string, items: readonly Html[]) =>
    items.length > 0 && html`<details class="more"><summary>${summary}</summary><ul>${items}</ul></details>`;
  return html`<div class="trace">${notes.map((note) => html`<p class="key">Note: ${note}</p>`)}
${listView(`The diff ticks ${plural(ticked.length, "task")}`, ticked.map(taskView))}${gapsView}${governingView(governing, linesAt)}
${changed.length > 0 && html`<h2>Requirements that the diff changes</h2>${changed.map((row) => requirementView(row, linesAt))}`}
${fold(
  `${plural(linked.length, "other requirement")}, linked to these files or to the diff's tasks. Trace one to see its code and tests.`,
  linked.map((row) => html`<li><b>${row.id}</b> ${statementOf(row)} <code>${row.file}:${row.start_line}</code></li>`),
)}
${fold(`${plural(others.length, "earlier task")} behind this code`, others.map(taskView))}</div>`;
}
