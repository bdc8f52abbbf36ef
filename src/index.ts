/**
 * Turns a ContextBundle into a prompt. Nothing here touches the disk or Node's modules, so it survives any bundler.
 * @module iori-prompt
 */
import { buildPrompt } from "./bundle/build.js";
import type { BuildOptions } from "./bundle/options.js";
import { readContext } from "./contracts/read-context.js";
import type { ContextBundle } from "./generated/context-bundle.js";
import type { PromptBundle } from "./generated/prompt-bundle.js";
import { builtIns, DEFAULT_PRESET } from "./presets/built-ins.js";
import { type PresetDefinition, type Registry, resolvePreset } from "./presets/registry.js";
import { checkSchema } from "./schema/user-schema.js";

export type { JsonSchema } from "./base/data.js";
export { type ErrorCode, IoriPromptError } from "./base/error.js";
export { sectionText } from "./bundle/offsets.js";
export { toText } from "./bundle/to-text.js";
export type { Entry, Hole, Item, Section, Work } from "./contracts/context.js";
export type { ContextItem, ContextSection } from "./generated/context-bundle.js";
export type { DroppedSection, OffsetUnit, PromptItem, PromptMetadata } from "./generated/prompt-bundle.js";
export {
  definePreset,
  type Frame,
  type Localized,
  type MarkdownRenderer,
  type ModelParams,
  type OrderingPolicy,
  type PresetContext,
  type PresetPlugin,
  type SpecSummary,
  type Template,
  type TemplateVariables,
} from "./presets/plugin.js";
export type { ResolvedPreset } from "./presets/resolve.js";
export type { StoredPreset } from "./presets/stored.js";
export type { AnthropicRequest } from "./providers/anthropic.js";
export type { GeminiRequest } from "./providers/gemini.js";
export type { OllamaRequest } from "./providers/ollama.js";
export type { OpenAIChatRequest } from "./providers/openai.js";
export type { OpenAIResponsesRequest } from "./providers/openai-responses.js";
export { type Provider, type ProviderRequests, toRequest } from "./providers/to-request.js";
export { type ReplyResult, validateReply } from "./replies/validate-reply.js";
export type { Fault } from "./schema/faults.js";
export type { OrderingRules } from "./select/ordering.js";
export { type LoadPresetOptions, loadPreset, type StoreReader } from "./store/load-preset.js";
export { createPresetLoader, type PresetLoader, type PresetLoaderOptions } from "./store/preset-loader.js";
export { type CompiledTemplate, type CompileTemplateOptions, compileTemplate } from "./templates/compile-template.js";
export type { Environment, EnvironmentVariables } from "./templates/environment.js";
export type { BuildOptions, ContextBundle, PresetDefinition, PromptBundle, Registry };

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
export function buildPromptBundle(context: ContextBundle | null, options: BuildOptions = {}): PromptBundle {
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
