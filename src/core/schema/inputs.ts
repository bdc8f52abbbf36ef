import type { DataMap, JsonSchema } from "../base/data.js";
import { isMap, mapValues, own, toList } from "../base/data.js";
import { IoriPromptError, lines, messageOf } from "../base/error.js";

export function propertiesOf(schema: JsonSchema | undefined): DataMap {
  return isMap(schema?.properties) ? schema.properties : {};
}

/** True if the schema names every input that a caller may give. */
export function isClosed(schema: JsonSchema | undefined): boolean {
  return isMap(schema?.properties) && !schema.additionalProperties && !schema.patternProperties && !schema.allOf;
}

/** The JSON types that a schema allows, as far as can be seen. Empty for any. */
export function typesOf(schema: unknown, root: unknown, depth = 0): unknown[] {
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
 * nothing, and is read as JSON elsewhere. What is no JSON at all stays text, for the schema to refuse by name.
 */
export function inputFromText(
  text: string,
  schema: unknown,
  root: JsonSchema | undefined,
  name = "the value",
): unknown {
  const types = typesOf(schema, root);
  if (text === "null" && types.includes("null")) return null;
  if (types.length === 0 || types.includes("string")) return text;
  try {
    return JSON.parse(text);
  } catch (cause) {
    const isMeantAsJson = /^\s*[[{]/.test(text) && (types.includes("array") || types.includes("object"));
    if (!isMeantAsJson) return text;
    throw new IoriPromptError(
      "INPUT_INVALID",
      lines("wrong inputs:", `${name} is not valid JSON: ${messageOf(cause)}`),
    );
  }
}

export function inputsFromText(texts: Readonly<Record<string, string>>, schema: JsonSchema | undefined): DataMap {
  return mapValues(texts, (text, name) =>
    inputFromText(text, own(propertiesOf(schema), name) ?? schema?.additionalProperties, schema, name),
  );
}
