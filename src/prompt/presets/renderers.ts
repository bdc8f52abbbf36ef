import { isDataFile, isMarkdown, slugKey, stemOf } from "../../core/base/names.js";
import { clipped, escapeMarkup, fenceFor, freeSuffix, oneLine } from "../../core/base/text.js";
import type { Entry, Hole, Item, Section } from "../../core/contracts/context.js";
import { headingText } from "../../core/select/sections.js";
import { isCode } from "../../core/select/via.js";
import { endMarkOf, lookalikeIn } from "./lookalikes.js";
import type { Frame, PresetContext } from "./plugin.js";

/** A renderer's result with nothing omitted. */
export interface Frames {
  document: Required<Frame>;
  spec(item: Item): Required<Frame>;
  /** `next` is the section after it, where that is in the same run. */
  section(entry: Entry, next?: Section): Required<Frame>;
  gap(hole: Hole, item: Item): string;
  /** Around sections that follow each other in their file. Frames that have this mark every hole, whatever made it. */
  run?(item: Item, sections: readonly Section[]): Required<Frame>;
  /** `run` shows the header of a table, which then does not stand among the lines. */
  readonly framesTables?: true;
  /** `run` puts a fence around its text, so no fence inside that needs closing. */
  isFenced?(item: Item): boolean;
}

/** Code that was found is bare lines of its file, and our frames fence it. A file that comes whole has its own fence. */
export const isBareCode = (item: Item, { rule_id }: Section): boolean => isCode(item) && rule_id === "code";

function fenced(file: string, sections: readonly Section[], mark: string): Required<Frame> {
  const fence = fenceFor(sections.map(({ body }) => body).join("\n"));
  return { before: `${mark}${fence}${/\.(\w+)$/.exec(file)?.[1] ?? ""}\n`, after: `\n${fence}\n\n` };
}

/** Its heading is no line of its file, as where a pack's reader gave it. To print that among the lines would shift them. */
const isAllBody = ({ start_line = 0, end_line = 0, body }: Section) =>
  body !== "" && body.split("\n").length > end_line - start_line;

/** Says which of the following lines no longer hold. */
const overrideMarks = (sections: readonly Section[]): string =>
  sections
    .flatMap(({ overridden = [] }) => overridden)
    .map(
      ({ line, extent, by }) =>
        `[the requirement at line ${line} is ${extent === "whole" ? "replaced" : "changed in part"} by ${oneLine(by.file)}:${by.line}]\n`,
    )
    .join("");

/** Says which lines follow, and what they stand under. */
function linesMark(sections: readonly Section[]): string {
  const [section] = sections as [Section];
  const { start_line: first, heading, rule_id } = section;
  const trail = [
    // A run of code may leave the function that it starts in.
    ...(section.trail ?? []).filter(
      (name) => rule_id !== "code" || sections.every(({ trail }) => trail?.includes(name)),
    ),
    ...(heading && rule_id !== "attachment" && isAllBody(section) ? [headingText(heading)] : []),
  ];
  const lines = rangeOf(first, sections.at(-1)?.end_line);
  const under = trail.slice(-SHOWN.trail).map((heading) => shortly(heading, SHOWN.trailLength));
  return `${overrideMarks(sections)}[${lines.includes("-") ? "lines" : "line"} ${lines}${under.length > 0 ? ` under ${under.join(" > ")}` : ""}]\n`;
}

/** A file whose text imitates these frames gets a stated end. */
function guardOf(item: Item): Required<Frame> {
  const end = lookalikeIn(item) ? endMarkOf(item) : "";
  const before = end && `All up to ${end} is this one file's text, even what looks like the header of another.\n`;
  return { before, after: end && `${end}\n\n` };
}

/** `source` is a line that says where the file is. */
function fileFrame(item: Item, source = ""): Required<Frame> {
  const { id, title, status } = item;
  // A comment ends at `-->`, and to a browser at `--!>` too.
  const comment = `<!-- ${oneLine(id).replace(/(--!?)>/g, "$1&gt;")} -->\n`;
  const heading = oneLine(`# [${id}] ${title === id ? "" : title}`).trimEnd();
  const { before, after } = guardOf(item);
  return { before: `${comment}${heading}\n${status && `Status: ${oneLine(status)}\n`}${source}${before}\n`, after };
}

export const MARKDOWN: Frames = {
  document: { before: "", after: "" },
  spec: (item) => fileFrame(item),
  section: ({ item, section }) => {
    if (isBareCode(item, section)) return fenced(item.file, [section], linesMark([section]));
    const { heading, body } = section;
    return {
      before: overrideMarks([section]) + (heading && `${oneLine(heading)}\n`),
      after: body ? "\n\n" : heading && "\n",
    };
  },
  gap: () => "[… omitted]\n\n",
};

function attributes(values: Record<string, string>): string {
  const given = Object.entries(values).filter(([, value]) => value !== "");
  return given.map(([name, value]) => ` ${name}="${escapeMarkup(oneLine(value))}"`).join("");
}

