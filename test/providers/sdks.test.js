import Anthropic from "@anthropic-ai/sdk";
import { GoogleGenAI } from "@google/genai";
import { buildPromptBundle, toRequest } from "iori-prompt";
import { Ollama } from "ollama";
import OpenAI from "openai";
import { afterAll, expect, test } from "vitest";
import { CONTEXT, cliText, failure, item } from "../helpers/index.js";
import { vendorServer } from "../helpers/vendors.js";

const { url, received, close } = await vendorServer();
afterAll(close);

const schema = {
  type: "object",
  additionalProperties: false,
  required: ["ok"],
  properties: { ok: { type: "boolean" } },
};
const params = { model: "m", temperature: 0, seed: 7, maxOutputTokens: 500, samples: 2 };
const preset = { name: "team.仕様", systemTemplate: "Rules.", userTemplate: "Go.", outputSchema: schema, params };
const bundle = buildPromptBundle(CONTEXT, { preset });
const texts = [bundle.context_markdown, "Go."];
const parts = (type) => texts.map((text) => ({ type, text }));
const options = { apiKey: "test", baseURL: url };

test.each([
  [
    "openai",
    (request) => new OpenAI(options).chat.completions.create(request),
    "/chat/completions",
    {
      messages: [
        { role: "system", content: "Rules." },
        { role: "user", content: parts("text") },
      ],
      response_format: { type: "json_schema", json_schema: { name: "team___", schema, strict: true } },
      ...{ model: "m", temperature: 0, seed: 7, max_completion_tokens: 500, n: 2 },
    },
  ],
  [
    "openai-responses",
    (request) => new OpenAI(options).responses.create(request),
    "/responses",
    {
      instructions: "Rules.",
      input: [{ role: "user", content: parts("input_text") }],
      text: { format: { type: "json_schema", name: "team___", schema, strict: true } },
      ...{ model: "m", temperature: 0, max_output_tokens: 500 },
    },
  ],
  [
    "anthropic",
    (request) => new Anthropic(options).messages.create(request),
    "/v1/messages",
    {
      system: "Rules.",
      messages: [
        { role: "user", content: [{ ...parts("text")[0], cache_control: { type: "ephemeral" } }, parts("text")[1]] },
      ],
      output_config: { format: { type: "json_schema", schema } },
      ...{ model: "m", max_tokens: 500 },
    },
  ],
  [
    "gemini",
    (request) =>
      new GoogleGenAI({ apiKey: "test", vertexai: false, httpOptions: { baseUrl: url } }).models.generateContent(
        request,
      ),
    "/v1beta/models/m:generateContent",
    {
      systemInstruction: { role: "user", parts: [{ text: "Rules." }] },
      contents: [{ role: "user", parts: parts(undefined) }],
      generationConfig: {
        ...{ responseMimeType: "application/json", responseJsonSchema: schema },
        ...{ temperature: 0, seed: 7, maxOutputTokens: 500, candidateCount: 2 },
      },
    },
  ],
  [
    "ollama",
    (request) => new Ollama({ host: url }).chat(request),
    "/api/chat",
    {
      messages: [
        { role: "system", content: "Rules." },
        { role: "user", content: texts.join("\n\n") },
      ],
      ...{ model: "m", stream: false, format: schema, options: { temperature: 0, seed: 7, num_predict: 500 } },
    },
  ],
])("the SDK delivers all of our request for %s", async (provider, send, path, body) => {
  await send(toRequest(bundle, provider));
  expect(received.at(-1)).toEqual({ path, body });
  const printed = await cliText(`prompt --format ${provider} --model x`, { input: CONTEXT });
  expect(JSON.parse(printed)).toEqual(toRequest(buildPromptBundle(CONTEXT), provider, { model: "x" }));
});

test("nothing empty is sent, nor an n of 1, and Anthropic's limit has a default", () => {
  const bare = buildPromptBundle(null, {
    preset: { name: "p", needsContext: false, userTemplate: "Go.", params: { samples: 1 } },
  });
  const messages = [{ role: "user", content: [{ type: "text", text: "Go." }] }];
  expect(toRequest(bare, "openai", { model: "m" })).toStrictEqual({ model: "m", messages });
  expect(toRequest(bare, "anthropic", { model: "m" })).toStrictEqual({ model: "m", max_tokens: 8192, messages });
  expect(failure(() => toRequest(bare, "gemini")).code).toBe("MODEL_MISSING");
  expect(failure(() => toRequest(bare, "antropic")).message).toContain('Did you mean "anthropic"?');
});

test("Ollama's window is widened for a long prompt", () => {
  const long = buildPromptBundle({ items: [item("S", { a: "word ".repeat(8000) })] });
  expect(toRequest(long, "ollama", { model: "m" }).options).toEqual({ num_ctx: 32_768 });
});
