import { buildPromptBundle, compileTemplate, createRegistry, replySchema, validateReply } from "iori-prompt";
import { expect, test } from "vitest";
import { z } from "zod";
import { failure } from "../helpers/index.js";

const build = (preset, options) =>
  buildPromptBundle(null, { preset: { name: "p", needsContext: false, userTemplate: "x", ...preset }, ...options });

test("a reply is judged by the JSON Schema, and then by the schema's own checks", () => {
  const outputSchema = z
    .object({
      ok: z.boolean(),
      why: z
        .string()
        .transform((text) => text.length)
        .optional(),
    })
    .refine(({ ok, why }) => ok || why, { path: ["why"], message: "a no needs a reason" });
  const bundle = build({ outputSchema });
  expect(validateReply(bundle, '{"nonsense":1}')).toMatchObject({ ok: false, faults: [{ path: "/ok" }] });
  expect(validateReply({ ...bundle }, '{"ok":false}').faults).toEqual([
    { path: "/why", message: "is refused: a no needs a reason" },
  ]);
  expect(validateReply(bundle, '{"ok":false,"why":"late"}')).toEqual({ ok: true, value: { ok: false, why: 4 } });
  expect(replySchema(bundle)["~standard"].validate({ ok: false }).issues).toMatchObject([{ path: ["why"] }]);

  const sent = JSON.parse(JSON.stringify(bundle));
  expect(sent).toEqual(bundle);
  expect([validateReply(sent, '{"ok":false}').ok, validateReply(sent, "{}").ok]).toEqual([true, false]);
});

test("it is hashed as the JSON Schema that it gives", () => {
  const schema = z.object({ ok: z.boolean() });
  const hashOf = (outputSchema) => build({ outputSchema }).metadata.preset_hash;
  expect(hashOf(schema)).toMatch(/^sha256:/);
  expect(hashOf(schema)).toBe(hashOf({ ...z.toJSONSchema(schema, { io: "input" }) }));
  expect(hashOf(z.toJSONSchema(schema))).toBe(hashOf({ ...z.toJSONSchema(schema) }));
});

test("inputs get defaults, refinements and transforms, in a preset and in a lone template", () => {
  const inputSchema = z.object({
    name: z
      .string()
      .regex(/^[a-z_ ]+!?$/)
      .trim()
      .refine((name) => name !== "root", "not root"),
    n: z.number().default(2),
  });
  const userTemplate = "[{{ name }}] {{ n }}";
  expect(build({ inputSchema, userTemplate }, { inputs: { name: " a " } }).user).toBe("[a] 2");
  expect(compileTemplate(userTemplate, { inputSchema }).render({ inputs: { name: " a " } })).toBe("[a] 2");
  expect(failure(() => build({ inputSchema, userTemplate }, { inputs: { name: "root" } })).message).toContain(
    "name is refused: not root",
  );
  expect(failure(() => build({ inputSchema, userTemplate }, { inputs: { nmae: "a" } })).message).toContain(
    'Did you mean "name"?',
  );
});

test("through extends, each schema checks its own inputs", () => {
  const registry = createRegistry([
    {
      name: "base",
      needsContext: false,
      userTemplate: "{{ a }} {{ b }}",
      inputSchema: z.strictObject({ a: z.string().refine((a) => a !== "no"), b: z.string() }),
    },
    {
      name: "child",
      extends: "base",
      userTemplate: "{{ parent }} {{ c }}",
      inputSchema: z.strictObject({ b: z.number(), c: z.string().toUpperCase() }),
    },
  ]);
  const user = (inputs) => buildPromptBundle(null, { registry, preset: "child", inputs }).user;
  expect(user({ a: "x", b: 1, c: "y" })).toBe("x 1 Y");
  expect(failure(() => user({ a: "no", b: 1, c: "y" })).code).toBe("INPUT_INVALID");
});

test("a resolved preset may be given another schema", () => {
  const preset = { ...createRegistry().get("default.review"), outputSchema: z.object({ ok: z.literal(true) }) };
  expect(validateReply(buildPromptBundle({ items: [] }, { preset }), '{"ok":false}').ok).toBe(false);
});

class Validator {
  check() {}
}

test.each([
  ["a shape with no z.object", { ok: z.boolean() }, "/ok is a Standard Schema"],
  [
    "Zod inside JSON Schema",
    { type: "object", properties: { ok: z.boolean() } },
    "/properties/ok is a Standard Schema",
  ],
  ["an object of functions", { parse: () => {} }, "/parse is a function"],
  ["an instance of a class", new Validator(), "an instance of Validator"],
  ["a schema that has no JSON form", z.object({ at: z.date() }), "cannot be turned into JSON Schema"],
  [
    "a library that gives none",
    { "~standard": { version: 1, vendor: "old", validate: (value) => ({ value }) } },
    "of old that cannot give",
  ],
])("%s is refused", (_, outputSchema, reason) => {
  expect(failure(() => build({ outputSchema }))).toMatchObject({
    code: "SCHEMA_INVALID",
    message: expect.stringContaining(reason),
  });
});

test("an asynchronous check is refused, and not skipped", () => {
  const bundle = build({ outputSchema: z.object({}).refine(async () => false) });
  expect(failure(() => validateReply(bundle, "{}")).message).toContain("asynchronous");
});
