import { parse, TomlError } from "smol-toml";
import { copyData, type DataMap, isMap, mapValues } from "../../core/base/data.js";
import { IoriPromptError, lines } from "../../core/base/error.js";
import { LETTER } from "../../core/base/text.js";
import { parseYaml } from "../../core/files/yaml.js";

// A rule (`---`) may open a document too. Front matter has a key first, comments and blank lines aside.
const OPENING = new RegExp(
  String.raw`^\s*(?:\+\+\+[ \t]*\n|---[ \t]*\n(?=(?:[ \t]*(?:#.*)?\n){0,200}(?:[ \t]*["']?(?!\d)[${LETTER}_$][^\s:]*(?: [^\s:]+)?[ \t]*:(?!//)|---)))`,
  "u",
);
const CLOSING = { yaml: /^(?:---|\.\.\.)[ \t]*$/m, toml: /^\+\+\+[ \t]*$/m };
/** A block that has one of these is front matter, however much it looks like prose. */
const USUAL_KEY = /^(?:id|title|spec_title|status|kind|trace|doc|requires|description|name|date|tags|inclusion) *[:=]/m;
const LIKE_PROSE = /^(?:[ \t]*\n|#{1,6} )/;
/** What a description says is often said nowhere else, so its lines stay in the text. */
const DESCRIPTION = /^((?:description|summary) *[:=].*(?:\n[ \t]+\S.*)*)/m;

export interface FrontMatter {
  /** Its scalars are all text. */
  readonly meta: DataMap;
  /** The whole text, with the lines of the front matter emptied. */
  readonly markdown: string;
  /** Why there are no fields, where the author meant some. */
  readonly fault?: string;
}

const emptied = (text: string) => text.replace(/[^\n]+/g, "");

function asTexts(value: unknown): unknown {
  return Array.isArray(value)
    ? value.map(asTexts)
    : isMap(value)
      ? mapValues(value, asTexts)
      : value instanceof Date
        ? value.toISOString()
        : `${value}`;
}

function parseToml(text: string, file: string): unknown {
  try {
    return asTexts(copyData(parse(text), `the front matter of ${file}`));
  } catch (cause) {
    if (!(cause instanceof TomlError)) throw cause;
    throw new IoriPromptError(
      "PARSE_FAILED",
      lines(`${file} is not valid TOML`, `${file}:${cause.line}:${cause.column}`),
      { cause },
    );
  }
}

function fieldsIn(block: string, file: string, isToml: boolean): DataMap {
  // People write `assignee: @kim`. YAML reserves that sign, so it can mean nothing else.
  const quoted = block.replace(/(?<=^ *(?:[\w-]+:|-) +\[?)@[\w.-]+/gm, '"$&"');
  const meta = (isToml ? parseToml(block, file) : parseYaml(quoted, file, { asText: true })) ?? {};
  if (!isMap(meta))
    throw new IoriPromptError("PARSE_FAILED", lines(`that of ${file} is not a map`, "Put a space after each colon."));
  // Only an alias can make it larger than it looks.
  if (block.includes("*")) copyData(meta, `the front matter of ${file}`);
  return meta;
}

export function splitFrontMatter(text: string, file: string): FrontMatter {
  const opening = OPENING.exec(text)?.[0];
  if (!opening) return { meta: {}, markdown: text };
  const [rest, isToml] = [text.slice(opening.length), opening.includes("+")];
  const closing = CLOSING[isToml ? "toml" : "yaml"].exec(rest);
  const block = rest.slice(0, closing?.index);
  const isSure = USUAL_KEY.test(block);
  if (!isSure && LIKE_PROSE.test(block)) return { meta: {}, markdown: text };
  if (!closing)
    return {
      meta: {},
      markdown: text,
      fault: lines(`that of ${file} is never closed`, `End it with a line of ${opening.trim()}.`),
    };

  const kept = block.split(DESCRIPTION).map((piece, place) => (place % 2 === 1 ? piece : emptied(piece)));
  const markdown = emptied(opening) + kept.join("") + rest.slice(closing.index + closing[0].length);
  try {
    // The newlines of the opening keep the line numbers of an error right.
    return { meta: fieldsIn(emptied(opening) + block, file, isToml), markdown };
  } catch (error) {
    if (!(error instanceof IoriPromptError) || error.code !== "PARSE_FAILED") throw error;
    // What does not parse may have been prose after all.
    return { meta: {}, markdown: isSure && !/\n[ \t]*\n/.test(block) ? markdown : text, fault: error.message };
  }
}

/** The start of a file, as far as any front matter can reach. Most specs are never decoded beyond it. */
export function headOf(bytes: Buffer): Buffer | undefined {
  const marks = /^\uFEFF?\s*(---|\+\+\+)/.exec(bytes.toString("utf8", 0, 200))?.[1];
  if (!marks) return undefined;
  const opening = bytes.indexOf(marks);
  const closing = [`\n${marks}\n`, `\n${marks}\r`].map((line) => bytes.indexOf(line, opening)).find((at) => at > 0);
  return closing ? bytes.subarray(0, closing + 5) : bytes;
}

/** A scalar of the front matter. Empty for anything else, and for YAML's ways to say null. */
export function scalarOf(value: unknown): string {
  return typeof value === "string" && !/^(~|null)$/.test(value) ? value.trim() : "";
}
