import { present } from "../base/data.js";
import type { Call } from "./call.js";
import { openAISchema } from "./openai.js";

/** The argument of `openai.responses.create`. */
export interface OpenAIResponsesRequest {
  model: string;
  instructions?: string;
  input: { role: "user"; content: { type: "input_text"; text: string }[] }[];
  text?: { format: { type: "json_schema"; name: string; schema: Record<string, unknown>; strict: boolean } };
  temperature?: number;
  max_output_tokens?: number;
}

export function openAIResponses(call: Call): OpenAIResponsesRequest {
  const { preset, model, system, texts, schema, temperature, max_output_tokens } = call;
  return {
    model,
    ...present({ instructions: system }),
    input: [{ role: "user", content: texts.map((text) => ({ type: "input_text", text })) }],
    ...present({
      text: schema && { format: { type: "json_schema" as const, ...openAISchema(schema, preset) } },
      temperature,
      max_output_tokens,
    }),
  };
}
