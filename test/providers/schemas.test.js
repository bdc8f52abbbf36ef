import { Ajv2020 } from "ajv/dist/2020.js";
import { buildPromptBundle, toRequest } from "iori-prompt";
import { describe, expect, test } from "vitest";
import { z } from "zod";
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
  ...[Object.values({ ...node.properties }), Object.values({ ...node.$defs }), node.anyOf ?? [], node.items ?? []]
    .flat()
    .flatMap(nodesOf),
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
    b: { anyOf: [{ type: "integer", enum: [1] }] },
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

const Tree = z.object({
  name: z.string(),
  get children() {
    return z.array(Tree);
  },
});
const Named = z.object({ id: z.int() }).meta({ id: "Named" });
const pair = { type: "object", required: ["a"], properties: { a: { type: "string" } } };
const holding = (x, rest) => ({ type: "object", required: ["x"], properties: { x }, ...rest });
const of = (x) => z.object({ x });

/** A schema, values for `x` that it takes, one that it does not, and who may refuse it. */
const SHAPES = {
  optional: [z.object({ x: z.string().optional() }), ["a", undefined], 1],
  nullable: [of(z.enum(["a", "b"]).nullable()), ["a", null], "c"],
  union: [
    of(z.discriminatedUnion("k", [z.object({ k: z.literal("a") }), z.object({ k: z.literal(true), n: z.int() })])),
    [{ k: "a" }, { k: true, n: 1 }],
    { k: 2 },
  ],
  "mixed literals": [of(z.literal(["a", 1, null])), ["a", 1, null], "b"],
  intersection: [
    of(z.intersection(z.object({ a: z.string() }), z.object({ b: z.number() }))),
    [{ a: "", b: 1 }],
    { a: "" },
  ],
  tuple: [of(z.tuple([z.string(), z.number()])), [["a", 1]], [true]],
  "described reference": [z.object({ x: Named.describe("First"), y: Named.optional() }), [{ id: 1 }], { id: "" }],
  recursive: [
    of(Tree),
    [{ name: "a", children: [{ name: "b", children: [] }] }],
    { name: 1, children: [] },
    "anthropic",
  ],
  "const with no type": [holding({ const: "a" }), ["a"], "b"],
  "type beside anyOf": [holding({ type: "string", anyOf: [{ const: "a" }, { minLength: 3 }] }), ["a", "abc"], 1],
  anchor: [holding({ $ref: "#pair" }, { $defs: { p: { $anchor: "pair", ...pair } } }), [{ a: "" }], {}],
  "allOf of a reference": [
    holding({ allOf: [{ $ref: "#/definitions/p" }], description: "A pair" }, { definitions: { p: pair } }),
    [{ a: "" }],
    {},
  ],
  "root reference": [{ $ref: "#/$defs/root", $defs: { root: holding(pair) } }, [{ a: "" }], {}],
  "reference to a property": [
    { ...holding({}), properties: { y: pair, x: { $ref: "#/properties/y" } } },
    [{ a: "" }],
    {},
  ],
};

describe.each(["openai", "anthropic", "gemini"])("for %s", (provider) => {
  test.each(Object.entries(SHAPES))(
    "%s keeps its shape, in the vendor's forms",
    (_, [original, right, wrong, refuser]) => {
      if (provider === refuser)
        return expect(failure(() => request(original, provider)).code).toBe("SCHEMA_UNSUPPORTED");
      const schema = VENDORS[provider].schemaOf(request(original, provider));
      expect(schema.type).toBe("object");
      for (const node of nodesOf(schema)) {
        if (node.$ref) expect(Object.keys(node)).toEqual(["$ref"]);
        if ("const" in node || node.enum) expect(node.type).toBeDefined();
        expect([node.anyOf && node.type, node.allOf, node.oneOf, node.$anchor].filter(Boolean)).toEqual([]);
        if (provider === "gemini")
          expect([node.enum?.includes(true), node.required?.includes("children")]).not.toContain(true);
      }
      const accepts = new Ajv2020({ allowUnionTypes: true }).compile(schema);
      expect([...right, wrong].map((x) => accepts({ x }))).toEqual([...right.map(() => true), false]);
    },
  );
});

test.each([
  [25, z.string().optional(), "25 optional properties"],
  [17, z.string().nullable(), "17 unions"],
])("Anthropic's limits are named: %i", (length, member, reason) => {
  const schema = (count) => z.object(Object.fromEntries(Array.from({ length: count }, (_, n) => [`p${n}`, member])));
  expect(failure(() => request(schema(length), "anthropic")).message).toContain(reason);
  expect(request(schema(length - 1), "anthropic").output_config).toBeDefined();
});
