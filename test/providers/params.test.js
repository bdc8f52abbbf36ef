import { buildPromptBundle, createRegistry, toRequest } from "iori-prompt";
import { expect, test } from "vitest";
import { CONTEXT } from "../helpers/index.js";

function send(params, provider, model = "m") {
  const dropped = [];
  const onWarning = (message) => dropped.push(/^params\.(\w+)/.exec(message)[1]);
  return { ...toRequest(buildPromptBundle(CONTEXT, { params }), provider, { model, onWarning }), dropped };
}

const sampling = { temperature: 0, seed: 1, samples: 2, topP: 0.5, stop: "END" };

test.each([
  ["openai", { top_p: 0.5, stop: ["END"], dropped: [] }, { reasoning_effort: "low" }],
  ["openai-responses", { top_p: 0.5, dropped: ["seed", "samples", "stop"] }, { reasoning: { effort: "low" } }],
  [
    "anthropic",
    { stop_sequences: ["END"], dropped: ["temperature", "top_p", "seed", "samples"] },
    { output_config: { effort: "low" } },
  ],
  [
    "gemini",
    { config: { topP: 0.5, stopSequences: ["END"] }, dropped: [] },
    { config: { thinkingConfig: { thinkingLevel: "LOW" } } },
  ],
  ["ollama", { options: { top_p: 0.5, stop: ["END"] }, dropped: ["samples"] }, { think: "low" }],
  [
    "ai-sdk",
    { topP: 0.5, stopSequences: ["END"], dropped: ["samples"] },
    { providerOptions: { openai: { reasoningEffort: "low" } } },
  ],
])("%s gets the params that it has, and the rest are named", (provider, sampled, reasoning) => {
  expect(send(sampling, provider)).toMatchObject(sampled);
  expect(send({ reasoningEffort: "low" }, provider)).toMatchObject({ ...reasoning, dropped: [] });
});

test("an effort that a vendor does not know is named too", () => {
  expect(send({ reasoningEffort: "max" }, "gemini")).toMatchObject({ config: {}, dropped: ["reasoning_effort"] });
});

test.each([
  ["gpt-4.1", undefined, 0],
  ["gpt-35-turbo", undefined, 0],
  ["gpt-5-chat-latest", undefined, 0],
  ["gpt-5.2", "none", 0],
  ["gpt-5", undefined, undefined],
  ["o3-mini", undefined, undefined],
  ["ft:o4-mini:acme", undefined, undefined],
  ["my-deployment", "high", undefined],
])("OpenAI's %s with the effort %s gets the temperature %s", (model, reasoningEffort, temperature) => {
  for (const provider of ["openai", "openai-responses"]) {
    const request = send({ temperature: 0, reasoningEffort }, provider, model);
    expect([request.temperature, request.dropped.length]).toEqual([temperature, temperature === 0 ? 0 : 1]);
  }
});

test("provider_options reach their provider alone, and merge through extends", () => {
  const providerOptions = {
    openai: { service_tier: "flex", user: "a" },
    gemini: { topK: 3 },
    ollama: { keep_alive: "1m", num_ctx: 9 },
    "ai-sdk": { maxRetries: 0 },
  };
  const registry = createRegistry([
    { name: "a", userTemplate: "x", params: { model: "m", seed: 1, providerOptions } },
    { name: "b", extends: "a", params: { providerOptions: { openai: { user: null, store: true } } } },
  ]);
  const request = (provider) => toRequest(buildPromptBundle(CONTEXT, { registry, preset: "b" }), provider);
  expect(Object.keys(request("openai"))).toEqual(["model", "messages", "seed", "service_tier", "store"]);
  expect(Object.keys(request("anthropic"))).toEqual(["model", "max_tokens", "messages"]);
  expect(request("gemini").config).toEqual({ seed: 1, topK: 3 });
  expect(request("ollama")).toMatchObject({ keep_alive: "1m", options: { seed: 1, num_ctx: 9 } });
  expect(request("ai-sdk")).toMatchObject({ maxRetries: 0, providerOptions: { openai: { store: true } } });
});
