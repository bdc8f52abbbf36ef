import type { DataMap, JsonSchema } from "../../core/base/data.js";
import { present, toList } from "../../core/base/data.js";
import { propertiesOf } from "../../core/schema/inputs.js";
import type { Call } from "./call.js";
import { effortAmong, lastMessage } from "./call.js";
import { type Dialect, nodesOf, recursionIn, reduceSchema, unsupported, withHint } from "./reduce-schema.js";

/** The argument of the SDK's `models.generateContent`. It is not the body of a REST call. */
export interface GeminiRequest<Role = "user"> {
  model: string;
  contents: { role: Role; parts: { text: string }[] }[];
  config: {
    systemInstruction?: string;
    responseMimeType?: string;
    responseJsonSchema?: Record<string, unknown>;
    temperature?: number;
    seed?: number;
    maxOutputTokens?: number;
    candidateCount?: number;
    topP?: number;
    stopSequences?: string[];
    /** It has a `thinkingLevel`, which the SDK types as an enum of its own. */
    thinkingConfig?: object;
  };
}

const DIALECT: Dialect = {
  keywords: {
    enum: (values) => toList(values).every((value) => /string|number/.test(typeof value)),
    format: true,
    minimum: true,
    maximum: true,
    minItems: true,
    maxItems: true,
  },
  closesObjects: false,
};

export const GEMINI_EFFORTS = ["minimal", "low", "medium", "high"] as const;

/** Gemini takes recursion only in a property that is not required. So there it is a hint. */
export function geminiSchema(original: JsonSchema, preset: string): DataMap {
  const schema = reduceSchema(original, DIALECT);
  const objects = nodesOf(schema).filter(({ node }) => node.properties);
  for (const recursive of recursionIn(schema)) {
    const around = objects.flatMap(({ node, path }) =>
      Object.keys(propertiesOf(node))
        .filter((name) => `${recursive}/`.startsWith(`${path}/properties/${name}/`))
        .map((name) => ({ node, name })),
    );
    const nearest = around.at(-1);
    if (!nearest)
      throw unsupported("Gemini", preset, `${recursive} is recursive, and in no property that could be optional`);
    if (!toList(nearest.node.required).includes(nearest.name)) continue;
    const required = toList(nearest.node.required).filter((name) => name !== nearest.name);
    Object.assign(nearest.node, withHint(nearest.node, `also required: ${nearest.name}`), { required });
  }
  return schema;
}

export function gemini(call: Call): GeminiRequest<"user" | "model"> {
  const { preset, model, system, turns, schema, temperature, seed, max_output_tokens, samples, top_p, stop } = call;
  const thinkingLevel = effortAmong(call, GEMINI_EFFORTS, "Gemini")?.toUpperCase();
  return {
    model,
    contents: [
      ...turns.map(({ role, content }) => ({
        role: role === "user" ? role : ("model" as const),
        parts: [{ text: content }],
      })),
      ...lastMessage(call, (text) => ({ text })).map(({ role, content }) => ({ role, parts: content })),
    ],
    config: present({
      systemInstruction: system,
      responseMimeType: schema && "application/json",
      responseJsonSchema: schema && geminiSchema(schema, preset),
      temperature,
      seed,
      maxOutputTokens: max_output_tokens,
      candidateCount: samples,
      topP: top_p,
      stopSequences: stop,
      thinkingConfig: thinkingLevel ? { thinkingLevel } : undefined,
    }),
  };
}
