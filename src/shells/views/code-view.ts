// Some lines of a file on a page, with their numbers.
import { type Html, html } from "../../core/base/html.js";

/** Gives the text of some lines of a file, where the page can show them. */
export type LinesAt = (file: string, first: number, last: number) => string | undefined;

const AROUND = { before: 2, after: 3, width: 240 };

/** The lines around some cited ones, which are marked. */
export function codeView(file: string, cited: readonly number[], linesAt: LinesAt): Html {
  const around = (line: number) =>
    Array.from({ length: AROUND.before + 1 + AROUND.after }, (_, at) => line - AROUND.before + at);
  const numbers = [...new Set(cited.flatMap(around))].filter((line) => line > 0).sort((a, b) => a - b);
  const rows = numbers.flatMap((line, at) => {
    const text = (linesAt(file, line, line) ?? "").slice(0, AROUND.width);
    const gap = at > 0 && numbers[at - 1] !== line - 1 && html`<i>⋮</i>\n`;
    return cited.includes(line)
      ? html`${gap}<mark><i>▶ ${line}</i>${text}</mark>\n`
      : text
        ? html`${gap}<i>${line}</i>${text}\n`
        : html`${gap}`;
  });
  return html`<figure><figcaption>${file}:${cited.join(", ")}</figcaption><pre>${rows}</pre></figure>`;
}
