// One page for a status, an audit or a trace. It has no script, and fetches nothing.

import { groupBy } from "../../core/base/data.js";
import { Html, html } from "../../core/base/html.js";
import { clipped, plural } from "../../core/base/text.js";
import {
  CATEGORIES,
  type Category,
  type CountedRow,
  categoryOf,
  commandTo,
  countsOf,
  needsAttention,
  type RequirementCounts,
  worseFirst,
} from "../../project/audit/counts.js";
import type { AuditedRequirement } from "../../project/audit/result.js";
import type { FeatureStatus, RequirementStatus, Status } from "../../project/audit/status.js";
import type { TracedRequirement } from "../../project/index.js";
import { CATEGORY_NAMES } from "./audit-report.js";
import { codeView, type LinesAt } from "./code-view.js";
import { featureNamer } from "./status-text.js";
import style from "./trace.css";
import { fileAndLine, howOf, overrideText, rangeOf, staleText, statementOf } from "./trace-text.js";

/** What any of the three results says of a requirement. */
export type PageRow = CountedRow &
  Pick<AuditedRequirement, "id" | "file" | "start_line" | "text" | "feature" | "target"> &
  Partial<
    Pick<RequirementStatus, "evidence" | "tests"> & Pick<TracedRequirement, "links" | "likely" | "touched" | "changed">
  >;

interface PageData extends Partial<Pick<Status, "features" | "next" | "notes">> {
  readonly requirements: readonly PageRow[];
}

/** The bars that are shown before a fold, the requirements of one kind that are, and the guesses and snippets of one requirement. */
const MOST = { bars: 10, rows: 8, guesses: 3, snippets: 2 };

/** Colour is never the only sign. */
const SIGNS: Readonly<Record<Category, string>> = {
  broken: "✗",
  stale: "↻",
  unknown: "?",
  never_audited: "○",
  accepted: "≈",
  met: "✓",
  not_code: "–",
  planned: "…",
  retired: "†",
};

const labelOf = (category: Category, count?: number) =>
  html`<b class="label ${category}">${SIGNS[category]} ${count === undefined ? "" : `${count} `}${CATEGORY_NAMES[category]}</b>`;

const testsOf = ({ tests, links }: PageRow) =>
  tests ?? links?.filter(({ kind, ambiguous }) => kind === "test" && !ambiguous);

function linksView(row: PageRow, linesAt: LinesAt): Html {
  const { links = [], touched = [], likely = [], evidence, tests: known = [] } = row;
  const sure = [...links, ...touched].filter(({ ambiguous }) => !ambiguous);
  const cited: readonly { file: string; line: number }[] =
    evidence ?? sure.filter(({ kind, by }) => by === "audit" || (by === "cites" && kind === "code"));
  const snippets = [...groupBy(cited, ({ file }) => [file])].slice(0, evidence ? undefined : MOST.snippets);
  const listed = sure.map(
    (link) =>
      html`<li>${link.kind} <code>${fileAndLine(link)}</code> ${howOf(link)}${touched.includes(link) && ", and the diff changes it too"}</li>`,
  );
  const tests = known.map((test) => html`<li>test <code>${fileAndLine(test)}</code></li>`);
  const guesses = [...groupBy(likely, ({ kind }) => [kind]).values()].flatMap((some) => some.slice(0, MOST.guesses));
  return html`${snippets.map(([file, own]) =>
    codeView(
      file,
      own.map(({ line }) => line),
      linesAt,
    ),
  )}${listed.length + tests.length > 0 && html`<ul>${listed}${tests}</ul>`}${
    guesses.length > 0 &&
    html`<p class="guess">Guesses from shared words, which are no evidence:</p><ul class="guess">${guesses.map((each) => html`<li>${each.kind} ${rangeOf(each)} (${each.reasons.join("; ")})</li>`)}</ul>`
  }`;
}

function commandsView(row: PageRow, category: Category): Html | false {
  const isOverridden = row.overridden_by?.some(({ by }) => by !== "spec");
  const steps: (readonly [string, string] | false | undefined)[] = [
    category === "broken" && ["Fix the code", commandTo.fix(row.target)],
    (category === "broken" || isOverridden) && ["Amend the spec", commandTo.amend(row.target)],
    (category === "broken" || category === "stale") && [
      category === "stale" ? "Confirm it" : "Accept it",
      commandTo.accept(row.target),
    ],
    row.overridden_by?.some(({ by }) => by === "proposed") && [
      "Accept the override",
      commandTo.accept(row.target).replace("audit", "conflicts"),
    ],
  ];
  return (
    steps.some(Boolean) &&
    html`<dl>${steps.map((step) => step && html`<dt>${step[0]}</dt><dd><code>${step[1]}</code></dd>`)}</dl>`
  );
}

