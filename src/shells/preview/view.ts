// The picture of one prompt. It needs no script, so `explain --format html` freezes what the preview shows.

import { groupBy, sumOf } from "../../core/base/data.js";
import { type Html, html } from "../../core/base/html.js";
import { nameOf } from "../../core/base/names.js";
import { clipped, plural } from "../../core/base/text.js";
import type { PromptBundle } from "../../core/generated/prompt-bundle.js";
import { isCode } from "../../core/select/via.js";
import type { Build } from "../../prompt/bundle/build.js";
import {
  BARE_HEADING,
  type Explanation,
  labelOf,
  ONLY_FILLS,
  rankerHelpOf,
  THE_TASK,
} from "../../prompt/bundle/explanation.js";
import { sectionText } from "../../prompt/bundle/offsets.js";

const NEAR_MISSES = 5;
const UNFOLDED_TASKS = 3;
const LONGEST_LEFT_OUT = 20_000;

type Spec = Explanation["specs"][number];

interface Row {
  readonly spec: Spec;
  readonly section: Spec["sections"][number];
  /** Stays the same from one budget to the next. */
  readonly anchor: string;
  readonly hue: string;
  readonly text: string;
  readonly priority: number;
}

const figure = (count: number) => count.toLocaleString("en");

/** By the spec's place in the context, so that a budget changes no colour. The golden angle keeps neighbours apart. */
const hueAt = (place: number) => `--hue:${Math.round(215 + place * 137.5) % 360}`;

function rowsOf({ items, entries }: Build, { specs }: Explanation): Row[] {
  const priorities = new Map(entries.map(({ section, priority }) => [section, priority]));
  const itemsOf = groupBy([...items.entries()], ([, { id, file }]) => [`${id} ${file}`]);
  return specs.flatMap((spec) => {
    const [place, item] = itemsOf.get(`${spec.id} ${spec.file}`)?.shift() ?? [0];
    return spec.sections.map((section, index) => {
      const given = item?.sections[index];
      const text = [given?.heading, given?.table_header, given?.body].filter(Boolean).join("\n");
      return {
        spec,
        section,
        anchor: `${place}-${index}`,
        hue: hueAt(place),
        text,
        priority: (given && priorities.get(given)) ?? 0,
      };
    });
  });
}

function summary({ preset, language, tokens, max_tokens }: Explanation, kept: readonly Row[]): Html {
  const files = new Set(kept.map(({ spec }) => spec)).size;
  return html`<p class="summary"><strong>${figure(tokens.total)}</strong> ${max_tokens !== null && `of ${figure(max_tokens)} `}tokens
<span>${plural(kept.length, "passage")} from ${plural(files, "file")} · ${preset} · ${language}</span></p>`;
}

const HOW = { ticked: "it ticks this", guessed: "a guess", given: "given" };

/** The tasks that a diff does, and what helped the search. */
function aboutWork(explanation: Explanation): Html {
  const tasks =
    explanation.work.tasks?.map(({ seed, by }) => html` <code class="place">${seed}</code> (${HOW[by]})`) ?? [];
  const listed =
    tasks.length > UNFOLDED_TASKS
      ? html`<details class="hint" id="diff-tasks"><summary>The diff's ${tasks.length} tasks</summary>${tasks}</details>`
      : html`<p class="hint" id="diff-tasks">The diff's tasks:${tasks}</p>`;
  return html`${tasks.length > 0 && listed}${rankerHelpOf(explanation).map((line) => html`<p class="hint">${line}</p>`)}`;
}

function bar({ tokens, max_tokens }: Explanation, kept: readonly Row[]): Html {
  const label = (name: string, size: number) => `${name}: ${figure(size)} tokens`;
  const plain = (kind: string, name: string, size: number) =>
    size > 0 && html`<span class="${kind}" style="flex-grow:${size}" title="${label(name, size)}">${name}</span>`;
  const namesakes = groupBy([...new Set(kept.map(({ spec }) => spec.id))], (id) => [nameOf(id)]);
  const shortName = (id: string) =>
    namesakes.get(nameOf(id))?.length === 1 ? nameOf(id) : id.split("/").slice(-2).join("/");
  const parts = Array.from(
    groupBy(kept, ({ spec }) => [spec]),
    ([{ id, tokens: size }, [first]]) =>
      html`<a href="#at-${first?.anchor}" style="flex-grow:${size};${first?.hue}" title="${label(id, size)}">${shortName(id)}</a>`,
  );
  const instructions = tokens.total - tokens.context;
  const frames = tokens.context - sumOf(kept, ({ section }) => section.tokens);
  return html`<div class="bar" role="group" aria-label="Tokens by spec">${parts}${plain("fixed", "paths and marks", frames)}${plain("fixed", "instructions", instructions)}${plain("free", "unused", (max_tokens ?? 0) - tokens.total)}</div>`;
}