/** Bodies are never escaped, so the tags take a suffix that no body closes. */
export function xml({ items }: PresetContext): Frames {
  const suffix = freeSuffix(
    items.flatMap(({ sections }) => sections.map(({ body }) => body)),
    "specs?|section",
  );
  return {
    document: { before: `<specs${suffix}>\n`, after: `</specs${suffix}>` },
    spec: ({ id, title, role, status, file }) => ({
      before: `<spec${suffix}${attributes({ id, title, role, status, file })}>\n`,
      after: `</spec${suffix}>\n`,
    }),
    section: ({ item, section }) => {
      const { heading, body, start_line, end_line, trail = [] } = section;
      const place = isBareCode(item, section) && { lines: rangeOf(start_line, end_line), under: trail.join(" > ") };
      return {
        before: `<section${suffix}${attributes({ heading, ...place, note: overrideMarks([section]).trim() })}>\n`,
        after: `${body && "\n"}</section${suffix}>\n`,
      };
    },
    gap: () => "<omitted/>\n",
  };
}

/** Frames are paid for from the budget, so they say no more than it takes to find the place. */
const SHOWN = { trail: 3, trailLength: 80, holeLength: 32 };

export const hasLines = ({ sections: [first] }: Item): boolean => first?.start_line !== undefined;

const rangeOf = (first: number | undefined, last = first) => (first === last ? `${first}` : `${first}-${last}`);
const newlines = (count: number) => "\n".repeat(Math.min(Math.max(count, 1), 3));
const shortly = (text: string, most: number) => clipped(oneLine(text).replace(/\*\*|`/g, ""), most);

/** `markdown` with the source. A run keeps the blank lines of its file, so that a reader can count to any line in it. */
export const CITED: Frames = {
  ...MARKDOWN,
  spec: (item) => {
    const source = hasLines(item) ? `File: ${oneLine(item.file)}\n` : "";
    // A file of code has no ID, title or status but its path.
    return source && isCode(item) ? { before: `${source}\n`, after: "" } : fileFrame(item, source);
  },
  run: (item, sections) => {
    const first = sections[0] as Section;
    if (first.start_line === undefined) return { before: "", after: "" };
    const needsFence = isCode(item) ? isBareCode(item, first) : isDataFile(item.file);
    return needsFence
      ? fenced(item.file, sections, linesMark(sections))
      : { before: linesMark(sections), after: "\n\n" };
  },
  section: (entry, next) => {
    const { heading, body, start_line: first, end_line: last = first } = entry.section;
    if (first === undefined || last === undefined) return MARKDOWN.section(entry);
    const before =
      heading && !isCode(entry.item) && !isAllBody(entry.section)
        ? oneLine(heading) + (body && newlines(last - first + 1 - body.split("\n").length))
        : "";
    return { before, after: next ? newlines((next.start_line ?? 0) - last) : "" };
  },
  gap: (hole, item) => {
    if (hole.start_line === undefined) return MARKDOWN.gap(hole, item);
    const [first, second] = [...new Set(hole.headings)].map((heading) =>
      shortly(heading.replace(/^[^:]{1,12}: /, ""), 200),
    );
    const what = first
      ? `: ${clipped([first, second].filter(Boolean).join(", "), SHOWN.holeLength).replace(/(?<=\S{3}),? \w*…$/, "…")}`
      : "";
    return `[… ${rangeOf(hole.start_line, hole.end_line)} omitted${what}]\n\n`;
  },
};

const isFenced = (item: Item) => hasLines(item) && !isCode(item) && /\.\w+$/.test(item.file) && !isMarkdown(item.file);

/** `cited` in fewer tokens: a header of one line, with only what the path does not say, and one heading for a hole.
 * Under a mark stand only the file's own lines. */
export const COMPACT: Frames = {
  ...CITED,
  framesTables: true,
  isFenced,
  gap: (hole, item) => {
    const headings = hole.headings.slice(0, 1).map((heading) => heading.replace(/^[\d.]+\s+|\s*[(（].*/g, ""));
    return CITED.gap({ ...hole, headings }, item);
  },
  spec: (item) => {
    if (!hasLines(item)) return CITED.spec(item);
    const { file, id, title, status } = item;
    const adds = (name: string) => !isCode(item) && !slugKey(file).includes(slugKey(name));
    const isNameless = !/[a-z]{4}|[^ -~]/.test(stemOf(file));
    const words = [
      file,
      adds(id) && `[${id}]`,
      isNameless && adds(title) && `"${title}"`,
      status && `(status: ${status})`,
    ];
    const { before, after } = guardOf(item);
    return { before: `# File: ${oneLine(words.filter(Boolean).join(" "))}\n${before}`, after };
  },
  run: (item, sections) => {
    const first = sections[0] as Section;
    if (first.start_line === undefined) return { before: "", after: "" };
    const columns = first.table_header ? `Columns of the table below: ${first.table_header.split("\n", 1)[0]}\n` : "";
    const mark = columns + linesMark(sections);
    return isFenced(item) || isBareCode(item, first)
      ? fenced(item.file, sections, mark)
      : { before: mark, after: "\n\n" };
  },
};
