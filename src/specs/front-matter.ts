import { copyData, type DataMap, isMap } from "../base/data.js";
import { IoriPromptError, lines } from "../base/error.js";
import { parseYaml } from "../files/yaml.js";

// A rule (`---`) may open a document too. Front matter has a key first, comments and blank lines aside.
const OPENING =
  /^\s*---[ \t]*\n(?=(?:[ \t]*(?:#.*)?\n){0,200}(?:[ \t]*["']?[\p{L}_$][^\s:]*(?: [^\s:]+)?[ \t]*:(?!\/\/)|---))/u;
const CLOSING = /^(?:---|\.\.\.)[ \t]*$/m;

/** Parts a spec's text into its front matter, whose scalars are all text, and its Markdown, which keeps its line numbers. */
export function splitFrontMatter(text: string, file: string): { meta: DataMap; markdown: string } {
  const opening = OPENING.exec(text)?.[0];
  if (!opening) return { meta: {}, markdown: text };
  const rest = text.slice(opening.length);
  const closing = CLOSING.exec(rest);
  if (!closing) {
    throw new IoriPromptError(
      "PARSE_FAILED",
      lines(`the front matter of ${file} is never closed`, "End it with a line of ---."),
    );
  }
  // The newlines of the opening keep the line numbers of an error right.
  const meta = parseYaml(opening.replace(/[^\n]/g, "") + rest.slice(0, closing.index), file, { asText: true }) ?? {};
  if (!isMap(meta)) {
    throw new IoriPromptError(
      "PARSE_FAILED",
      lines(`the front matter of ${file} is not a map`, "Put a space after each colon."),
    );
  }
  // Only an alias can make it larger than it looks.
  if (rest.lastIndexOf("*", closing.index) >= 0) copyData(meta, `the front matter of ${file}`);
  const end = opening.length + closing.index + closing[0].length;
  return { meta, markdown: text.slice(0, end).replace(/[^\n]+/g, "") + text.slice(end) };
}

/** The start of a file, as far as its front matter can reach. Most specs are never decoded beyond it. */
export function headOf(bytes: Buffer): Buffer {
  const opening = bytes.indexOf("---");
  if (opening < 0 || bytes.toString("utf8", 0, opening).trim() !== "") return bytes.subarray(0, 0);
  const closing = ["\n---\n", "\n---\r"].map((line) => bytes.indexOf(line, opening)).find((at) => at > 0);
  return closing ? bytes.subarray(0, closing + 5) : bytes;
}

/** A scalar of the front matter. Empty for anything else, and for YAML's ways to say null. */
export function scalarOf(value: unknown): string {
  return typeof value === "string" && !/^(~|null)$/.test(value) ? value.trim() : "";
}
