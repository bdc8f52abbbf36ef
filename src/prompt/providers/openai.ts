import { isMap, type JsonSchema, present, toList } from "../../core/base/data.js";
import type { Turn } from "../../core/generated/prompt-bundle.js";
import type { Call } from "./call.js";
import { lacking, lastMessage } from "./call.js";
import { type Dialect, isOpenEnded, nodesOf, reduceSchema, unsupported } from "./reduce-schema.js";

/** The argument of `openai.chat.completions.create`. */
export interface OpenAIChatRequest<Said = never> {
  model: string;
  messages: (
    | { role: "system"; content: string }
    | { role: "user"; content: { type: "text"; text: string }[] }
    | Said
  )[];
  response_format?: {
    type: "json_schema";
    json_schema: { name: string; schema: Record<string, unknown>; strict: boolean };
  };
  temperature?: number;
  seed?: number;
  max_completion_tokens?: number;
  n?: number;
  top_p?: number;
  stop?: string[];
  reasoning_effort?: Call["reasoning_effort"];
}

const FORMATS = ["date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"];

const KEYWORDS: Dialect["keywords"] = {
  enum: true,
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
    Object.keys(isMap(node.properties) ? node.properties : {}).every((name) => toList(node.required).includes(name));
  const strict = nodesOf(closed).every(isStrict);
  const schema = strict ? closed : reduceSchema(original, { keywords: KEYWORDS, closesObjects: false });
  return { name: preset.replace(/[^A-Za-z0-9_-]/g, "_").slice(0, 64), schema, strict };
}

/** The o-series, and GPT-5 and later but for their chat models. A name may have a prefix, as a fine-tuned model's has. */
const REASONING_MODEL = /(?:^|[/:])(?:o\d|codex|gpt-(?!35|[\d.]+-chat)(?:[5-9]|\d\d))/;

/** A model that reasons refuses the params of sampling. An effort that is asked for tells of one with any name. */
export function forOpenAIModel(call: Call): Call {
  const { model, reasoning_effort: effort } = call;
  const reasons = effort === undefined ? REASONING_MODEL.test(model) : effort !== "none";
  return reasons
    ? lacking(call, ["temperature", "top_p"], `${model} refuses it unless reasoning_effort is none`)
    : call;
}

export function openAIChat(given: Call): OpenAIChatRequest<Turn> {
  const call = lacking(forOpenAIModel(given), /^o[34]/.test(given.model) ? ["stop"] : [], `${given.model} refuses it`);
  const {
    preset,
    model,
    system,
    turns,
    schema,
    temperature,
    seed,
    max_output_tokens,
    samples,
    top_p,
    stop,
    reasoning_effort,
  } = call;
  return {
    model,
    messages: [
      ...(system ? [{ role: "system" as const, content: system }] : []),
      ...turns,
      ...lastMessage(call, (text) => ({ type: "text" as const, text })),
    ],
    ...present({
      response_format: schema && { type: "json_schema" as const, json_schema: openAISchema(schema, preset) },
      temperature,
      seed,
      max_completion_tokens: max_output_tokens,
      n: samples,
      top_p,
      stop,
      reasoning_effort,
    }),
  };
}
