import { present } from "../../core/base/data.js";
import type { Turn } from "../../core/generated/prompt-bundle.js";
import type { Call } from "./call.js";
import { effortAmong, lacking, lastMessage } from "./call.js";

/** The argument of `ollama.chat`. */
export interface OllamaRequest<Role = "user"> {
  model: string;
  messages: { role: "system" | Role; content: string }[];
  stream: false;
  format?: Record<string, unknown>;
  options: {
    temperature?: number;
    seed?: number;
    num_predict?: number;
    num_ctx?: number;
    top_p?: number;
    stop?: string[];
  };
  think?: false | "low" | "medium" | "high";
}

/** By the machine's memory, Ollama's own window is this, 32,768 or 262,144. */
const LEAST_WINDOW = 4096;
/** So that what we ask for shrinks no window of the middle size, and seldom changes, which would reload the model. */
const WINDOW_STEP = 32_768;

export function ollama(given: Call): OllamaRequest<Turn["role"]> {
  const call = lacking(given, ["samples"], "Ollama lacks it");
  const { model, system, turns, schema, temperature, seed, max_output_tokens, tokens, top_p, stop } = call;
  // Ollama cuts, in silence, a prompt that overflows its window. A local model's tokenizer may count more than ours.
  const needed = tokens * 1.25 + (max_output_tokens ?? 2048);
  const num_ctx = needed > LEAST_WINDOW ? Math.ceil(needed / WINDOW_STEP) * WINDOW_STEP : undefined;
  const effort = effortAmong(call, ["none", "low", "medium", "high"], "Ollama");
  return {
    model,
    messages: [
      ...(system ? [{ role: "system" as const, content: system }] : []),
      ...turns,
      ...lastMessage(call, String).map(({ role, content }) => ({ role, content: content.join("\n\n") })),
    ],
    stream: false,
    ...present({ format: schema, think: effort === "none" ? (false as const) : effort }),
    options: present({ temperature, seed, num_predict: max_output_tokens, num_ctx, top_p, stop }),
  };
}
