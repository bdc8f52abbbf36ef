import { escapeMarkup } from "./text.js";

/** Markup that is safe as it is. Only `html` makes it, so text from a spec can never be taken for it. */
export class Html {
  constructor(readonly markup: string) {}
}

type Part = Html | string | number | false | null | undefined | readonly Part[];

function markupOf(part: Part): string {
  if (part instanceof Html) return part.markup;
  if (Array.isArray(part)) return part.map(markupOf).join("");
  // A parser would turn a bare carriage return into a newline.
  return part === false || part == null ? "" : escapeMarkup(`${part}`).replaceAll("\r", "&#13;");
}

/** A template whose values are escaped. */
export const html = (strings: TemplateStringsArray, ...parts: readonly Part[]): Html =>
  new Html(String.raw({ raw: strings }, ...parts.map(markupOf)));
