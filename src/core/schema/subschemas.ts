import { isMap, type JsonSchema } from "../base/data.js";
import { pointerTo } from "./faults.js";

const words = (list: string) => new Set(list.split(" "));

/** The keywords that hold a schema or a list of them, and those that hold schemas by name. */
const UNNAMED = words(
  "allOf anyOf oneOf not if then else items prefixItems additionalItems unevaluatedItems contains additionalProperties unevaluatedProperties propertyNames",
);
const NAMED = words("properties patternProperties dependencies dependentSchemas $defs definitions");

export interface Subschema {
  readonly schema: JsonSchema;
  /** The keyword that holds it. */
  readonly keyword: string;
  readonly path: string;
}

/** The schemas directly inside one, less `true` and `false`. */
export function subschemasOf(parent: JsonSchema, parentPath = ""): Subschema[] {
  return Object.entries(parent).flatMap(([keyword, value]) => {
    if (!UNNAMED.has(keyword) && !NAMED.has(keyword)) return [];
    const path = pointerTo(parentPath, keyword);
    if (UNNAMED.has(keyword) && isMap(value)) return { schema: value, keyword, path };
    return Object.entries(value ?? {}).flatMap(([key, schema]) =>
      isMap(schema) ? { schema, keyword, path: pointerTo(path, key) } : [],
    );
  });
}

/** A schema and all that are inside it. */
export function everySchemaIn(schema: JsonSchema, path = "", keyword = ""): Subschema[] {
  return [
    { schema, keyword, path },
    ...subschemasOf(schema, path).flatMap((child) => everySchemaIn(child.schema, child.path, child.keyword)),
  ];
}
