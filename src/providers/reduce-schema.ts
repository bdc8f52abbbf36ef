import { type DataMap, isMap, type JsonSchema, mapValues, toList } from "../base/data.js";
import { IoriPromptError, lines } from "../base/error.js";

/** The part of JSON Schema that a vendor accepts. */
export interface Dialect {
  /** Beyond the keywords that all of them take. A function takes only some values. */
  readonly keywords: Readonly<Record<string, true | ((value: unknown) => boolean)>>;
  /** Whether an object with `properties` must forbid all others. */
  readonly closesObjects: boolean;
}

const COMMON = [
  "type",
  "description",
  "title",
  "properties",
  "required",
  "additionalProperties",
  "items",
  "enum",
  "anyOf",
  "$ref",
  "$defs",
];
/** These say nothing to a model. */
const SILENT = ["$schema", "$id", "$comment"];

/** The same rules in the keywords that vendors know. */
function respelled({ definitions, oneOf, const: constant, ...node }: DataMap, dialect: Dialect): DataMap {
  if (definitions) node.$defs = { ...(definitions as DataMap), ...(node.$defs as DataMap) };
  if (typeof node.$ref === "string") node.$ref = node.$ref.replace(/^#\/definitions\//, "#/$defs/");
  if (oneOf) node[node.anyOf ? "oneOf" : "anyOf"] = oneOf;
  if (constant !== undefined) Object.assign(node, dialect.keywords.const ? { const: constant } : { enum: [constant] });
  if (node.properties && !node.type) node.type = "object";
  const { enum: values, type: _, ...rest } = node;
  if (!Array.isArray(values)) return node;
  const others = values.filter((value) => value !== null);
  const type =
    toList(node.type).find((name) => name !== "null") ??
    (others.every((value) => typeof value === "string") ? "string" : undefined);
  const typed = { ...(type ? { type } : {}), enum: others };
  // Not every vendor takes null in an enum, and all take it as a branch.
  return others.length === values.length
    ? { ...typed, ...node }
    : { ...rest, anyOf: [...(others.length > 0 ? [typed] : []), { type: "null" }] };
}

/**
 * The schema with only what the vendor accepts. Any other keyword moves into `description`, where the model still
 * reads it. So the result accepts more than the original, save for undeclared properties, and `validateReply` is
 * still the judge.
 */
export function reduceSchema(schema: unknown, dialect: Dialect): DataMap {
  if (!isMap(schema)) return {};
  const reduce = (child: unknown) => reduceSchema(child, dialect);
  const node = respelled(schema, dialect);
  const [kept, moved]: [DataMap, string[]] = [{}, []];
  for (const [keyword, value] of Object.entries(node)) {
    if (SILENT.includes(keyword)) continue;
    const rule = COMMON.includes(keyword) || (Object.hasOwn(dialect.keywords, keyword) && dialect.keywords[keyword]);
    // These mean something only together with a keyword that is gone, or as conditions on the object around them.
    const dependent =
      (keyword === "items" && (Array.isArray(value) || "prefixItems" in node)) ||
      (keyword === "additionalProperties" && "patternProperties" in node) ||
      (keyword === "anyOf" && "properties" in node);
    if (dependent || !(typeof rule === "function" ? rule(value) : rule))
      moved.push(`${keyword}: ${JSON.stringify(value)}`);
    else if (keyword === "properties" || keyword === "$defs") kept[keyword] = mapValues(value as DataMap, reduce);
    else if (keyword === "anyOf") kept[keyword] = toList(value).map(reduce);
    else
      kept[keyword] =
        keyword === "items" || (keyword === "additionalProperties" && isMap(value)) ? reduce(value) : value;
  }
  if (dialect.closesObjects && kept.properties && !isMap(kept.additionalProperties)) kept.additionalProperties = false;
  if (moved.length > 0) kept.description = [kept.description, `(${moved.join(", ")})`].filter(Boolean).join(" ");
  return kept;
}

/** Every node of a reduced schema, with its JSON Pointer. */
export function nodesOf(node: JsonSchema, path = "#"): { node: JsonSchema; path: string }[] {
  const named = ["properties", "$defs", "anyOf"].flatMap((key) =>
    Object.entries(node[key] ?? {}).map(([name, child]) => [`${key}/${name}`, child]),
  );
  const children = [...named, ["items", node.items], ["additionalProperties", node.additionalProperties]];
  return [
    { node, path },
    ...children.flatMap(([key, child]) => (isMap(child) ? nodesOf(child, `${path}/${key}`) : [])),
  ];
}

/** True where a node leaves the shape of its value open, which a grammar for constrained output cannot. */
export function isOpenEnded(node: JsonSchema): boolean {
  const types = toList(node.type);
  if (types.includes("object") && node.additionalProperties !== false) return true;
  return types.includes("array") ? !node.items : !["type", "enum", "const", "anyOf", "$ref"].some((key) => key in node);
}

export function unsupported(vendor: string, preset: string, fault: string): IoriPromptError {
  const hint = "Change the schema, or extend the preset with output_schema: null and check the reply afterwards.";
  return new IoriPromptError(
    "SCHEMA_UNSUPPORTED",
    lines(`${vendor} cannot take the output schema of preset ${preset}: ${fault}`, hint),
  );
}
