// The code of a context: its passages, or a map of where they are.
import { present } from "../../../core/base/data.js";
import { cleanText, clipped, estimateTokens } from "../../../core/base/text.js";
import type { ContextItem, ContextSection } from "../../../core/generated/context-bundle.js";
import { holesAmong } from "../../../core/select/holes.js";
import type { Via } from "../../../core/select/via.js";
import { CODE_MAP_ID } from "../../../core/select/work.js";
import { definitionsIn } from "../../code/names.js";
import type { Excerpt } from "../../documents/excerpts.js";
import type { ShownText } from "../../privacy/mask-specs.js";
import type { FoundFile } from "../../ranking/code/found-code.js";
import { scoreOf } from "../../ranking/scores.js";
import { attachmentItem } from "./attachments.js";

const CODE_BOUNDS = {
  /** A named file that is smaller comes whole or not at all. */
  wholeTokens: 300,
  /** The rows of a map, and of one file in it. */
  map: { rows: 14, rowsOfFile: 3 },
};

/** Items, with what they show of each file. */
export interface CodeItems {
  readonly items: readonly ContextItem[];
  readonly shown: readonly ShownText[];
}

const AS_CODE = { kind: "", scope: "", role: "code", distance: 1, via: "code" satisfies Via };

const isKept = ({ score }: Excerpt) => score !== undefined;

function itemInPassages({ source: { file }, passages, reasons }: FoundFile): ContextItem {
  const sections = passages
    .filter(isKept)
    .map((passage) => ({ ...passage, approx_tokens: estimateTokens("", passage.body) }) as ContextSection);
  const holes = holesAmong(passages, isKept).map(({ hole }) => hole) as ContextItem["holes"] & {};
  return {
    id: file,
    file,
    ...AS_CODE,
    title: file,
    reasons: [...reasons],
    sections,
    ...(holes.length > 0 && { holes }),
  };
}

/** A named file comes whole where it fits. The budget is not known here, so its passages come too, to stand in for it. */
function itemsOfNamed(found: FoundFile, linked_from: string | undefined): ContextItem[] {
  const { file, bytes } = found.source;
  const text = cleanText(bytes.toString());
  const attached = attachmentItem(file, text);
  const lines = { start_line: 1, end_line: text.replace(/\n$/, "").split("\n").length };
  const sections = attached.sections.map((section) => ({ ...section, ...lines }));
  const whole = { ...attached, ...AS_CODE, ...present({ linked_from }), reasons: [...found.reasons], sections };
  if (found.passages.length < 2 || estimateTokens("", text) <= CODE_BOUNDS.wholeTokens) return [whole];
  return [whole, { ...itemInPassages(found), id: `${file} (in part)`, stands_in_for: whole.id }];
}

/** `namer` is the ID of the spec that holds the task. */
export function codeItems(files: readonly FoundFile[], namer: string | undefined): CodeItems {
  const shown = files.flatMap((found) =>
    (found.isNamed ? itemsOfNamed(found, namer) : [itemInPassages(found)]).map((item) => ({
      spec: found.source,
      lines: item.sections,
      data: item,
    })),
  );
  return { items: shown.map(({ data }) => data), shown };
}

/** The line that says what a passage is: its first definition, else what it is inside, else its first line of code. */
function openingOf({ source }: FoundFile, { start_line, end_line, body, trail }: Excerpt): string {
  const rows = body.split("\n");
  const line = [...definitionsIn(source).values()].find((each) => start_line <= each && each <= end_line);
  const opening = line ? rows[line - start_line] : (trail.at(-1) ?? rows.find((row) => /^\s*[\w"'<]/.test(row)));
  return clipped((opening ?? "").trim().replace(/\s*\{$/, ""), 70);
}

export function codeMapItems(files: readonly FoundFile[]): CodeItems {
  const { rows: most, rowsOfFile } = CODE_BOUNDS.map;
  const byScore = (a: Excerpt, b: Excerpt) => scoreOf(b) - scoreOf(a);
  const best = files.flatMap(({ passages }) => passages.filter(isKept).sort(byScore).slice(0, rowsOfFile));
  const chosen = new Set(best.sort(byScore).slice(0, most));
  const shown = files.flatMap((found) =>
    found.passages
      .filter((passage) => chosen.has(passage))
      .map((passage) => ({
        spec: found.source,
        lines: [],
        data: `${found.source.file}:${passage.start_line}-${passage.end_line}  ${openingOf(found, passage)}`,
      })),
  );
  if (shown.length === 0) return { items: [], shown };
  const map = attachmentItem(CODE_MAP_ID, shown.map(({ data }) => data).join("\n"));
  const sections = map.sections.map((section) => ({ ...section, rule_id: "code_map", heading: "" }));
  return { items: [{ ...map, ...AS_CODE, title: "Where the code is. Open these lines first", sections }], shown };
}
