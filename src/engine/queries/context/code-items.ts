// The code of a context: its passages, or a map of where they are.

import { hasLine } from "../../../core/base/blocks.js";
import { highest, present } from "../../../core/base/data.js";
import { clipped, estimateTokens } from "../../../core/base/text.js";
import type { ContextItem, ContextSection } from "../../../core/generated/context-bundle.js";
import { holesAmong } from "../../../core/select/holes.js";
import type { Via } from "../../../core/select/via.js";
import { CODE_MAP_ID } from "../../../core/select/work.js";
import { outlineOf } from "../../code/outline.js";
import { shownPassage } from "../../code/passages.js";
import { isTest } from "../../code/source-files.js";
import { blockOf, type Excerpt } from "../../documents/excerpts.js";
import { describeReasons } from "../../links/reasons.js";
import type { ShownText } from "../../privacy/shown-text.js";
import { textOf } from "../../privacy/text-file.js";
import type { FoundFile } from "../../ranking/code/found-code.js";
import { scoreOf } from "../../ranking/scores.js";
import { termsOf } from "../../words/terms.js";
import { attachmentItem } from "./attachments.js";

const CODE_BOUNDS = {
  /** A named file that is smaller comes whole or not at all. */
  wholeTokens: 300,
  reasons: 3,
  /** A named file of tests that is larger comes only in passages. */
  testTokens: 2000,
  /** The rows of a map, and of one file in it. */
  map: { rows: 14, rowsOfFile: 3 },
};

/** Items, with what they show of each file. */
export interface CodeItems {
  readonly items: readonly ContextItem[];
  readonly shown: readonly ShownText[];
}

export const AS_CODE = { kind: "", scope: "", role: "code", distance: 1, via: "code" satisfies Via };

const isKept = ({ score }: Excerpt) => score !== undefined;

/** Of a passage's definitions, the one that has most of the work's words. */
function definitionMeant({ source, reasons }: FoundFile, passage: Excerpt) {
  const wanted = new Set(passage.terms?.flatMap(termsOf));
  const count = (text: string) => new Set(termsOf(text).filter((term) => wanted.has(term))).size;
  const { lines, definitions } = outlineOf(source);
  const defined = definitions().filter(
    ({ line, name }) => hasLine(blockOf(passage), line) && textOf(source).includes(name),
  );
  return highest(defined, ({ name, start, end }) => {
    const next = defined.find((other) => other.start > start)?.start ?? end;
    const isAskedFor = reasons.some((reason) => reason.kind === "defines" && reason.name === name);
    return isAskedFor
      ? Number.POSITIVE_INFINITY
      : 2 * count(name) + count(lines.slice(start, Math.min(next, end)).join("\n"));
  })[0];
}

const reasonsOf = ({ reasons }: FoundFile) => describeReasons(reasons).slice(0, CODE_BOUNDS.reasons);

function itemInPassages(found: FoundFile): ContextItem {
  const { source, passages } = found;
  const { file } = source;
  const sections = passages
    .filter(isKept)
    .map(
      (passage) =>
        ({ ...shownPassage(source, passage), approx_tokens: estimateTokens("", passage.body) }) as ContextSection,
    );
  const holes = holesAmong(passages, isKept).map(({ hole }) => {
    const matching = passages.filter(
      ({ start_line, terms }) => terms && start_line >= (hole.start_line ?? 0) && start_line <= (hole.end_line ?? 0),
    );
    const [best] = highest(matching, ({ terms = [] }) => terms.length);
    const name = (best && definitionMeant(found, best)?.name) ?? "";
    const wanted = best?.terms?.flatMap(termsOf) ?? [];
    return { ...hole, headings: termsOf(name).some((term) => wanted.includes(term)) ? [name] : [] };
  }) as ContextItem["holes"] & {};
  return {
    id: file,
    file,
    ...AS_CODE,
    title: file,
    reasons: reasonsOf(found),
    sections,
    ...(holes.length > 0 && { holes }),
  };
}

/** A named file comes whole where it fits. The budget is not known here, so its passages come too, to stand in for it. */
function itemsOfNamed(found: FoundFile, linked_from: string | undefined): ContextItem[] {
  const { file } = found.source;
  const text = textOf(found.source);
  const attached = attachmentItem(file, text);
  const lines = { start_line: 1, end_line: text.replace(/\n$/, "").split("\n").length };
  const sections = attached.sections.map((section) => ({ ...section, ...lines }));
  const whole = { ...attached, ...AS_CODE, ...present({ linked_from }), reasons: reasonsOf(found), sections };
  const tokens = estimateTokens("", text);
  if (found.passages.length < 2 || tokens <= CODE_BOUNDS.wholeTokens) return [whole];
  if (isTest(file) && tokens > CODE_BOUNDS.testTokens)
    return [{ ...itemInPassages(found), ...present({ linked_from }) }];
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

/** The line that says what a passage is: the definition that matched, else what it is inside, else its first line of code. */
function openingOf(found: FoundFile, passage: Excerpt): string {
  const { start_line, body, trail } = shownPassage(found.source, passage);
  const rows = body.split("\n");
  const line = definitionMeant(found, passage)?.line;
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
