/**
 * Turns a ContextBundle into a prompt. Nothing here touches the disk or Node's modules, so it survives any bundler.
 * @module iori-prompt
 */

import { readContext } from "./core/contracts/read-context.js";
import type { ContextBundle } from "./core/generated/context-bundle.js";
import type { PromptBundle } from "./core/generated/prompt-bundle.js";
import { checkSchema } from "./core/schema/user-schema.js";
import { buildPrompt } from "./prompt/bundle/build.js";
import type { BuildOptions, Typed, TypedBundle } from "./prompt/bundle/options.js";
import { builtIns, DEFAULT_PRESET } from "./prompt/presets/built-ins.js";
import { type PresetDefinition, type Registry, resolvePreset } from "./prompt/presets/registry.js";
import type { InputsFor, Lacking } from "./prompt/presets/typed.js";

export type { JsonSchema } from "./core/base/data.js";
export { type ErrorCode, IoriPromptError } from "./core/base/error.js";
export type { Entry, Hole, Item, Section, Work, WorkTask } from "./core/contracts/context.js";
export type { Outline, RankedPassage, RankedWork, Ranker, Reader, Tokenizer } from "./core/contracts/plugins.js";
export type {
  CardForm,
  FileStatus,
  OneOrMore,
  OpenFile,
  OutlineTask,
  RuleForm,
  Toolkit,
} from "./core/contracts/toolkit.js";
export type { ContextItem, ContextSection } from "./core/generated/context-bundle.js";
export type { DroppedSection, OffsetUnit, PromptItem, PromptMetadata, Turn } from "./core/generated/prompt-bundle.js";
export type { Fault } from "./core/schema/faults.js";
export type { Schema, StandardIssue, StandardResult, StandardSchema } from "./core/schema/standard.js";
export type { OrderingRules } from "./core/select/ordering.js";
export { type Ask, modelRanker, type Prompter } from "./project/model/model-ranker.js";
export { sectionText } from "./prompt/bundle/offsets.js";
export { toText } from "./prompt/bundle/to-text.js";
export { defineConfig, type UserConfig } from "./prompt/presets/define-config.js";
export { definePack, type Pack } from "./prompt/presets/pack.js";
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
} from "./prompt/presets/plugin.js";
export type { ResolvedPreset } from "./prompt/presets/resolve.js";
export type { StoredPreset } from "./prompt/presets/stored.js";
export { definePreset, type InputsFor, type TypedPreset } from "./prompt/presets/typed.js";
export type { AiSdkRequest } from "./prompt/providers/ai-sdk.js";
export type { AnthropicRequest } from "./prompt/providers/anthropic.js";
export type { GeminiRequest } from "./prompt/providers/gemini.js";
export type { OllamaRequest } from "./prompt/providers/ollama.js";
export type { OpenAIChatRequest } from "./prompt/providers/openai.js";
export type { OpenAIResponsesRequest } from "./prompt/providers/openai-responses.js";
export { replySchema } from "./prompt/providers/reply-schema.js";
export { type Provider, type ProviderRequests, type RequestOptions, toRequest } from "./prompt/providers/to-request.js";
export { type CheckedCitation, type CitationsResult, checkCitations } from "./prompt/replies/check-citations.js";
export { type ReplyResult, validateReply } from "./prompt/replies/validate-reply.js";
export { type LoadPresetOptions, loadPreset, type StoreReader } from "./prompt/store/load-preset.js";
export { createPresetLoader, type PresetLoader, type PresetLoaderOptions } from "./prompt/store/preset-loader.js";
export {
  type CompiledTemplate,
  type CompileTemplateOptions,
  compileTemplate,
} from "./prompt/templates/compile-template.js";
export type { Environment, EnvironmentVariables } from "./prompt/templates/environment.js";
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
