import { hashOf, type JsonSchema, mergeDeep, present } from "../../core/base/data.js";
import { attempt } from "../../core/base/error.js";
import type { Turn } from "../../core/generated/prompt-bundle.js";
import { ANTHROPIC_EFFORTS } from "./anthropic.js";
import { type Call, lacking, lastMessage } from "./call.js";
import { GEMINI_EFFORTS } from "./gemini.js";
import { openAISchema } from "./openai.js";

/** What to spread into the AI SDK's `generateText` or `streamText`, beside a `model` and an `output` of your own. */
export interface AiSdkRequest {
  system?: string;
  messages: (Turn | { role: "user"; content: { type: "text"; text: string }[] })[];
  temperature?: number;
  topP?: number;
  seed?: number;
  maxOutputTokens?: number;
  stopSequences?: string[];
  /** Any JSON, by the name of the SDK's provider. */
  providerOptions?: Record<string, Record<string, never>>;
}

/** The SDK asks OpenAI for `strict` unless it is told not to, and OpenAI refuses a schema that does not fit it. */
function fitsStrictAsItIs({ $schema: _, ...schema }: JsonSchema, preset: string): boolean {
  const reduced = attempt(
    () => openAISchema(schema, preset),
    () => {},
  );
  // The SDK closes objects by itself.
  const open = (node: unknown) =>
    hashOf(JSON.parse(JSON.stringify(node, (key, value) => (key === "additionalProperties" ? undefined : value))));
  return reduced?.strict === true && open(reduced.schema) === open(schema);
}

/** The SDK has no common setting for these, and each of its providers reads only what is under its own name. */
function providerOptionsOf({ preset, schema, reasoning_effort: effort, provider_options = {} }: Call) {
  const among = (known: readonly string[]) => known.find((name) => name === effort);
  const ours = {
    openai: present({
      reasoningEffort: effort,
      strictJsonSchema: schema && !fitsStrictAsItIs(schema, preset) ? false : undefined,
    }),
    anthropic: present({ effort: among(ANTHROPIC_EFFORTS) }),
    google: present({ thinkingConfig: among(GEMINI_EFFORTS) && { thinkingLevel: effort } }),
  };
  const { "ai-sdk": _, ...theirs } = provider_options;
  const filled = Object.entries(mergeDeep(ours, theirs)).filter(
    ([, options]) => Object.keys(options as object).length > 0,
  );
  return filled.length > 0 ? (Object.fromEntries(filled) as AiSdkRequest["providerOptions"]) : undefined;
}

export function aiSdk(given: Call): AiSdkRequest {
  const call = lacking(given, ["samples"], "the AI SDK lacks it");
  const { system, turns, temperature, top_p, seed, max_output_tokens, stop } = call;
  return {
    ...present({ system }),
    messages: [...turns, ...lastMessage(call, (text) => ({ type: "text" as const, text }))],
    ...present({
      temperature,
      topP: top_p,
      seed,
      maxOutputTokens: max_output_tokens,
      stopSequences: stop,
      providerOptions: providerOptionsOf(call),
    }),
  };
}
