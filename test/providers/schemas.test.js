import { Ajv2020 } from "ajv/dist/2020.js";
import { buildPromptBundle, toRequest } from "iori-prompt";
import { describe, expect, test } from "vitest";
import { GATES, gateBundle, WITH_REPLIES } from "../helpers/gates.js";
import { failure } from "../helpers/index.js";

const BOUNDS = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "maxItems"];
const LENGTHS = ["minLength", "maxLength"];
const VENDORS = {
  openai: {
    schemaOf: (request) => request.response_format.json_schema.schema,
    refuses: ["oneOf", ...LENGTHS],
    closed: true,
  },
  "openai-responses": {
    schemaOf: (request) => request.text.format.schema,
    refuses: ["oneOf", ...LENGTHS],
    closed: true,
  },
  anthropic: {
    schemaOf: (request) => request.output_config.format.schema,
    refuses: ["oneOf", ...BOUNDS, ...LENGTHS],
    closed: true,
  },
  gemini: { schemaOf: (request) => request.config.responseJsonSchema, refuses: ["pattern", "const", ...LENGTHS] },
  ollama: { schemaOf: (request) => request.format, refuses: [] },
};

const nodesOf = (node) => [
  node,
  ...[Object.values(node.properties ?? {}), node.anyOf ?? [], node.items ?? []].flat().flatMap(nodesOf),
];

describe.each(Object.entries(VENDORS))("reduced for %s", (provider, { schemaOf, refuses, closed }) => {
  test.each(WITH_REPLIES)("the schema of %s has nothing refused, and takes the right replies", async (name) => {
    const schema = schemaOf(toRequest(await gateBundle(name), provider, { model: "m" }));
    for (const node of nodesOf(schema)) {
      expect(refuses.filter((keyword) => keyword in node)).toEqual([]);
      if (provider === "anthropic") expect(node.minItems ?? 0).toBeLessThanOrEqual(1);
      if (closed && node.properties) {
        expect([node.additionalProperties, node.required.toSorted()]).toEqual([
          false,
          Object.keys(node.properties).sort(),
        ]);
      }
    }
    const accepts = new Ajv2020({ allowUnionTypes: true }).compile(schema);
    expect([...GATES[name].replies, {}].map((reply) => accepts(reply))).toEqual([
      ...GATES[name].replies.map(() => true),
      false,
    ]);
  });
});

const request = (outputSchema, provider) =>
  toRequest(buildPromptBundle({ items: [] }, { preset: { name: "p", userTemplate: "x", outputSchema } }), provider, {
    model: "m",
  });

test("a keyword that is taken out stays as a hint, and a property of the same name stays", () => {
  const properties = {
    maxLength: { type: "string", maxLength: 5, description: "Short" },
    b: { oneOf: [{ const: 1 }] },
  };
  expect(request({ type: "object", properties }, "gemini").config.responseJsonSchema.properties).toEqual({
    maxLength: { type: "string", description: "Short (maxLength: 5)" },
    b: { anyOf: [{ enum: [1] }] },
  });
});

test("OpenAI's strict is off where a property is optional", () => {
  const schema = { type: "object", properties: { a: { type: "string" } } };
  expect(request(schema, "openai").response_format.json_schema).toEqual({ name: "p", schema, strict: false });
});

test.each([
  ["openai", { type: "array" }, "root must be an object"],
  ["anthropic", { type: "object", properties: { next: { $ref: "#" } } }, "#/properties/next is recursive"],
  ["anthropic", { type: "object", properties: { any: {} } }, "#/properties/any leaves"],
])("a schema that %s cannot take is an error", (provider, schema, reason) => {
  expect(failure(() => request(schema, provider))).toMatchObject({
    code: "SCHEMA_UNSUPPORTED",
    message: expect.stringContaining(reason),
  });
});
