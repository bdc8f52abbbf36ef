import { IoriPromptError, lines } from "../base/error.js";
import { suggest } from "../base/near-match.js";
import { estimateTokens } from "../base/text.js";
import type { PromptBundle } from "../generated/prompt-bundle.js";
import { type AnthropicRequest, anthropic } from "./anthropic.js";
import type { Call } from "./call.js";
import { type GeminiRequest, gemini } from "./gemini.js";
import { type OllamaRequest, ollama } from "./ollama.js";
import { type OpenAIChatRequest, openAIChat } from "./openai.js";
import { type OpenAIResponsesRequest, openAIResponses } from "./openai-responses.js";

/** The request of each provider. */
export interface ProviderRequests {
  openai: OpenAIChatRequest;
  "openai-responses": OpenAIResponsesRequest;
  anthropic: AnthropicRequest;
  gemini: GeminiRequest;
  ollama: OllamaRequest;
}

/** A vendor's API. */
export type Provider = keyof ProviderRequests;

const PROVIDERS: { readonly [P in Provider]: (call: Call) => ProviderRequests[P] } = {
  openai: openAIChat,
  "openai-responses": openAIResponses,
  anthropic,
  gemini,
  ollama,
};

/**
 * A bundle as the argument of a vendor's official SDK. A parameter that the vendor lacks is left out. Nothing is sent.
 *
 * @example
 * ```ts
 * const reply = await anthropic.messages.create(toRequest(bundle, "anthropic", { model }));
 * ```
 */
export function toRequest<P extends Provider>(
  bundle: PromptBundle,
  provider: P,
  options: { model?: string } = {},
): ProviderRequests[P] {
  if (!Object.hasOwn(PROVIDERS, provider)) {
    throw new IoriPromptError(
      "USAGE",
      lines(`unknown provider "${provider}"`, suggest(`${provider}`, Object.keys(PROVIDERS))),
    );
  }
  const { preset, system, context_markdown: context, user, metadata } = bundle;
  const { samples = 1, ...params } = metadata.params ?? {};
  const model = options.model || params.model;
  if (!model) {
    const hint = `Give --model (in a program, { model }), or set params.model in preset ${preset}.`;
    throw new IoriPromptError("MODEL_MISSING", lines(`a request for ${provider} needs a model`, hint));
  }
  const texts = [context, user].filter((text) => text.trim() !== "");
  if (texts.length === 0)
    throw new IoriPromptError("USAGE", `preset ${preset} gave no context and no instruction to send`);
  return PROVIDERS[provider]({
    ...params,
    preset,
    model,
    system: system || undefined,
    texts,
    hasContext: context.trim() !== "",
    schema: metadata.output_schema,
    samples: samples > 1 ? samples : undefined,
    tokens: metadata.tokens?.total ?? estimateTokens(system, texts.join("")),
  });
}
