import { buildPromptBundle, validateReply } from "iori-prompt";
import { expect, test } from "vitest";
import { CONFIG, cli, failure, folder } from "../helpers/index.js";

const bundleOf = (fields, inputs) =>
  buildPromptBundle(null, { preset: { name: "p", needsContext: false, userTemplate: "x", ...fields }, inputs });

function faultsOf(outputSchema, value) {
  const { faults = [] } = validateReply(bundleOf({ outputSchema }), JSON.stringify(value));
  return faults.map(({ path, message }) => `${path} ${message}`.trim());
}

test("these tests run where no text can become code", () => expect(() => new Function("")).toThrow(EvalError));

const TREE = {
  $id: "https://example.com/strict",
  $dynamicAnchor: "node",
  $ref: "tree",
  unevaluatedProperties: false,
  $defs: { tree: { $id: "tree", $dynamicAnchor: "node", properties: { child: { $dynamicRef: "#node" } } } },
};

test.each([
  [{ maxLength: 1 }, "𠮷", "ab", "must have at most 1 characters, not 2"],
  [{ minLength: 2 }, "ab", "𠮷", "must not have fewer than 2 characters"],
  [{ format: "date" }, "2030-02-28", "2030-02-30", 'must match format "date"'],
  [{ format: "date", formatMaximum: "2030-01-31" }, "2030-01-31", "2030-02-01", "must be <= 2030-01-31"],
  [{ type: "string", nullable: true }, null, [], "must be a string, not a list"],
  [{ multipleOf: 0.01 }, 19.99, 19.995, "must be multiple of 0.01"],
  [{ const: { a: 1, b: 2 } }, { b: 2, a: 1 }, {}, 'must be {"a":1,"b":2}, not a map'],
  [{ required: ["constructor"] }, { constructor: 1 }, {}, "/constructor is missing"],
  [{ properties: { "a/b": false } }, { toString: 1 }, { "a/b": 1 }, "/a~1b is not allowed"],
  [{ $defs: { n: { $anchor: "n", minimum: 1 } }, items: { $ref: "#n" } }, [1], [1, 0], "/1 must be >= 1"],
  [{ parts: { "a b": { minimum: 1 } }, $ref: "#/parts/a%20b" }, 1, 0, "must be >= 1"],
  [{ items: [{}], additionalItems: false }, [1], [1, 2], "must not have more than 1 items"],
  [TREE, { child: { child: {} } }, { child: { chlid: {} } }, "/child/chlid is an unknown key"],
  [
    { $ref: "https://json-schema.org/draft/2020-12/schema" },
    { minimum: 1 },
    { minimum: [] },
    "/minimum must be a number, not a list",
  ],
  [
    { $ref: "http://json-schema.org/draft-07/schema#" },
    { items: { title: "" } },
    { title: [] },
    "/title must be a string, not a list",
  ],
])("%j takes %j and refuses %j", (schema, right, wrong, fault) => {
  expect([faultsOf(schema, right), faultsOf(schema, wrong)]).toEqual([[], [fault]]);
});

test.each([
  [{ properties: { a: { type: "text" } } }, "properties.a.type must be one of"],
  [{ items: { required: "a" } }, "items.required must be a list"],
  [{ properties: { a: { pattern: "(" } } }, "Invalid regular expression"],
  [{ properties: { a: { $ref: "#/$defs/gone" } } }, "#/$defs/gone leads nowhere"],
  [{ $ref: "https://example.com/other.json" }, "nothing is fetched"],
  [{ $ref: "#" }, "refers to itself without end"],
])("%j is refused whatever the value", (schema, reason) => {
  expect(failure(() => faultsOf(schema, 1))).toMatchObject({
    code: "SCHEMA_INVALID",
    message: expect.stringContaining(reason),
  });
});

test("defaults are filled at any depth, and each prompt gets its own copy", () => {
  const limits = { default: {}, $ref: "#/$defs/limits" };
  const inputSchema = { properties: { limits }, $defs: { limits: { properties: { low: { default: [1] } } } } };
  const userTemplate = ({ limits: { low } }) => `${low.push(2)}`;
  expect([1, 2].map(() => bundleOf({ inputSchema, userTemplate }).user)).toEqual(["2", "2"]);
});

test("check warns of a misspelt keyword, and not of another unknown one or of a property's name", async () => {
  const properties = { requierd: { tpye: "string", max_length: 3, "x-ui": 1, label: "A", nullable: true } };
  const presets = { p: { user_template: "x", output_schema: { requierd: ["a"], properties } } };
  const { code, stderr } = await cli("check", { cwd: folder({ [CONFIG]: { prompt: { presets } } }) });
  expect(code).toBe(0);
  expect([...stderr.matchAll(/keyword (\S+), .* "(.*)"/g)].map(([, key, meant]) => `${key} ${meant}`)).toEqual([
    "requierd required",
    "properties.requierd.tpye type",
    "properties.requierd.max_length maxLength",
  ]);
});
