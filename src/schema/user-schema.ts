import { Ajv, type Options } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { type JsonSchema, remember } from "../base/data.js";
import { IoriPromptError, lines, messageOf } from "../base/error.js";
import { type Fault, faultsOf, keyPath, toFault, type Validator } from "./faults.js";

/**
 * Checks a value against a schema that a user wrote. This module loads the compiler of ajv, which is slow to start,
 * so the code that builds a prompt is handed the function and imports only its type.
 */
export type CheckSchema = typeof checkSchema;

const OPTIONS: Options = { allErrors: true, verbose: true, strict: false, logger: false, ownProperties: true };
const compiled = {
  input: new WeakMap<object, Validator<unknown>>(),
  output: new WeakMap<object, Validator<unknown>>(),
};
const compilers = new Map<string, Ajv>();

function compiler(modern: boolean, useDefaults: boolean): Ajv {
  const make = () => addFormats.default(new (modern ? Ajv2020 : Ajv)({ ...OPTIONS, useDefaults }));
  return remember(compilers, `${modern} ${useDefaults}`, make);
}

function compile(schema: JsonSchema, kind: "input" | "output", owner: string): Validator<unknown> {
  const { $schema, $async: _, ...rules } = schema;
  // With no `$schema`, only a list under `items` tells the drafts apart: 2020-12 accepts the rest of draft-07.
  const modern = $schema === undefined ? !JSON.stringify(rules).includes('"items":[') : /20\d\d/.test(`${$schema}`);
  const ajv = compiler(modern, kind === "input");
  try {
    return ajv.compile(rules);
  } catch (cause) {
    // Of the ways in which a schema breaks the meta-schema, the first is the one that its author needs.
    const fault = ajv.errors?.[0] && toFault(ajv.errors[0]);
    const reason = fault ? `${keyPath(fault.path)} ${fault.message}` : messageOf(cause);
    throw new IoriPromptError("SCHEMA_INVALID", lines(`the ${kind} schema of ${owner} is not valid`, reason), {
      cause,
    });
  } finally {
    // Forgets each `$id`, which the next schema may use too.
    ajv.removeSchema();
  }
}

/** An input schema fills its defaults into `value`. An output schema changes nothing. */
export function checkSchema(schema: JsonSchema, value: unknown, kind: "input" | "output", owner: string): Fault[] {
  const validate = remember(compiled[kind], schema, () => compile(schema, kind, owner));
  try {
    return faultsOf(validate, value);
  } catch (cause) {
    if (!(cause instanceof RangeError)) throw cause;
    throw new IoriPromptError("SCHEMA_INVALID", `the ${kind} schema of ${owner} refers to itself without end`, {
      cause,
    });
  }
}
