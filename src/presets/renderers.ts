import { escapeMarkup, oneLine } from "../base/text.js";
import type { Entry, Item } from "../contracts/context.js";
import type { Frame, PresetContext } from "./plugin.js";

/** A renderer's result with nothing omitted. */
export interface Frames {
  document: Required<Frame>;
  spec(item: Item): Required<Frame>;
  section(entry: Entry): Required<Frame>;
  gap: string;
}

export const MARKDOWN: Frames = {
  document: { before: "", after: "" },
  spec: ({ id, title, status }) => {
    // A comment ends at `-->`, and to a browser at `--!>` too.
    const comment = `<!-- ${oneLine(id).replace(/(--!?)>/g, "$1&gt;")} -->\n`;
    const heading = oneLine(`# [${id}] ${title === id ? "" : title}`).trimEnd();
    return { before: `${comment}${heading}\n${status && `Status: ${oneLine(status)}\n`}\n`, after: "" };
  },
  section: ({ section: { heading, body } }) => ({
    before: heading && `${oneLine(heading)}\n`,
    after: body ? "\n\n" : heading && "\n",
  }),
  gap: "[… omitted]\n\n",
};

function attributes(values: Record<string, string>): string {
  const given = Object.entries(values).filter(([, value]) => value !== "");
  return given.map(([name, value]) => ` ${name}="${escapeMarkup(oneLine(value))}"`).join("");
}

/** Bodies are never escaped, so the tags take a suffix that no body closes. */
export function xml({ items }: PresetContext): Frames {
  const closed = new Set<string>();
  for (const { body } of items.flatMap(({ sections }) => sections)) {
    for (const [, suffix = ""] of body.matchAll(/<\/\s*(?:specs?|section)(_\d+)?(?![\w-])/gi)) closed.add(suffix);
  }
  let suffix = "";
  for (let n = 2; closed.has(suffix); n++) suffix = `_${n}`;
  return {
    document: { before: `<specs${suffix}>\n`, after: `</specs${suffix}>` },
    spec: ({ id, title, role, status, file }) => ({
      before: `<spec${suffix}${attributes({ id, title, role, status, file })}>\n`,
      after: `</spec${suffix}>\n`,
    }),
    section: ({ section: { heading, body } }) => ({
      before: `<section${suffix}${attributes({ heading })}>\n`,
      after: `${body && "\n"}</section${suffix}>\n`,
    }),
    gap: "<omitted/>\n",
  };
}
