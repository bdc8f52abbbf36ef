import { present } from "../base/data.js";
import type { Call } from "./call.js";

/** The argument of `ollama.chat`. */
export interface OllamaRequest {
  model: string;
  messages: { role: "system" | "user"; content: string }[];
  stream: false;
  format?: Record<string, unknown>;
  options: { temperature?: number; seed?: number; num_predict?: number; num_ctx?: number };
}

const DEFAULT_WINDOW = 4096;

export function ollama(call: Call): OllamaRequest {
  const { model, system, texts, schema, temperature, seed, max_output_tokens, tokens } = call;
  // Ollama cuts, in silence, a prompt that overflows its window. A local model's tokenizer may count more than ours.
  const needed = tokens * 1.25 + (max_output_tokens ?? 2048);
  const num_ctx = needed > DEFAULT_WINDOW ? Math.ceil(needed / DEFAULT_WINDOW) * DEFAULT_WINDOW : undefined;
  return {
    model,
    messages: [
      ...(system ? [{ role: "system" as const, content: system }] : []),
      { role: "user", content: texts.join("\n\n") },
    ],
    stream: false,
    ...present({ format: schema }),
    options: present({ temperature, seed, num_predict: max_output_tokens, num_ctx }),
  };
}
