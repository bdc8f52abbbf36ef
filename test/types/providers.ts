import type Anthropic from "@anthropic-ai/sdk";
import type { GenerateContentParameters } from "@google/genai";
import { type PromptBundle, type ProviderRequests, toRequest } from "iori-prompt";
import type { ChatRequest } from "ollama";
import type OpenAI from "openai";

declare const bundle: PromptBundle;

interface Theirs {
  openai: OpenAI.Chat.ChatCompletionCreateParamsNonStreaming;
  "openai-responses": OpenAI.Responses.ResponseCreateParamsNonStreaming;
  anthropic: Anthropic.MessageCreateParamsNonStreaming;
  gemini: GenerateContentParameters;
  ollama: ChatRequest & { stream?: false };
}

export const requests: Theirs = {
  openai: toRequest(bundle, "openai"),
  "openai-responses": toRequest(bundle, "openai-responses"),
  anthropic: toRequest(bundle, "anthropic"),
  gemini: toRequest(bundle, "gemini"),
  ollama: toRequest(bundle, "ollama"),
};

// An assignment passes a key that the vendor does not know, so those are looked for apart.
type Strays<Ours, Known> = Exclude<keyof NonNullable<Ours>, keyof NonNullable<Known>>;
declare const strays:
  | { [P in keyof Theirs]: Strays<ProviderRequests[P], Theirs[P]> }[keyof Theirs]
  | Strays<ProviderRequests["gemini"]["config"], Theirs["gemini"]["config"]>
  | Strays<ProviderRequests["ollama"]["options"], Theirs["ollama"]["options"]>;
export const none: never = strays;

// @ts-expect-error The types tell the vendors apart.
export const wrong: Theirs["anthropic"] = toRequest(bundle, "openai");

declare const withTurns: ProviderRequests<true>;
export const wide: Theirs = withTurns;
