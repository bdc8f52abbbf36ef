import { type JsonSchema, own } from "../../core/base/data.js";
import { IoriPromptError, lines } from "../../core/base/error.js";
import { suggest } from "../../core/base/near-match.js";
import type { PromptBundle } from "../../core/generated/prompt-bundle.js";
import { keysOfPointer } from "../../core/schema/faults.js";
import type { StandardSchema } from "../../core/schema/standard.js";
import type { TypedBundle } from "../bundle/options.js";
import { judgeValue } from "../replies/validate-reply.js";
import { anthropicSchema } from "./anthropic.js";
import { geminiSchema } from "./gemini.js";
import { openAISchema } from "./openai.js";
import type { Provider } from "./to-request.js";

const forOpenAI = (schema: JsonSchema, preset: string) => openAISchema(schema, preset).schema;

const REDUCTIONS: Readonly<Record<Provider, (schema: JsonSchema, preset: string) => JsonSchema>> = {
  openai: forOpenAI,
  "openai-responses": forOpenAI,
  anthropic: anthropicSchema,
  gemini: geminiSchema,
  ollama: (schema) => schema,
};

/**
 * A bundle's output schema as a Standard Schema, for the AI SDK, LangChain and their like. It judges a value as
 * `validateReply` does.
 *
 * @param provider - With one, the JSON Schema that it gives has only what that vendor accepts.
 * @example
 * ```ts
 * await generateText({ model, ...toRequest(bundle, "ai-sdk"), output: Output.object({ schema: replySchema(bundle) }) });
 * ```
 */
export function replySchema<Value = unknown>(
  bundle: TypedBundle<Value> | PromptBundle,
  provider?: Provider,
): StandardSchema<Value> {
  const {
    preset,
    metadata: { output_schema: schema },
  } = bundle;
  if (!schema) throw new IoriPromptError("USAGE", `preset ${preset} has no output schema`);
  const reduce = own(REDUCTIONS, provider ?? "ollama");
  if (!reduce)
    throw new IoriPromptError(
      "USAGE",
      lines(`unknown provider "${provider}"`, suggest(`${provider}`, Object.keys(REDUCTIONS))),
    );
  const offered = reduce(schema, preset);
  // A copy for each caller, because the AI SDK changes what it is given.
  const copy = () => structuredClone(offered);
  return {
    "~standard": {
      version: 1,
      vendor: "iori-prompt",
      jsonSchema: { input: copy, output: copy },
      validate(value) {
        const result = judgeValue(value, schema, `preset ${preset}`);
        if (result.ok) return { value: result.value as Value };
        return { issues: result.faults.map(({ path, message }) => ({ message, path: keysOfPointer(path) })) };
      },
    },
  };
}
