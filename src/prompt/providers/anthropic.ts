import { type JsonSchema, present, sumOf, toList } from "../../core/base/data.js";
import type { Turn } from "../../core/generated/prompt-bundle.js";
import { propertiesOf } from "../../core/schema/inputs.js";
import type { Call } from "./call.js";
import { effortAmong, lacking, lastMessage } from "./call.js";
import { type Dialect, isOpenEnded, nodesOf, recursionIn, reduceSchema, unsupported } from "./reduce-schema.js";

/** The argument of `anthropic.messages.create`. */
export interface AnthropicRequest<Said = never> {
  model: string;
  max_tokens: number;
  system?: string;
  messages: (
    | { role: "user"; content: { type: "text"; text: string; cache_control?: { type: "ephemeral" } }[] }
    | Said
  )[];
  output_config?: {
    format: { type: "json_schema"; schema: Record<string, unknown> };
    effort?: "low" | "medium" | "high" | "xhigh" | "max";
  };
  stop_sequences?: string[];
}

export const ANTHROPIC_EFFORTS = ["low", "medium", "high", "xhigh", "max"] as const;

const FORMATS = ["date-time", "time", "date", "duration", "email", "hostname", "uri", "ipv4", "ipv6", "uuid"];

const DIALECT: Dialect = {
  keywords: {
    enum: true,
    const: true,
    format: (format) => FORMATS.includes(`${format}`),
    minItems: (least) => Number(least) <= 1,
  },
  closesObjects: true,
};

export function anthropicSchema(original: JsonSchema, preset: string) {
  const schema = reduceSchema(original, DIALECT);
  const nodes = nodesOf(schema);
  const open = nodes.find(({ node }) => isOpenEnded(node));
  if (open) throw unsupported("Anthropic", preset, `${open.path} leaves its type, properties or items open`);
  const [recursive] = recursionIn(schema);
  if (recursive) throw unsupported("Anthropic", preset, `${recursive} is recursive`);

  const optional = sumOf(
    nodes,
    ({ node }) => Object.keys(propertiesOf(node)).filter((name) => !toList(node.required).includes(name)).length,
  );
  if (optional > 24)
    throw unsupported("Anthropic", preset, `it has ${optional} optional properties, and 24 is the most`);
  const unions = nodes.filter(({ node }) => node.anyOf || toList(node.type).length > 1).length;
  if (unions > 16)
    throw unsupported("Anthropic", preset, `it has ${unions} unions, nullable types among them, and 16 is the most`);
  return schema;
}

export function anthropic(given: Call): AnthropicRequest<Turn> {
  const call = lacking(given, ["temperature", "top_p", "seed", "samples"], "Anthropic lacks it");
  const { preset, model, system, turns, hasContext, schema, stop, max_output_tokens = 8192 } = call;
  const last = lastMessage(call, (text, place) => ({
    type: "text" as const,
    text,
    ...present({ cache_control: hasContext && place === 0 ? { type: "ephemeral" as const } : undefined }),
  }));
  const format = schema && { type: "json_schema" as const, schema: anthropicSchema(schema, preset) };
  const effort = effortAmong(call, ANTHROPIC_EFFORTS, "Anthropic");
  return {
    model,
    max_tokens: max_output_tokens,
    ...present({ system }),
    messages: [...turns, ...last],
    ...present({
      // The released type has `format` wherever there is an `output_config`.
      output_config: (format || effort) && (present({ format, effort }) as AnthropicRequest["output_config"]),
      stop_sequences: stop,
    }),
  };
}
