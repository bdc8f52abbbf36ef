import { IoriPromptError } from "../../core/base/error.js";
import { utf8Length } from "../../core/base/text.js";
import type { OffsetUnit, PromptBundle, PromptItem } from "../../core/generated/prompt-bundle.js";

/** The length of a text in each unit. */
export const LENGTH_IN: Readonly<Record<OffsetUnit, (text: string) => number>> = {
  utf16: (text) => text.length,
  codepoint: (text) => text.length - (text.match(/[\uD800-\uDBFF][\uDC00-\uDFFF]/g)?.length ?? 0),
  utf8: utf8Length,
};

/** Where the last call stopped, so that reading a bundle's sections in order is one walk. */
const cursors = new WeakMap<PromptBundle, { text: string; index: number; offset: number }>();

function toIndex(bundle: PromptBundle, wanted: number): number {
  const { context_markdown: text, metadata } = bundle;
  if (metadata.offset_unit === "utf16") return wanted;
  const cursor = cursors.get(bundle);
  let { index, offset } = cursor?.text === text && cursor.offset <= wanted ? cursor : { index: 0, offset: 0 };
  while (offset < wanted && index < text.length) {
    const point = text.codePointAt(index) as number;
    index += point > 0xffff ? 2 : 1;
    offset += metadata.offset_unit === "codepoint" || point < 0x80 ? 1 : point < 0x800 ? 2 : point > 0xffff ? 4 : 3;
  }
  cursors.set(bundle, { text, index, offset });
  return index;
}

/** The body of one of a bundle's `context_items`, whatever the unit of its offsets. */
export function sectionText(bundle: PromptBundle, item: Pick<PromptItem, "start_offset" | "end_offset">): string {
  if (!item) throw new IoriPromptError("USAGE", "sectionText needs one of the bundle's context_items");
  return bundle.context_markdown.slice(toIndex(bundle, item.start_offset), toIndex(bundle, item.end_offset));
}
