import { present } from "../../core/base/data.js";
import type { Turn } from "../../core/generated/prompt-bundle.js";
import type { Call } from "./call.js";
import { lacking, lastMessage } from "./call.js";
import { forOpenAIModel, openAISchema } from "./openai.js";

/** The argument of `openai.responses.create`. */
export interface OpenAIResponsesRequest<Said = never> {
  model: string;
  instructions?: string;
  input: ({ role: "user"; content: { type: "input_text"; text: string }[] } | Said)[];
  text?: { format: { type: "json_schema"; name: string; schema: Record<string, unknown>; strict: boolean } };
  temperature?: number;
  max_output_tokens?: number;
  top_p?: number;
  reasoning?: { effort: Call["reasoning_effort"] };
}

export function openAIResponses(given: Call): OpenAIResponsesRequest<Turn> {
  const call = lacking(forOpenAIModel(given), ["seed", "samples", "stop"], "OpenAI's Responses API lacks it");
  const {
    preset,
    model,
    system,
    turns,
    schema,
    temperature,
    max_output_tokens,
    top_p,
    reasoning_effort: effort,
  } = call;
  return {
    model,
    ...present({ instructions: system }),
    input: [...turns, ...lastMessage(call, (text) => ({ type: "input_text" as const, text }))],
    ...present({
      text: schema && { format: { type: "json_schema" as const, ...openAISchema(schema, preset) } },
      temperature,
      max_output_tokens,
      top_p,
      reasoning: effort && { effort },
    }),
  };
}
