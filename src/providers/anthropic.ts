import { type JsonSchema, present } from "../base/data.js";
import type { Call } from "./call.js";
import { type Dialect, isOpenEnded, nodesOf, reduceSchema, unsupported } from "./reduce-schema.js";

/** The argument of `anthropic.messages.create`. */
export interface AnthropicRequest {
  model: string;
  max_tokens: number;
  system?: string;
  messages: { role: "user"; content: { type: "text"; text: string; cache_control?: { type: "ephemeral" } }[] }[];
  output_config?: { format: { type: "json_schema"; schema: Record<string, unknown> } };
}

const FORMATS = ["date-time", "time", "date", "duration", "email", "hostname", "uri", "ipv4", "ipv6", "uuid"];

const DIALECT: Dialect = {
  keywords: { const: true, format: (format) => FORMATS.includes(`${format}`), minItems: (least) => Number(least) <= 1 },
  closesObjects: true,
};

function anthropicSchema(original: JsonSchema, preset: string) {
  const schema = reduceSchema(original, DIALECT);
  const nodes = nodesOf(schema);
  const open = nodes.find(({ node }) => isOpenEnded(node));
  if (open) throw unsupported("Anthropic", preset, `${open.path} leaves its type, properties or items open`);

  // Takes away each reference whose target holds none that is left. Those that stay are in a cycle.
  let references = nodes.filter(({ node }) => node.$ref);
  for (let before = -1; before !== references.length; ) {
    const left = references;
    before = left.length;
    references = left.filter(({ node }) => left.some(({ path }) => `${path}/`.startsWith(`${node.$ref}/`)));
  }
  if (references[0]) throw unsupported("Anthropic", preset, `${references[0].path} is recursive`);
  return schema;
}

export function anthropic(call: Call): AnthropicRequest {
  const { preset, model, system, texts, hasContext, schema, max_output_tokens = 8192 } = call;
  const content = texts.map((text, index) => ({
    type: "text" as const,
    text,
    ...present({ cache_control: hasContext && index === 0 ? { type: "ephemeral" as const } : undefined }),
  }));
  return {
    model,
    max_tokens: max_output_tokens,
    ...present({ system }),
    messages: [{ role: "user", content }],
    ...present({
      output_config: schema && { format: { type: "json_schema" as const, schema: anthropicSchema(schema, preset) } },
    }),
  };
}
