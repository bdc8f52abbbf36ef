import { isMap, type JsonSchema, present, toList } from "../base/data.js";
import type { Call } from "./call.js";
import { type Dialect, isOpenEnded, nodesOf, reduceSchema, unsupported } from "./reduce-schema.js";

/** The argument of `openai.chat.completions.create`. */
export interface OpenAIChatRequest {
  model: string;
  messages: ({ role: "system"; content: string } | { role: "user"; content: { type: "text"; text: string }[] })[];
  response_format?: {
    type: "json_schema";
    json_schema: { name: string; schema: Record<string, unknown>; strict: boolean };
  };
  temperature?: number;
  seed?: number;
  max_completion_tokens?: number;
  n?: number;
}

const FORMATS = ["date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"];

const KEYWORDS: Dialect["keywords"] = {
  const: true,
  pattern: true,
  format: (format) => FORMATS.includes(`${format}`),
  minimum: true,
  maximum: true,
  exclusiveMinimum: true,
  exclusiveMaximum: true,
  multipleOf: true,
  minItems: true,
  maxItems: true,
};

/** `strict` is on where the schema allows it: every property required, and no shape left open. */
export function openAISchema(original: JsonSchema, preset: string) {
  const closed = reduceSchema(original, { keywords: KEYWORDS, closesObjects: true });
  if (closed.type !== "object") throw unsupported("OpenAI", preset, "its root must be an object");
  const isStrict = ({ node }: { node: JsonSchema }) =>
    !isOpenEnded(node) &&
    !("$ref" in node && Object.keys(node).length > 1) &&
    Object.keys(isMap(node.properties) ? node.properties : {}).every((name) => toList(node.required).includes(name));
  const strict = nodesOf(closed).every(isStrict);
  const schema = strict ? closed : reduceSchema(original, { keywords: KEYWORDS, closesObjects: false });
  return { name: preset.replace(/[^A-Za-z0-9_-]/g, "_").slice(0, 64), schema, strict };
}

export function openAIChat(call: Call): OpenAIChatRequest {
  const { preset, model, system, texts, schema, temperature, seed, max_output_tokens, samples } = call;
  return {
    model,
    messages: [
      ...(system ? [{ role: "system" as const, content: system }] : []),
      { role: "user", content: texts.map((text) => ({ type: "text", text })) },
    ],
    ...present({
      response_format: schema && { type: "json_schema" as const, json_schema: openAISchema(schema, preset) },
      temperature,
      seed,
      max_completion_tokens: max_output_tokens,
      n: samples,
    }),
  };
}
