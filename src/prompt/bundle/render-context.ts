import { lazily, present } from "../../core/base/data.js";
import { fenceCloser } from "../../core/base/fences.js";
import type { Entry, Hole, Item, Section, Work } from "../../core/contracts/context.js";
import type { PromptItem } from "../../core/generated/prompt-bundle.js";
import { holesAmong, piecesOf } from "../../core/select/holes.js";
import { adjoins } from "../../core/select/sections.js";
import { isRanked } from "../../core/select/work.js";
import type { Frames } from "../presets/renderers.js";
import { hasLines, isBareCode } from "../presets/renderers.js";

export interface Layout {
  readonly entries: readonly Entry[];
  readonly frames: Frames;
  readonly work: Work;
  /** What the budget keeps. Absent, it is all. */
  readonly kept?: ReadonlySet<Entry>;
}

/** Where passages are picked from a file, or its lines are shown, a reader must know of all that is not there. */
export const marksEveryHole = ({ frames, work }: Layout, item: Item): boolean =>
  hasLines(item) && (frames.run !== undefined || isRanked(work));

/** The holes of one spec, each by the section that it comes before. The last has none. Else only a budget makes holes. */
function holesOf(
  layout: Layout,
  group: readonly Entry[],
  printed: () => ReadonlySet<unknown>,
): Map<unknown, Hole> | undefined {
  const { item } = group[0] as Entry;
  const marksAll = marksEveryHole(layout, item);
  if (!marksAll && !layout.kept) return undefined;
  const pieces = marksAll ? piecesOf(item) : group.map(({ section }) => section);
  return new Map(holesAmong(pieces, (piece) => printed().has(piece)).map(({ hole, next }) => [next, hole]));
}

function promptItem({ item, section }: Entry, start_offset: number, end_offset: number): PromptItem {
  const { id, file, role, scope, kind } = item;
  const { rule_id, heading, index, start_line, end_line } = section;
  const known = { id, file, role, scope, kind, rule_id, heading, section_index: index, start_offset, end_offset };
  return start_line === undefined ? known : { ...known, ...present({ start_line, end_line }) };
}

/** Writes the context. `itemsIn` gives the place of each body in it, with offsets that `lengthOf` counts. */
export function renderContext(layout: Layout) {
  const { entries, frames, kept } = layout;
  const written: { lead: string; entry: Entry }[] = [];
  // The frames since the last body, held back so that the last blank line can go: `toText` supplies that one.
  let between = frames.document.before;
  const printed = lazily(() => new Set(Array.from(kept ?? entries, ({ section }) => section)));

  /** Entries that follow each other in their file. */
  const writeRun = (run: readonly Entry[]) => {
    const frame = frames.run?.(
      (run[0] as Entry).item,
      run.map(({ section }) => section),
    );
    between += frame?.before ?? "";
    for (const [place, entry] of run.entries()) {
      const { body, table_header } = entry.section;
      const { before, after } = frames.section(entry, run[place + 1]?.section);
      between += place === 0 && table_header && !frames.framesTables ? `${before}${table_header}\n` : before;
      written.push({ lead: between, entry });
      const isFenced = isBareCode(entry.item, entry.section) || frames.isFenced?.(entry.item);
      between = (isFenced ? "" : fenceCloser(body)) + after;
    }
    between += frame?.after ?? "";
  };

  /** Entries of one spec. */
  const writeSpec = (group: readonly Entry[]) => {
    const shown = kept ? group.filter((entry) => kept.has(entry)) : group;
    if (shown.length === 0) return;
    const { item } = group[0] as Entry;
    const [frame, holes] = [frames.spec(item), holesOf(layout, group, printed)];
    const gapBefore = (section?: Section) => (holes?.has(section) ? frames.gap(holes.get(section) as Hole, item) : "");
    const goesOn = ({ section }: Entry, next: Entry | undefined) =>
      next && !holes?.has(next.section) && adjoins(item, section, next.section);
    between += frame.before;
    for (let start = 0, end = 1; start < shown.length; start = end++) {
      while (goesOn(shown[end - 1] as Entry, shown[end])) end++;
      between += gapBefore(shown[start]?.section);
      writeRun(shown.slice(start, end));
    }
    between += gapBefore() + frame.after;
  };

  for (let start = 0, end = 0; start < entries.length; start = end) {
    while (entries[end]?.item === entries[start]?.item) end++;
    writeSpec(entries.slice(start, end));
  }
  const pieces = written.map(({ lead, entry }) => lead + entry.section.body);
  if (pieces.length > 0)
    pieces.push(frames.document.after ? between + frames.document.after : between.replace(/\n\n$/, ""));

  const itemsIn = (lengthOf: (text: string) => number): PromptItem[] => {
    let offset = 0;
    return written.map(({ lead, entry }) => {
      const start = offset + lengthOf(lead);
      offset = start + lengthOf(entry.section.body);
      return promptItem(entry, start, offset);
    });
  };
  return { text: pieces.join(""), itemsIn };
}
