// Which lines of which files a prompt shows.
import { remember } from "../../core/base/data.js";
import { splitDiff } from "../../core/diff/diff.js";
import type { PromptBundle } from "../../core/generated/prompt-bundle.js";
import { sectionText } from "../bundle/offsets.js";

/** By file, and then by line. A file that is shown with no numbers has no lines. */
export type ShownLines = ReadonlyMap<string, ReadonlyMap<number, string>>;

export function shownLinesOf(bundle: PromptBundle): ShownLines {
  const shown = new Map<string, Map<number, string>>();
  const linesOf = (file: string) => remember(shown, file, () => new Map<number, string>());
  for (const [place, item] of bundle.context_items.entries()) {
    const { file, rule_id, heading, start_line, end_line } = item;
    const rows = sectionText(bundle, item).split("\n");
    const isFenced = rule_id === "attachment";
    const changes = isFenced && rows[0]?.endsWith("`diff") ? splitDiff(rows.slice(1, -1).join("\n")).files : [];
    for (const change of changes) {
      const lines = linesOf(change.file);
      for (const { mark, line, text } of change.rows) if (mark !== "-") lines.set(line, text);
      // Removed code may be cited by its old number, or by the place that it has left.
      for (const { mark, line, now, text } of change.rows)
        for (const at of mark === "-" ? [line, now, now - 1] : []) if (at > 0 && !lines.has(at)) lines.set(at, text);
    }
    if (changes.length > 0) continue;
    const lines = linesOf(file);
    if (isFenced) for (const [at, text] of rows.slice(1, -1).entries()) lines.set(at + 1, text);
    if (isFenced || start_line === undefined || end_line === undefined) continue;
    // The blank lines between two sections that follow each other are shown too.
    const previous = bundle.context_items[place - 1];
    const follows =
      previous?.file === file &&
      previous.section_index === item.section_index - 1 &&
      start_line - (previous.end_line ?? 0) === 2;
    for (let line = start_line - Number(follows); line <= end_line; line++)
      lines.set(line, rows[rows.length - 1 - (end_line - line)] ?? "");
    if (heading && rows.length <= end_line - start_line) lines.set(start_line, heading);
  }
  return shown;
}
