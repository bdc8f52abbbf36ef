import { type DataMap, groupBy, isMap, type JsonSchema, mapValues, own, toList } from "../../core/base/data.js";
import { IoriPromptError, lines } from "../../core/base/error.js";
import { plainSchema } from "./plain-schema.js";

/** The part of JSON Schema that a vendor accepts. */
export interface Dialect {
  /** Beyond the keywords that all of them take. A function takes only some values. With no `const`, it is an enum. */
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
  "anyOf",
  "$ref",
  "$defs",
];

/** Zod gives every integer these bounds. */
const isSafeBound = (keyword: string, value: unknown) =>
  /^(min|max)imum$/.test(keyword) && Math.abs(value as number) === Number.MAX_SAFE_INTEGER;

function reduceNode(given: DataMap, dialect: Dialect): DataMap {
  const reduce = (child: unknown) => reduceNode(child as DataMap, dialect);
  const { const: constant, ...rest } = given;
  const node = constant === undefined || dialect.keywords.const ? given : { ...rest, enum: [constant] };
  const [kept, moved]: [DataMap, string[]] = [{}, []];
  for (const [keyword, value] of Object.entries(node)) {
    if (isSafeBound(keyword, value)) continue;
    const rule = COMMON.includes(keyword) || own(dialect.keywords, keyword);
    // These mean something only together with a keyword that is gone, or as conditions on the object around them.
    const dependent =
      (keyword === "additionalProperties" && "patternProperties" in node) ||
      (keyword === "anyOf" && "properties" in node);
    if (dependent || !(typeof rule === "function" ? rule(value) : rule))
      moved.push(`${keyword}: ${JSON.stringify(value)}`);
    else if (keyword === "properties" || keyword === "$defs") kept[keyword] = mapValues(value as DataMap, reduce);
    else if (keyword === "anyOf") kept[keyword] = toList(value).map(reduce);
    else kept[keyword] = isMap(value) && /^(items|additionalProperties)$/.test(keyword) ? reduce(value) : value;
  }
  const isAnyValue = !isMap(kept.additionalProperties) || Object.keys(kept.additionalProperties).length === 0;
  if (dialect.closesObjects && kept.properties && isAnyValue) kept.additionalProperties = false;
  return moved.length > 0 ? withHint(kept, moved.join(", ")) : kept;
}

export const withHint = (node: JsonSchema, hint: string): DataMap => ({
  ...node,
  description: [node.description, `(${hint})`].filter(Boolean).join(" "),
});

/**
 * The schema with only what the vendor accepts. Any other keyword moves into `description`, where the model still
 * reads it. So the result accepts more than the original, save for undeclared properties, and `validateReply` is
 * still the judge.
 */
export function reduceSchema(schema: JsonSchema, dialect: Dialect): DataMap {
  return reduceNode(plainSchema(schema), dialect);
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

/** The paths of the references in a reduced schema that lead back to themselves. */
export function recursionIn(schema: JsonSchema): string[] {
  const references = nodesOf(schema).filter(({ node }) => node.$ref);
  const byHolder = groupBy(references, ({ path }) => [/^#\/\$defs\/[^/]+/.exec(path)?.[0] ?? "#"]);
  return references.flatMap((start) => {
    const reached = new Set(byHolder.get(`${start.node.$ref}`));
    for (const { node } of reached) for (const next of byHolder.get(`${node.$ref}`) ?? []) reached.add(next);
    return reached.has(start) ? start.path : [];
  });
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