function rowOf({ spec, section, anchor, hue, text }: Row): Html {
  const { start_line, end_line, tokens, reason, why } = section;
  const place = html`<code class="place">${spec.file}${start_line && `:${start_line}-${end_line}`}</code>`;
  const fate =
    reason &&
    html`<span class="fate">out: ${reason === "budget" ? reason : why.startsWith(ONLY_FILLS) ? "no budget is set" : "not relevant enough"}</span> `;
  const cells = html`<span class="name">${labelOf(section)}</span><span class="count">${figure(tokens)}</span><small title="${why}">${fate}${why}</small>`;
  return section.included
    ? html`<tr class="in" style="${hue}"><td><a id="row-${anchor}" href="#at-${anchor}">${cells}</a>${place}`
    : html`<tr class="out" style="${hue}"><td><details id="out-${anchor}"><summary id="row-${anchor}">${cells}</summary><pre>\n${clipped(text, LONGEST_LEFT_OUT)}</pre></details>${place}`;
}

function groups(rows: readonly Row[], state: "in" | "out"): Html[] {
  return Array.from(
    groupBy(rows, ({ spec }) => [spec]),
    ([{ id, file, why }, own]) => {
      const { anchor, hue } = own[0] as Row;
      const key = `${state}-spec-${anchor.split("-")[0]}`;
      return html`<details class="spec" id="${key}" style="${hue}" ${state === "in" && "open"}>
<summary id="row-${key}" title="${file}"><span class="name">${id}</span><span class="count">${figure(sumOf(own, ({ section }) => section.tokens))}</span><small>${why}</small></summary>
<table>${own.map(rowOf)}</table></details>`;
    },
  );
}

/** What a larger budget would add first, and then what scored best of the rest. */
function nearMisses(out: readonly Row[]): Row[] {
  const isCut = ({ section }: Row) => Number(section.reason === "budget");
  return out
    .filter((row) => isCut(row) || row.section.score)
    .sort((a, b) => isCut(b) - isCut(a) || b.priority - a.priority || (b.section.score ?? 0) - (a.section.score ?? 0))
    .slice(0, NEAR_MISSES);
}

function choices(rows: readonly Row[]): Html {
  // A bare heading only goes where the next part does, and the task is in the request.
  const decided = rows.filter(({ section }) => section.why !== BARE_HEADING && section.why !== THE_TASK);
  const included = decided.filter(({ section }) => section.included);
  const [code, kept] = [included.filter(({ spec }) => isCode(spec)), included.filter(({ spec }) => !isCode(spec))];
  const out = decided.filter(({ section }) => !section.included);
  const near = nearMisses(out);
  const rest = out.filter((row) => !near.includes(row));
  return html`<nav id="rows" aria-label="What is in and out">
${near.length > 0 && html`<h2>Near misses</h2><table class="near">${near.map(rowOf)}</table>`}
<h2>In the prompt</h2>${kept.length > 0 ? groups(kept, "in") : html`<p class="hint">No passage of a spec.</p>`}
${code.length > 0 && html`<h2>Code in the prompt</h2>${groups(code, "in")}`}
${rest.length > 0 && html`<h2>Also left out</h2>${groups(rest, "out")}`}
</nav>`;
}

function markedContext(bundle: PromptBundle, kept: readonly Row[]): Html {
  const slice = (start_offset: number, end_offset: number) => sectionText(bundle, { start_offset, end_offset });
  const inOrder = kept
    .map((row) => ({ ...row, start: row.section.start_offset ?? 0, end: row.section.end_offset ?? 0 }))
    .sort((a, b) => a.start - b.start || a.end - b.end);
  const marks = inOrder.map(
    ({ start, end, anchor, hue, spec, section }, place) =>
      html`${slice(inOrder[place - 1]?.end ?? 0, start)}<mark id="at-${anchor}" style="${hue}" title="${spec.id}: ${section.why}">${slice(start, end)}</mark>`,
  );
  return html`${marks}${slice(inOrder.at(-1)?.end ?? 0, Number.MAX_SAFE_INTEGER)}`;
}

/** A browser drops the first newline of a `pre`, so each has a spare. */
function prompt(bundle: PromptBundle, kept: readonly Row[]): Html {
  const part = (title: string, id: string, text: Html | string) =>
    text !== "" && html`<h2>${title}</h2><pre id="${id}">\n${text}</pre>`;
  return html`<article id="text" lang="${bundle.language}" tabindex="0" aria-label="The prompt">
${part("System", "system", bundle.system)}
${bundle.turns?.map(({ role, content }, place) => part(`Turn: ${role}`, `turn-${place}`, content))}
${part("Context", "context", bundle.context_markdown && markedContext(bundle, kept))}
${part("User", "user", bundle.user)}
</article>`;
}

/** The size of a prompt with its bar, and its rows beside its text. */
export function viewOf(build: Build, explanation: Explanation): { head: Html; body: Html } {
  const rows = rowsOf(build, explanation);
  const kept = rows.filter(({ section }) => section.included);
  return {
    head: html`${summary(explanation, kept)}${aboutWork(explanation)}${bar(explanation, kept)}`,
    body: html`${choices(rows)}${prompt(build.bundle, kept)}`,
  };
}