/** `where` is the name of its feature, for a list that mixes features. */
export function requirementView(row: PageRow, linesAt: LinesAt, where?: string): Html {
  const category = categoryOf(row);
  const remarks = [
    row.failure && `Not judged: ${row.failure}`,
    row.stale ? staleText(row) : category === "broken" && row.does,
    row.accepted !== undefined &&
      `Accepted${row.verdict ? ` as ${row.verdict}` : " without an audit"}: ${row.accepted}`,
    ...(row.overridden_by ?? []).map(overrideText),
  ].flatMap((text) => text || []);
  const details = [
    !remarks.includes(row.does ?? "") && row.does,
    row.state_because && `It is ${row.state}, because ${row.state_because}.`,
    ...(row.overrides ?? []).map((each) => `Overrides ${each.id} at ${fileAndLine(each)}`),
  ];
  const hasNoTest = category === "met" && testsOf(row)?.length === 0;
  return html`<details class="row"><summary>${labelOf(category)} <b>${where && `${where} `}${row.id}</b> ${clipped(statementOf(row), 240)}${row.changed && " (changed)"}${hasNoTest && html` <span class="tag">no known test</span>`}${remarks.map((text) => html`<small>${clipped(text, 300)}</small>`)}</summary><p><code>${row.file}:${row.start_line}</code> ${details.filter(Boolean).join(" ")}</p>${linksView(row, linesAt)}${commandsView(row, category)}</details>\n`;
}

const folded = (items: readonly Html[], most: number, noun: string) =>
  html`${items.slice(0, most)}${items.length > most && html`<details class="more"><summary>${plural(items.length - most, noun)}</summary>${items.slice(most)}</details>`}`;

function barView(
  name: string,
  anchor: string,
  counts: RequirementCounts,
  tasks: FeatureStatus["tasks"] | undefined,
): Html {
  const present = CATEGORIES.filter((category) => counts[category] > 0);
  const words = [
    ...present.map((category) => `${counts[category]} ${CATEGORY_NAMES[category]}`),
    tasks?.total && `${tasks.done}/${tasks.total} tasks`,
  ];
  return html`<a class="feature" href="#${anchor}"><b>${name}</b><span class="bar" aria-hidden="true">${present.map((category) => html`<span class="${category}" style="flex:${counts[category]}">${SIGNS[category]}</span>`)}</span><small>${words.filter(Boolean).join(", ")}</small></a>\n`;
}

/** The preview shows this too. */
export function projectView({ requirements, features, next = [], notes = [] }: PageData, linesAt: LinesAt): Html {
  const byFeature = groupBy(requirements, ({ feature }) => [feature]);
  const groups =
    features?.map((each) => ({ ...each, counts: each.requirements })) ??
    Array.from(byFeature, ([feature, rows]) => ({ feature, tasks: undefined, counts: countsOf(rows) })).sort((a, b) =>
      worseFirst(a.counts, b.counts),
    );
  const [nameFor, counts] = [featureNamer(groups), countsOf(requirements)];
  const ordered = groups.flatMap(({ feature }) => byFeature.get(feature) ?? []);
  // With no verdict at all, that list would only repeat every requirement.
  const isUnaudited = requirements.every(({ verdict, failure }) => !verdict && !failure);
  const attention = (isUnaudited ? [] : CATEGORIES.filter(needsAttention)).flatMap((category) => {
    const own = ordered.filter((row) => categoryOf(row) === category);
    // There may be hundreds with no verdict, and each is listed under its feature anyway.
    const listed = own.filter(({ failure }, at) => category !== "never_audited" || failure || at < MOST.rows);
    const rows = listed.map((row) => requirementView(row, linesAt, nameFor(row.feature)));
    const rest =
      own.length > listed.length &&
      html`<p class="key">${own.length - listed.length} more were never audited. Each feature below lists its own.</p>`;
    return own.length > 0
      ? html`<div id="${category}">${folded(rows, MOST.rows, `more ${CATEGORY_NAMES[category]} requirement`)}${rest}</div>`
      : [];
  });
  const totals = CATEGORIES.filter((category) => counts[category] > 0 || category === "broken").map((category) =>
    needsAttention(category) && counts[category] > 0 && !isUnaudited
      ? html`<a href="#${category}">${labelOf(category, counts[category])}</a> `
      : html`${labelOf(category, counts[category])} `,
  );
  const sections = groups.map(({ feature }, at) => {
    const rows = (byFeature.get(feature) ?? []).toSorted(
      (a, b) => CATEGORIES.indexOf(categoryOf(a)) - CATEGORIES.indexOf(categoryOf(b)),
    );
    return html`<section id="f${at}"><h3>${feature}</h3>${rows.length > 0 ? rows.map((row) => requirementView(row, linesAt)) : html`<p class="key">It has no requirements.</p>`}</section>\n`;
  });
  const bars = groups.map(({ feature, counts, tasks }, at) => barView(nameFor(feature), `f${at}`, counts, tasks));
  return html`<div class="trace"><p class="totals">${plural(counts.total, "requirement")}: ${totals}</p>
<p class="key">${isUnaudited ? "No requirement has a verdict, so nothing is known of the code." : "What is stale, unknown or never audited was not checked, and may be broken."}</p>${notes.map((note) => html`<p class="key">Note: ${note}</p>`)}
<div class="top"><div><h2>Features, the worst first</h2>${folded(bars, MOST.bars, "more feature")}${next.length > 0 && html`<h2>Next</h2><dl class="next">${next.map(({ what, command }) => html`<dt>${what}</dt><dd><code>${command}</code></dd>`)}</dl>`}</div>
${attention.length > 0 && html`<div><h2>Needs attention</h2>${attention}</div>`}</div>
<h2>All requirements</h2>${sections}</div>`;
}

export const pageOf = (title: string, view: Html): string =>
  html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="generator" content="iori-prompt">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title>
<style>body { font: 14px / 1.45 system-ui, sans-serif; max-width: 100rem; margin: 1rem auto; padding: 0 1rem }
h1 { font-size: 1.4rem; margin: 0 }
${new Html(style)}</style>
<h1>${title}</h1>
${view}
</html>
`.markup;
