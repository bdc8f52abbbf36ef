import { Ajv } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { expect, test } from "vitest";
import { checkSchema } from "../../src/core/schema/user-schema.js";

const [key, count] = [fc.constantFrom("a", "b", "ab"), fc.nat(3)];
const keys = fc.uniqueArray(key, { maxLength: 2 });
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(null, true, 0, 1, 2.5, "", "a", "𠮷b"),
    fc.array(tie("value"), { maxLength: 3 }),
    fc.dictionary(key, tie("value"), { noNullPrototype: true }),
  ),
}));

function schemas(isModern) {
  const { node } = fc.letrec((tie) => {
    const [one, many, named] = [
      tie("schema"),
      fc.array(tie("schema"), { minLength: 1, maxLength: 2 }),
      fc.dictionary(key, tie("schema"), { maxKeys: 2, noNullPrototype: true }),
    ];
    const each = (names, rule) => names.split(" ").map((name) => rule.map((made) => [name, made]));
    const keywords = [
      ...each("type", fc.constantFrom("string", "integer", "number", "array", "object", ["null", "boolean"])),
      ...each("minimum exclusiveMaximum minLength maxLength minItems maxItems minProperties maxProperties", count),
      ...each("const", value),
      ...each("pattern", key),
      ...each("uniqueItems", fc.boolean()),
      ...each("required", keys),
      ...each("not if then else items additionalProperties propertyNames", one),
      ...each("allOf anyOf oneOf", many),
      ...each("properties patternProperties dependencies", named),
      ...(isModern
        ? [
            ...each("prefixItems", many),
            ...each("dependentSchemas", named),
            ...each("dependentRequired", fc.dictionary(key, keys)),
          ]
        : [...each("items", many), ...each("additionalItems", one)]),
    ];
    return {
      node: fc.array(fc.oneof(...keywords), { maxLength: 3 }).map(Object.fromEntries),
      schema: fc.oneof({ maxDepth: 3 }, fc.boolean(), { arbitrary: tie("node"), weight: 4 }),
    };
  });
  return node;
}

test.each([
  ["http://json-schema.org/draft-07/schema#", Ajv],
  ["https://json-schema.org/draft/2020-12/schema", Ajv2020],
])("by %s, generated values are judged as ajv judges them", ($schema, Compiler) => {
  const ajv = new Compiler({ strict: false, allErrors: true, ownProperties: true });
  const property = fc.property(schemas(Compiler === Ajv2020), fc.array(value, { minLength: 8 }), (rules, values) => {
    const [schema, validate] = [{ $schema, ...rules }, ajv.compile(rules)];
    for (const each of values) expect(checkSchema(schema, each, "output", "").length === 0).toBe(validate(each));
  });
  fc.assert(property, { seed: 15, numRuns: Number(process.env.FUZZ_RUNS ?? 400) });
});
