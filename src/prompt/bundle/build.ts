import type { DataMap } from "../../core/base/data.js";
import { copyData, lazily, present, sumOf, toList } from "../../core/base/data.js";
import { IoriPromptError } from "../../core/base/error.js";
import { VERSION } from "../../core/base/version.js";
import type { Entry, Item, ReadContext, Section, Work } from "../../core/contracts/context.js";
import type { DroppedSection, PromptBundle, PromptMetadata } from "../../core/generated/prompt-bundle.js";
import type { CheckSchema } from "../../core/schema/user-schema.js";
import { fitWithCode, withCodeUnfitted } from "../../core/select/code-room.js";
import { type Fit, fitBudget } from "../../core/select/fit-budget.js";
import { worthRoom } from "../../core/select/work.js";
import { chooseLanguage } from "../presets/language.js";
import { BUILT_IN, pluginLayer, respellKeys } from "../presets/layer.js";
import { mergeParams } from "../presets/merge.js";
import { inputContract, type ResolvedPreset } from "../presets/resolve.js";
import { resolveInputs } from "../templates/inputs.js";
import { readHistory } from "./history.js";
import { renderInstructions } from "./instructions.js";
import { LENGTH_IN } from "./offsets.js";
import { type BuildOptions, checkOptions } from "./options.js";
import { framesOf, orderEntries } from "./plugin-calls.js";
import { checkedCounter, promptMeter, sampling, tokensOfTurns } from "./prompt-meter.js";
import { renderContext } from "./render-context.js";
import { paragraphs } from "./to-text.js";

/** A prompt, with the decisions behind it. */
export interface Build {
  /** The prompt as text needs no more than these. */
  readonly texts: Pick<PromptBundle, "system" | "turns" | "context_markdown" | "user">;
  /** Made at its first use. */
  readonly bundle: PromptBundle;
  readonly items: readonly Item[];
  /** What the ordering chose, in the order of printing. */
  readonly entries: readonly Entry[];
  readonly fit: Fit | undefined;
  readonly work: Work;
  readonly maxTokens: number | undefined;
}

const NO_CONTEXT: ReadContext = { seedIds: [], items: [], work: { kind: "spec", queries: [] } };

function droppedOf({ items, entries, fit }: Pick<Build, "items" | "entries" | "fit">): DroppedSection[] {
  const ordered = new Map<Section, Entry>(entries.map((entry) => [entry.section, entry]));
  const dropped: DroppedSection[] = [];
  for (const { id, sections } of items) {
    for (const section of sections) {
      const entry = ordered.get(section);
      if (entry && (!fit || fit.kept.has(entry))) continue;
      const { rule_id, heading, index, approx_tokens } = section;
      dropped.push({
        id,
        rule_id,
        heading,
        section_index: index,
        approx_tokens,
        reason: entry ? "budget" : "ordering",
      });
    }
  }
  return dropped;
}

function paramsOf({ name, params }: ResolvedPreset, given: BuildOptions["params"]): PromptMetadata["params"] {
  const own = given && pluginLayer({ name, params: given }, { origin: "the caller's params" }).fields.params;
  const merged: DataMap = present(mergeParams(respellKeys(params), own ?? {}));
  if (merged.stop) merged.stop = toList(merged.stop);
  if (merged.provider_options) merged.provider_options = present(merged.provider_options);
  return Object.keys(merged).length > 0 ? copyData(merged, "the params") : undefined;
}

/** `checkSchema` is needed only by a preset that has an input schema. */
export function buildPrompt(
  given: ReadContext | null,
  preset: ResolvedPreset,
  options: BuildOptions & { defaultLanguage?: string },
  checkSchema: CheckSchema | undefined,
): Build {
  checkOptions(options);
  if (!given && preset.needsContext) throw new IoriPromptError("USAGE", `preset ${preset.name} needs a context`);
  const { seedIds, items, work } = given ?? NO_CONTEXT;
  const { maxTokens, offsetUnit = "utf16" } = options;
  const language = chooseLanguage(preset, options.language, options.defaultLanguage);
  // A built-in reads the same variables in each language, so its other languages need not be parsed.
  const languages = preset.layers.every(({ origin }) => origin === BUILT_IN) ? [language] : undefined;
  const inputs = resolveInputs(inputContract(preset, languages), options.inputs ?? {}, checkSchema);
  const context = { preset: preset.name, language, seedIds, inputs, items, work };

  const { system, examples, now, ...instructions } = renderInstructions(preset, context, options.environment ?? {});
  const user = paragraphs(instructions.user, options.extraInstruction);
  const turns = [...examples, ...readHistory(options.history)];
  const hasBudget = maxTokens !== undefined;
  const entriesOf = (some: readonly Item[]) =>
    worthRoom(orderEntries(preset, some === items ? context : { ...context, items: some }, hasBudget), work, hasBudget);
  const frames = framesOf(preset, context);
  const count = options.countTokens && checkedCounter(options.countTokens);
  const { entries, fit } =
    count && maxTokens !== undefined
      ? fitWithCode(items, maxTokens, entriesOf, (some) => {
          const meter = promptMeter(
            { entries: some, frames, work },
            { system, turns, user },
            sampling(count, maxTokens),
          );
          return fitBudget(some, maxTokens, meter, work);
        })
      : { entries: withCodeUnfitted(entriesOf(items)), fit: undefined };
  const layout = { entries, frames, work };
  const { text, itemsIn } = renderContext({ ...layout, kept: fit?.kept });

  const hasTurns = turns.length > 0;
  const texts = { system, ...(hasTurns && { turns }), user, context_markdown: text };
  const params = paramsOf(preset, options.params);
  const bundle = lazily((): PromptBundle => {
    const tokens = count && {
      system: count(system),
      ...(hasTurns && { turns: tokensOfTurns(turns, count) }),
      user: count(user),
      context: count(text),
    };
    const metadata: PromptMetadata = {
      generator: `iori-prompt ${VERSION}`,
      preset_version: preset.version,
      preset_hash: preset.hash,
      offset_unit: offsetUnit,
      seed_ids: [...seedIds],
      dropped: droppedOf({ items, entries, fit }),
      ...present({
        tokens: tokens && { ...tokens, total: sumOf(Object.values(tokens), Number) },
        params,
        output_schema: copyData(preset.outputSchema, "the output schema"),
        now,
        source: preset.source,
      }),
    };
    return { preset: preset.name, language, ...texts, context_items: itemsIn(LENGTH_IN[offsetUnit]), metadata };
  });
  return {
    texts,
    get bundle() {
      return bundle();
    },
    items,
    entries,
    fit,
    work,
    maxTokens,
  };
}
