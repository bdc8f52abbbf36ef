import type { Entry } from "../contracts/context.js";
import type { PromptItem } from "../generated/prompt-bundle.js";
import type { Frames } from "../presets/renderers.js";
import { fenceCloser } from "./fences.js";

export interface Layout {
  readonly entries: readonly Entry[];
  readonly frames: Frames;
  /** What the budget keeps. Absent, it is all. */
  readonly kept?: ReadonlySet<Entry>;
}

/** Writes the context, and counts the offsets of the bodies with `lengthOf`. */
export function renderContext({ entries, frames, kept }: Layout, lengthOf: (text: string) => number) {
  const pieces: string[] = [];
  const items: PromptItem[] = [];
  let offset = 0;
  // The frames since the last body, held back so that the last blank line can go: `toText` supplies that one.
  let between = frames.document.before;

  for (let start = 0, end = 0; start < entries.length; start = end) {
    const { item } = entries[start] as Entry;
    while (entries[end]?.item === item) end++;
    const run = entries.slice(start, end);
    if (kept && !run.some((entry) => kept.has(entry))) continue;

    const { id, file, role, scope, kind } = item;
    const spec = frames.spec(item);
    between += spec.before;
    let inHole = false;
    for (const entry of run) {
      const dropped = kept !== undefined && !kept.has(entry);
      if (dropped && !inHole) between += frames.gap;
      inHole = dropped;
      if (dropped) continue;

      const { rule_id, heading, body, index } = entry.section;
      const { before, after } = frames.section(entry);
      between += before;
      const start_offset = offset + lengthOf(between);
      offset = start_offset + lengthOf(body);
      pieces.push(between, body);
      items.push({
        id,
        file,
        role,
        scope,
        kind,
        rule_id,
        heading,
        section_index: index,
        start_offset,
        end_offset: offset,
      });
      between = fenceCloser(body) + after;
    }
    between += spec.after;
  }
  if (items.length === 0) return { text: "", items };
  pieces.push(frames.document.after ? between + frames.document.after : between.replace(/\n\n$/, ""));
  return { text: pieces.join(""), items };
}
