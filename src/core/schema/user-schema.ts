import { isMap, type JsonSchema, lazily, remember } from "../base/data.js";
import { IoriPromptError, lines, messageOf } from "../base/error.js";
import { patternOf } from "./assertions.js";
import { type Fault, keyPath, toFault } from "./faults.js";
import { interpret } from "./interpret.js";
import { META_SCHEMAS, metaSchemaFor } from "./meta-schemas.js";
import { type References, referencesOf } from "./references.js";
import { subschemasOf } from "./subschemas.js";

/**
 * Checks a value against a schema that a user wrote. Most prompts have no schema, so the code that builds one is
 * handed this function and imports only its type.
 */
export type CheckSchema = typeof checkSchema;

const prepared = new WeakMap<JsonSchema, { references: References; isModern: boolean }>();
const metaReferences = lazily(() => referencesOf(META_SCHEMAS));

/** Throws on a pattern or a reference that a check could meet and not use. What nothing refers to is never met. */
function expectUsable(root: JsonSchema, references: References): void {
  const reached = new Set([root]);
  for (const schema of reached) {
    for (const source of [schema.pattern ?? [], Object.keys(schema.patternProperties ?? {})].flat())
      patternOf(schema, `${source}`);
    for (const reference of [schema.$ref, schema.$dynamicRef].filter((each) => typeof each === "string")) {
      const target = references.resolve(reference, schema);
      if (target === undefined) throw new Error(`the reference ${reference} leads nowhere, and nothing is fetched`);
      if (isMap(target)) reached.add(target);
    }
    for (const child of subschemasOf(schema))
      if (!/^(?:\$defs|definitions)$/.test(child.keyword)) reached.add(child.schema);
  }
}

function prepare(schema: JsonSchema) {
  const { $schema } = schema;
  const text = JSON.stringify(schema);
  // With no `$schema`, only a list under `items` tells the drafts apart: 2020-12 accepts the rest of draft-07.
  const isModern = $schema === undefined ? !text.includes('"items":[') : /20\d\d/.test(`${$schema}`);
  // Of the ways in which a schema breaks the meta-schema, the first is the one that its author needs.
  const broken = interpret(metaSchemaFor(isModern), schema, {
    references: metaReferences(),
    isModern,
    fillsDefaults: false,
  }).find(({ keyword }) => keyword !== "format");
  const fault = broken && toFault(broken);
  if (fault) throw new Error(`${keyPath(fault.path)} ${fault.message}`);
  const references = referencesOf(
    /ref":"https?:\/\/json-schema\.org/i.test(text) ? [schema, ...META_SCHEMAS] : [schema],
  );
  expectUsable(schema, references);
  return { references, isModern };
}

/** An input schema fills its defaults into `value`. An output schema changes nothing. */
export function checkSchema(schema: JsonSchema, value: unknown, kind: "input" | "output", owner: string): Fault[] {
  try {
    const how = remember(prepared, schema, () => prepare(schema));
    return interpret(schema, value, { ...how, fillsDefaults: kind === "input" }).map(toFault);
  } catch (cause) {
    const subject = `the ${kind} schema of ${owner}`;
    const message =
      cause instanceof RangeError
        ? `${subject} refers to itself without end`
        : lines(`${subject} is not valid`, messageOf(cause));
    throw new IoriPromptError("SCHEMA_INVALID", message, { cause });
  }
}
