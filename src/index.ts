/**
 * Turns a ContextBundle into a prompt. Nothing here touches the disk or Node's modules, so it survives any bundler.
 * @module iori-prompt
 */

import { buildPrompt } from "./bundle/build.js";
import type { BuildOptions, Typed, TypedBundle } from "./bundle/options.js";
import { readContext } from "./contracts/read-context.js";
import type { ContextBundle } from "./generated/context-bundle.js";
import type { PromptBundle } from "./generated/prompt-bundle.js";
import { builtIns, DEFAULT_PRESET } from "./presets/built-ins.js";
import { type PresetDefinition, type Registry, resolvePreset } from "./presets/registry.js";
import type { InputsFor, Lacking } from "./presets/typed.js";
import { checkSchema } from "./schema/user-schema.js";

export type { JsonSchema } from "./base/data.js";
export { type ErrorCode, IoriPromptError } from "./base/error.js";
export { sectionText } from "./bundle/offsets.js";
export { toText } from "./bundle/to-text.js";
export type { Entry, Hole, Item, Section, Work, WorkTask } from "./contracts/context.js";
export type { Outline, RankedPassage, RankedWork, Ranker, Reader, Tokenizer } from "./contracts/plugins.js";
export type { ContextItem, ContextSection } from "./generated/context-bundle.js";
export type { DroppedSection, OffsetUnit, PromptItem, PromptMetadata, Turn } from "./generated/prompt-bundle.js";
export { type Ask, modelRanker, type Prompter } from "./model/model-ranker.js";
export { defineConfig, type UserConfig } from "./presets/define-config.js";
export { definePack, type Pack } from "./presets/pack.js";
export type {
  Example,
  Frame,
  Localized,
  MarkdownRenderer,
  ModelParams,
  OrderingPolicy,
  PresetCase,
  PresetContext,
  PresetPlugin,
  SpecSummary,
  Template,
  TemplateVariables,
} from "./presets/plugin.js";
export type { ResolvedPreset } from "./presets/resolve.js";
export type { StoredPreset } from "./presets/stored.js";
export { definePreset, type InputsFor, type TypedPreset } from "./presets/typed.js";
export type { AiSdkRequest } from "./providers/ai-sdk.js";
export type { AnthropicRequest } from "./providers/anthropic.js";
export type { GeminiRequest } from "./providers/gemini.js";
export type { OllamaRequest } from "./providers/ollama.js";
export type { OpenAIChatRequest } from "./providers/openai.js";
export type { OpenAIResponsesRequest } from "./providers/openai-responses.js";
export { replySchema } from "./providers/reply-schema.js";
export { type Provider, type ProviderRequests, type RequestOptions, toRequest } from "./providers/to-request.js";
export { type CheckedCitation, type CitationsResult, checkCitations } from "./replies/check-citations.js";
export { type ReplyResult, validateReply } from "./replies/validate-reply.js";
export type { Fault } from "./schema/faults.js";
export type { Schema, StandardIssue, StandardResult, StandardSchema } from "./schema/standard.js";
export type { OrderingRules } from "./select/ordering.js";
export { type LoadPresetOptions, loadPreset, type StoreReader } from "./store/load-preset.js";
export { createPresetLoader, type PresetLoader, type PresetLoaderOptions } from "./store/preset-loader.js";
export { type CompiledTemplate, type CompileTemplateOptions, compileTemplate } from "./templates/compile-template.js";
export type { Environment, EnvironmentVariables } from "./templates/environment.js";
export type { BuildOptions, ContextBundle, PresetDefinition, PromptBundle, Registry, Typed, TypedBundle };

/**
 * Orders a context's sections, fits them to the budget, and renders the prompt. It is pure: the same arguments give
 * the same bytes.
 *
 * @param context - Null for a preset that needs none.
 * @example
 * ```ts
 * const bundle = buildPromptBundle(context, { preset: "default.review", language: "ja" });
 * ```
 */
export function buildPromptBundle<
  Given = unknown,
  Reply = unknown,
  Preset = unknown,
  Named extends keyof InputsFor<Given> = never,
>(
  context: ContextBundle | null,
  typedOptions?: Typed<BuildOptions, Given, Reply> & {
    preset?: Preset;
    inputs?: Partial<Record<Named, unknown>>;
  } & Lacking<Given, Preset, Named>,
): TypedBundle<Reply> {
  const options = (typedOptions ?? {}) as BuildOptions;
  const preset = resolvePreset(options.preset ?? DEFAULT_PRESET, options.registry ?? builtIns);
  return buildPrompt(context == null ? null : readContext(context), preset, options, checkSchema).bundle;
}

/**
 * The built-in presets and these. Their templates are parsed now, so a broken one fails here and not at first use.
 *
 * @example
 * ```ts
 * const registry = createRegistry([{ name: "team.api", extends: "default.codegen", renderer: "xml" }]);
 * ```
 */
export function createRegistry(plugins: readonly PresetDefinition[] = []): Registry {
  return builtIns.with(plugins);
}
