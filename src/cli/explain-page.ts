import { escapeMarkup as escaped } from "../base/text.js";
import { type Explanation, labelOf, summaryOf } from "../bundle/explanation.js";
import { sectionText } from "../bundle/offsets.js";
import type { PromptBundle } from "../generated/prompt-bundle.js";

const STYLE = `
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif; --line: #8884; }
body { max-width: 1400px; margin: 0 auto; padding: 1.5rem; }
h1 { font-size: 1.3rem; margin: 0; } h2 { font-size: 1rem; margin: 1.2rem 0 .4rem; }
.bar { display: flex; height: 2rem; border: 1px solid var(--line); border-radius: 6px; overflow: hidden; }
.bar > * { flex-basis: 0; min-width: 0; overflow: hidden; white-space: nowrap; text-overflow: ellipsis; text-indent: .4em;
  font-size: .8rem; line-height: 2rem; color: inherit; text-decoration: none; box-shadow: inset -1px 0 Canvas; }
.bar a, .swatch { background: hsl(var(--hue) 65% 55% / .55); } .bar .fixed { background: #8885; }
main { display: grid; grid-template-columns: minmax(0, 2fr) minmax(0, 3fr); gap: 2rem; }
nav { position: sticky; top: 0; max-height: 100vh; overflow: auto; align-self: start; }
@media (max-width: 800px) { main { display: block; } nav { position: static; max-height: none; } }
table { width: 100%; border-collapse: collapse; font-size: .85rem; }
th, td { padding: .15rem .4rem; text-align: left; vertical-align: top; overflow-wrap: anywhere; }
th { border-top: 1px solid var(--line); padding-top: .5rem; } th small { font-weight: normal; }
.count, .fate { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
.out, small { opacity: .65; } .out .name { text-decoration: line-through; } td a { color: inherit; }
.swatch { display: inline-block; width: .8em; height: .8em; margin-right: .4em; border-radius: 2px; }
pre { margin: 0; padding: .8rem; border: 1px solid var(--line); border-radius: 6px; white-space: pre-wrap;
  overflow-wrap: anywhere; font: .8rem/1.5 ui-monospace, monospace; }
mark { color: inherit; background: hsl(var(--hue) 65% 55% / .18); scroll-margin: 4rem; }
mark:target { background: hsl(var(--hue) 65% 55% / .45); }`;

/** The golden angle keeps neighbouring specs apart in colour. */
const hue = (place: number) => `--hue:${Math.round(210 + place * 137.5) % 360}`;

function bar({ specs, tokens, max_tokens }: Explanation): string {
  const part = (tag: string, attributes: string, name: string, size: number, style = "") =>
    size > 0
      ? `<${tag} ${attributes} style="flex-grow:${size};${style}" title="${escaped(name)}: ${size} tokens">${escaped(name)}</${tag}>`
      : "";
  const inSpecs = specs.reduce((sum, spec) => sum + spec.tokens, 0);
  return [
    part("span", 'class="fixed"', "instructions", tokens.total - inSpecs),
    ...specs.map(({ id, tokens: size }, place) => part("a", `href="#spec-${place}"`, id, size, hue(place))),
    part("span", 'class="free"', "unused", (max_tokens ?? 0) - tokens.total),
  ].join("");
}

function rows({ specs }: Explanation): string {
  return specs
    .flatMap(({ id, why, file, tokens, sections }, place) => [
      `<tr id="spec-${place}"><th title="${escaped(file)}"><span class="swatch" style="${hue(place)}"></span>${escaped(id)} <small>${escaped(why)}</small><th><th class="count">${tokens}<th>`,
      ...sections.map((section) => {
        const label = escaped(labelOf(section));
        const name = section.included ? `<a href="#at-${place}-${section.section_index}">${label}</a>` : label;
        return `<tr class="${section.included ? "in" : "out"}"><td class="name">${name}<td>${section.why && `<small>${escaped(section.why)}</small>`}<td class="count">${section.tokens}<td class="fate">${section.reason ? `out: ${section.reason}` : "in"}`;
      }),
    ])
    .join("\n");
}

function markedContext({ specs }: Explanation, bundle: PromptBundle): string {
  const marks = specs.flatMap(({ id, sections }, place) =>
    sections.flatMap(({ start_offset: start, end_offset: end, ...section }) =>
      start === null || end === null ? [] : { start, end, id, place, ...section },
    ),
  );
  const slice = (start_offset: number, end_offset: number) =>
    escaped(sectionText(bundle, { start_offset, end_offset }));
  let done = 0;
  const parts = marks
    .sort((a, b) => a.start - b.start || a.end - b.end)
    .map(({ start, end, id, place, section_index, tokens }) => {
      const before = slice(done, start);
      done = end;
      return `${before}<mark id="at-${place}-${section_index}" style="${hue(place)}" title="${escaped(id)}: ${tokens} tokens">${slice(start, end)}</mark>`;
    });
  return parts.join("") + slice(done, Number.MAX_SAFE_INTEGER);
}

/** One page with no script and nothing to fetch. A browser drops the first newline of a `pre`, so each has a spare. */
export function explainPage(explanation: Explanation, bundle: PromptBundle): string {
  const title = escaped(
    bundle.metadata.seed_ids.slice(0, 3).join(", ") || explanation.work.queries.join(" ") || bundle.preset,
  );
  return `<!doctype html>
<html lang="${escaped(bundle.language)}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>The prompt for ${title}</title>
<style>${STYLE}</style>
<h1>The prompt for ${title}${bundle.metadata.seed_ids.length > 3 ? ", …" : ""}</h1>
<p>${escaped(summaryOf(explanation))}</p>
<div class="bar" role="group" aria-label="Tokens by spec">${bar(explanation)}</div>
<main>
<nav><h2>Sections</h2><table>${rows(explanation)}</table></nav>
<article>
<h2>System</h2><pre id="system">\n${escaped(bundle.system)}</pre>
<h2>Context</h2><pre id="context">\n${markedContext(explanation, bundle)}</pre>
<h2>User</h2><pre id="user">\n${escaped(bundle.user)}</pre>
</article>
</main>
</html>
`;
}
