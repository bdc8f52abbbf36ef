import { present } from "../base/data.js";
import type { Call } from "./call.js";
import { type Dialect, reduceSchema } from "./reduce-schema.js";

/** The argument of the SDK's `models.generateContent`. It is not the body of a REST call. */
export interface GeminiRequest {
  model: string;
  contents: { role: "user"; parts: { text: string }[] }[];
  config: {
    systemInstruction?: string;
    responseMimeType?: string;
    responseJsonSchema?: Record<string, unknown>;
    temperature?: number;
    seed?: number;
    maxOutputTokens?: number;
    candidateCount?: number;
  };
}

const DIALECT: Dialect = {
  keywords: { format: true, minimum: true, maximum: true, minItems: true, maxItems: true },
  closesObjects: false,
};

export function gemini(call: Call): GeminiRequest {
  const { model, system, texts, schema, temperature, seed, max_output_tokens, samples } = call;
  return {
    model,
    contents: [{ role: "user", parts: texts.map((text) => ({ text })) }],
    config: present({
      systemInstruction: system,
      responseMimeType: schema && "application/json",
      responseJsonSchema: schema && reduceSchema(schema, DIALECT),
      temperature,
      seed,
      maxOutputTokens: max_output_tokens,
      candidateCount: samples,
    }),
  };
}
