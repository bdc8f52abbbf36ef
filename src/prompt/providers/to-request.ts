import type { DataMap } from "../../core/base/data.js";
import { mergeDeep, own } from "../../core/base/data.js";
import { IoriPromptError, lines } from "../../core/base/error.js";
import { suggest } from "../../core/base/near-match.js";
import { estimateTokens } from "../../core/base/text.js";
import type { PromptBundle, Turn } from "../../core/generated/prompt-bundle.js";
import { refuseSnakeCase } from "../../core/schema/options.js";
import { toText } from "../bundle/to-text.js";
import type { AiSdkRequest } from "./ai-sdk.js";
import { aiSdk } from "./ai-sdk.js";
import { type AnthropicRequest, anthropic } from "./anthropic.js";
import type { Call } from "./call.js";
import { type GeminiRequest, gemini } from "./gemini.js";
import { type OllamaRequest, ollama } from "./ollama.js";
import { type OpenAIChatRequest, openAIChat } from "./openai.js";
import { type OpenAIResponsesRequest, openAIResponses } from "./openai-responses.js";

/**
 * The request of each provider.
 *
 * @typeParam HasTurns - With true, the types also have the messages of examples and history.
 */
export interface ProviderRequests<HasTurns extends boolean = false> {
  openai: OpenAIChatRequest<HasTurns extends true ? Turn : never>;
  "openai-responses": OpenAIResponsesRequest<HasTurns extends true ? Turn : never>;
  anthropic: AnthropicRequest<HasTurns extends true ? Turn : never>;
  gemini: GeminiRequest<HasTurns extends true ? "user" | "model" : "user">;
  ollama: OllamaRequest<HasTurns extends true ? Turn["role"] : "user">;
}

/** A vendor's API. */
export type Provider = keyof ProviderRequests;

/** The options of {@link toRequest}. */
export interface RequestOptions {
  /** Over the bundle's `params.model`. */
  model?: string;
  /** Is told of each param that is left out. */
  onWarning?: (message: string) => void;
}

interface Target {
  request(call: Call): object;
  /** Whether it answers a system message alone. */
  readonly needsNoUser?: boolean;
  /** The map in the request that takes each of `provider_options`, less the keys that `top` matches. */
  readonly settings?: { readonly key: string; readonly top: RegExp };
}

export const TARGETS: Readonly<Record<Provider | "ai-sdk", Target>> = {
  openai: { request: openAIChat, needsNoUser: true },
  "openai-responses": { request: openAIResponses },
  anthropic: { request: anthropic },
  gemini: { request: gemini, settings: { key: "config", top: /^(model|config)$/ } },
  ollama: {
    request: ollama,
    needsNoUser: true,
    settings: {
      key: "options",
      top: /^(model|options|format|stream|think|tools|keep_alive|truncate|shift|(top_)?logprobs)$/,
    },
  },
  "ai-sdk": { request: aiSdk },
};

function withOptions(request: object, options: DataMap | undefined, { settings }: Target): object {
  const placed = Object.entries(options ?? {}).map(([key, value]) =>
    !settings || settings.top.test(key) ? { [key]: value } : { [settings.key]: { [key]: value } },
  );
  return placed.reduce(mergeDeep, request);
}

function callOf(bundle: PromptBundle, { model, onWarning = () => {} }: RequestOptions): Call {
  const { preset, system, turns = [], context_markdown: context, user, metadata } = bundle;
  const { samples = 1, stop, ...params } = metadata.params ?? {};
  const isSaid = (text: string) => text.trim() !== "";
  const texts = [context, user].filter(isSaid);
  return {
    ...params,
    preset,
    model: model || params.model || "",
    system: system || undefined,
    turns: turns.filter(({ content }) => isSaid(content)).map(({ role, content }) => ({ role, content })),
    texts,
    hasContext: isSaid(context),
    schema: metadata.output_schema,
    samples: samples > 1 ? samples : undefined,
    stop: stop?.length ? stop : undefined,
    tokens: metadata.tokens?.total ?? estimateTokens("", toText(bundle)),
    warn: onWarning,
  };
}

/** A bundle as settings to spread into the AI SDK's `generateText`. The model is the caller's to give. */
export function toRequest(bundle: PromptBundle, provider: "ai-sdk", options?: RequestOptions): AiSdkRequest;
/** A bundle that is known to have turns, as the argument of a vendor's official SDK. */
export function toRequest<P extends Provider>(
  bundle: PromptBundle & { turns: Turn[] },
  provider: P,
  options?: RequestOptions,
): ProviderRequests<true>[P];
/**
 * A bundle as the argument of a vendor's official SDK. A parameter that the vendor lacks is left out, with a warning.
 * Nothing is sent.
 *
 * @example
 * ```ts
 * const reply = await anthropic.messages.create(toRequest(bundle, "anthropic", { model }));
 * ```
 */
export function toRequest<P extends Provider>(
  bundle: PromptBundle,
  provider: P,
  options?: RequestOptions,
): ProviderRequests[P];
export function toRequest(bundle: PromptBundle, provider: string, options: RequestOptions = {}): object {
  const target = own<Target>(TARGETS, provider);
  if (!target) {
    throw new IoriPromptError(
      "USAGE",
      lines(`unknown provider "${provider}"`, suggest(`${provider}`, Object.keys(TARGETS))),
    );
  }
  refuseSnakeCase(options, ["onWarning"]);
  const call = callOf(bundle, options);
  const { preset, model, system, turns, texts, provider_options } = call;
  if (!model && provider !== "ai-sdk") {
    const hint = `Give --model (in a program, { model }), or set params.model in preset ${preset}.`;
    throw new IoriPromptError("MODEL_MISSING", lines(`a request for ${provider} needs a model`, hint));
  }
  if (texts.length === 0 && turns.at(-1)?.role !== "user" && !(target.needsNoUser && system)) {
    const hint = `A request for ${provider} must end with the user's words: give a history that does, or an extra instruction.`;
    throw new IoriPromptError("USAGE", lines(`preset ${preset} gave no context and no instruction to send`, hint));
  }
  return withOptions(target.request(call), own(provider_options, provider), target);
}
