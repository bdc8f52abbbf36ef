import { copyData, type DataMap, isMap, type JsonSchema, mapValues, own, toList } from "../contracts/data.js";
import { IoriPromptError } from "../contracts/error.js";
import { refuse } from "../contracts/faults.js";
import { suggest } from "../contracts/near-match.js";
import type { CheckSchema } from "../contracts/user-schema.js";
import { unknownVariables } from "./link.js";

/** What a template, or a preset's templates together, accept and need. */
export interface InputContract {
  /** What a message calls their holder. */
  readonly owner: string;
  readonly schema: JsonSchema | undefined;
  /** The values that the holder brings. */
  readonly values: Readonly<DataMap>;
  /** The variables that are there without being inputs. */
  readonly builtIn: readonly string[];
  readonly reads: ReadonlyMap<string, string>;
  /** A function may read any input, and we cannot see which. */
  readonly opaque: boolean;
}

export function propertiesOf(schema: JsonSchema | undefined): DataMap {
  return isMap(schema?.properties) ? schema.properties : {};
}

/** True if the schema names every input that a caller may give. */
export function isClosed(schema: JsonSchema | undefined): boolean {
  return isMap(schema?.properties) && !schema.additionalProperties && !schema.patternProperties && !schema.allOf;
}

/** The variables that the templates read, and that only an input can give. */
export function inputsRead({ reads, builtIn }: InputContract): string[] {
  return [...reads.keys()].filter((name) => !builtIn.includes(name));
}

/** An error for each variable that neither the contract nor the `given` names provide. */
export function undeclaredVariables(contract: InputContract, given: readonly string[] = []): IoriPromptError[] {
  const { schema, values, builtIn, reads, owner } = contract;
  return unknownVariables(reads, [...Object.keys({ ...propertiesOf(schema), ...values }), ...given, ...builtIn], owner);
}

/** The caller's inputs, then the holder's, then the schema's defaults: checked, and a copy. */
export function resolveInputs(contract: InputContract, given: unknown, checkSchema: CheckSchema | undefined): DataMap {
  const { owner, schema, reads } = contract;
  if (!isMap(given)) throw new IoriPromptError("INPUT_INVALID", `the inputs of ${owner} must be a map of names`);
  const inputs = { ...copyData(contract.values, "the inputs"), ...copyData(given, "the inputs") };
  const declared = Object.keys(propertiesOf(schema));
  const closed = isClosed(schema);

  const [undeclared] = undeclaredVariables(contract, Object.keys(inputs));
  if (undeclared) throw undeclared;

  const known = [...declared, ...[...reads.keys()].filter((name) => !closed || Object.hasOwn(contract.values, name))];
  const unknown =
    closed || !(schema || contract.opaque) ? Object.keys(inputs).filter((name) => !known.includes(name)) : [];
  const offered = known.filter((name) => declared.includes(name) || !contract.builtIn.includes(name));
  const faults = unknown.map((name) => ({
    path: `/${name}`,
    message: `is an unknown input. ${suggest(name, offered)}`,
  }));
  const checkable = Object.fromEntries(Object.entries(inputs).filter(([name]) => !unknown.includes(name)));
  if (schema && checkSchema) faults.push(...checkSchema(schema, checkable, "input", owner));
  refuse(faults, "INPUT_INVALID", `wrong inputs for ${owner}`);
  return checkable;
}

/** The JSON types that a schema allows, as far as can be seen. Empty for any. */
function typesOf(schema: unknown, root: unknown, depth = 0): unknown[] {
  if (!isMap(schema) || depth > 10) return [];
  const { type, $ref, anyOf, oneOf, allOf } = schema;
  if (type) return [...toList(type)];
  const values = "const" in schema ? [schema.const] : toList(schema.enum);
  if (values.length > 0) return values.map((value) => (value === null ? "null" : typeof value));
  const target =
    typeof $ref === "string" &&
    $ref
      .split("/")
      .slice(1)
      .reduce((node, key) => own(node as DataMap, key), root);
  return [target, anyOf, oneOf, allOf].flat().flatMap((branch) => typesOf(branch, root, depth + 1));
}

/**
 * A value that was typed as text, as on a command line. It stays text where its schema allows a string or says
 * nothing, and is read as JSON elsewhere. What does not parse stays text, for the schema to refuse by name.
 */
export function inputFromText(text: string, schema: unknown, root: JsonSchema | undefined): unknown {
  const types = typesOf(schema, root);
  if (text === "null" && types.includes("null")) return null;
  if (types.length === 0 || types.includes("string")) return text;
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

export function inputsFromText(texts: Readonly<Record<string, string>>, schema: JsonSchema | undefined): DataMap {
  return mapValues(texts, (text, name) =>
    inputFromText(text, own(propertiesOf(schema), name) ?? schema?.additionalProperties, schema),
  );
}
