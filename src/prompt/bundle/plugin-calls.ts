import { isMap } from "../../core/base/data.js";
import { IoriPromptError } from "../../core/base/error.js";
import type { Entry, Item, Section } from "../../core/contracts/context.js";
import type { OrderingRules } from "../../core/select/ordering.js";
import { applyRules } from "../../core/select/ordering.js";
import { READING_ORDER } from "../../core/select/reading-order.js";
import { callHook, wrongResult } from "../presets/hooks.js";
import type { Layer } from "../presets/layer.js";
import { toLayer } from "../presets/layer.js";
import type { Frame, PresetContext } from "../presets/plugin.js";
import { CITED, COMPACT, type Frames, hasLines, MARKDOWN, xml } from "../presets/renderers.js";
import type { ResolvedPreset } from "../presets/resolve.js";

/** A hook cannot change a body, so no plugin can break the promise that bodies are verbatim. */
function frozen(context: PresetContext): PresetContext {
  for (const item of context.items) {
    for (const section of item.sections) Object.freeze(section);
    Object.freeze(Object.freeze(item).sections);
  }
  return { ...context, seedIds: [...context.seedIds], items: [...context.items], work: structuredClone(context.work) };
}

const originOf = (layers: readonly Layer[], hook: "ordering" | "renderer") =>
  layers.findLast(({ fields }) => fields[hook])?.origin ?? "the program";

/** The entries that a preset prints, in order. */
export function orderEntries(
  { name, ordering, layers }: ResolvedPreset,
  context: PresetContext,
  withPriority: boolean,
): Entry[] {
  const basis = { reading: READING_ORDER, work: context.work };
  if (typeof ordering !== "function") return applyRules(context.items, ordering, withPriority ? basis : undefined);

  const all = context.items.flatMap((item) => item.sections.map((section): Entry => ({ item, section })));
  const unused = new Map<Section, Item>(all.map(({ item, section }) => [section, item]));
  const order = (rules: OrderingRules) => {
    const { fields } = toLayer({ name, ordering: rules }, { origin: "the rules given to order()" });
    return applyRules(context.items, (fields.ordering ?? {}) as OrderingRules, basis);
  };
  const result: unknown = callHook(name, "ordering", originOf(layers, "ordering"), () =>
    ordering(all, { ...frozen(context), order }),
  );
  if (!Array.isArray(result)) throw wrongResult(name, "ordering", "a list of entries", result);

  return Array.from(result, (entry: Partial<Entry> | undefined, position) => {
    const { section, priority } = entry ?? {};
    const item = section && unused.get(section);
    if (!item) {
      const repeated = context.items.find(({ sections }) => section && sections.includes(section));
      const fault = repeated ? `repeats "${section?.rule_id}" of ${repeated.id}` : "is not one that it was given";
      throw new IoriPromptError("PLUGIN_FAILED", `entry ${position} from the ordering of preset ${name} ${fault}`);
    }
    if (priority !== undefined && (typeof priority !== "number" || Number.isNaN(priority))) {
      throw wrongResult(name, "ordering", "a number as each priority", priority);
    }
    unused.delete(section);
    return { item, section, priority };
  });
}

/** The frames of a preset's renderer, with `markdown`'s instead of what it omits. */
export function framesOf({ name, renderer, layers }: ResolvedPreset, context: PresetContext): Frames {
  if (renderer === "markdown") return MARKDOWN;
  if (renderer === "cited") return context.items.some(hasLines) ? CITED : MARKDOWN;
  if (renderer === "compact") return context.items.some(hasLines) ? COMPACT : MARKDOWN;
  if (renderer === "xml") return xml(context);

  const origin = originOf(layers, "renderer");
  const call = <T>(hook: () => T) => callHook(name, "renderer", origin, hook);
  const text = (given: unknown, fallback: string): string => {
    if (given != null && typeof given !== "string") throw wrongResult(name, "renderer", "strings in its frames", given);
    return given ?? fallback;
  };
  const frame = (given: Frame | undefined, fallback: Required<Frame>): Required<Frame> => {
    if (given != null && !isMap(given)) throw wrongResult(name, "renderer", "frames as { before, after }", given);
    return { before: text(given?.before, fallback.before), after: text(given?.after, fallback.after) };
  };
  const own = call(() => renderer(frozen(context)));
  if (!isMap(own as unknown)) throw wrongResult(name, "renderer", "{ document, spec, section, gap }", own);
  const { gap } = own;
  if (typeof gap !== "function") text(gap, "");
  return {
    document: frame(own.document, MARKDOWN.document),
    spec: (item) =>
      frame(
        call(() => own.spec?.(item)),
        MARKDOWN.spec(item),
      ),
    section: (entry) =>
      frame(
        call(() => own.section?.({ ...entry })),
        MARKDOWN.section(entry),
      ),
    gap: (hole, item) =>
      text(
        call(() => (typeof gap === "function" ? gap({ ...hole, item }) : gap)),
        MARKDOWN.gap(hole, item),
      ),
  };
}
