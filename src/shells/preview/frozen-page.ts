import { Html, html } from "../../core/base/html.js";
import type { Build } from "../../prompt/bundle/build.js";
import type { Explanation } from "../../prompt/bundle/explanation.js";
import style from "./view.css";
import { viewOf } from "./view.js";

/** One page with no script and nothing to fetch. */
export function frozenPage(build: Build, explanation: Explanation, warnings: readonly string[]): string {
  const {
    metadata: { seed_ids: seeds },
    preset,
  } = build.bundle;
  const subject = seeds.slice(0, 3).join(", ") || explanation.work.queries.join(" ") || preset;
  const title = `The prompt for ${subject}${seeds.length > 3 ? ", …" : ""}`;
  const { head, body } = viewOf(build, explanation);
  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="generator" content="iori-prompt">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title>
<style>${new Html(style)}</style>
<main>
<h1>${title}</h1>
<div>${head}</div>
${warnings.length > 0 && html`<ul id="warnings" aria-label="Warnings">${warnings.map((message) => html`<li>Warning: ${message}</li>`)}</ul>`}
<div class="view">${body}</div>
</main>
</html>
`.markup;
}
