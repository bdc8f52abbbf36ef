// Vendors take a small part of JSON Schema's ways of putting schemas together. This says the same in that part, or
// allows more: `validateReply` is still the judge.
import { type DataMap, hashOf, isMap, type JsonSchema, mapValues, remember, toList } from "../../core/base/data.js";
import { enforce } from "../../core/base/limits.js";
import { typeOf } from "../../core/schema/assertions.js";
import { referencesOf } from "../../core/schema/references.js";

/** These say nothing to a model, or only serve references, which are made anew. */
const SILENT = /^(\$(schema|id|comment|anchor|dynamicAnchor|defs)|definitions)$/;
const ANNOTATION = /^(description|title|default|examples|deprecated|readOnly|writeOnly)$/;
const SHAPING = ["$ref", "type", "properties", "items", "enum", "const", "anyOf", "oneOf", "allOf"];

const split = (node: JsonSchema, keywords: RegExp) =>
  [true, false].map((wanted) =>
    Object.fromEntries(Object.entries(node).filter(([key]) => keywords.test(key) === wanted)),
  ) as [DataMap, DataMap];

/** Both schemas in one. Where they disagree the first stands, and the second's keyword becomes a hint. */
function joined(first: JsonSchema, second: JsonSchema): DataMap {
  const node: DataMap = { ...second, ...first };
  const hints = [...toList(first.allOf), ...toList(second.allOf)];
  for (const [keyword, value] of Object.entries(second)) {
    const other = first[keyword];
    if (other === undefined || keyword === "allOf" || ANNOTATION.test(keyword) || hashOf(other) === hashOf(value))
      continue;
    if (keyword === "required") node.required = [...new Set([...toList(other), ...toList(value)])];
    else if (keyword !== "properties") hints.push({ [keyword]: value });
    else {
      const [ours, theirs] = [other as Record<string, JsonSchema>, value as Record<string, JsonSchema>];
      node.properties = mapValues({ ...ours, ...theirs }, (property, name) => {
        const own = Object.hasOwn(ours, name) ? ours[name] : undefined;
        // A reference stands alone.
        return !own ? property : own.$ref || property.$ref ? own : joined(own, property);
      });
    }
  }
  return hints.length > 0 ? { ...node, allOf: hints } : node;
}

/** Says the type of a `const`, an `enum` and `properties`, and moves `null` from an enum to a branch. */
function typed(node: DataMap): DataMap {
  if (node.properties && !node.type) return { ...node, type: "object" };
  const values = "const" in node ? [node.const] : toList(node.enum);
  const types = [...new Set(values.map(typeOf))];
  if (types.length === 0) return node;
  if (types.length > 1) {
    const { enum: _, type: __, ...rest } = node;
    return { ...rest, anyOf: types.map((type) => typed({ enum: values.filter((value) => typeOf(value) === type) })) };
  }
  if (types[0] === "null") return { ...split(node, ANNOTATION)[0], type: "null" };
  return { type: values.every(Number.isInteger) ? "integer" : types[0], ...node };
}

/** What stands beside `anyOf` goes into its branches. Beside `properties`, the branches are only conditions. */
function intoBranches(node: DataMap): DataMap {
  if (!Array.isArray(node.anyOf) || node.properties) return node;
  const [notes, { anyOf: _, ...shared }] = split(node, ANNOTATION);
  return { ...notes, anyOf: node.anyOf.map((branch) => (branch.$ref ? branch : intoBranches(joined(branch, shared)))) };
}

/**
 * The schema with each reference standing alone and leading to the root or into its `$defs`, none at the root, no
 * `allOf` that gives a shape, `anyOf` for `oneOf`, and a list of any of its members for a tuple.
 */
export function plainSchema(root: JsonSchema): DataMap {
  const references = referencesOf([root]);
  const names = new Map<JsonSchema, string>();
  let size = 0;

  const pointerFor = (target: JsonSchema, reference: string) => {
    if (target === root) return "#";
    const name = remember(names, target, () => {
      const stem = /[\w.-]*$/.exec(reference)?.[0] || "schema";
      return [...names.values()].includes(stem) ? `${stem}_${names.size}` : stem;
    });
    return `#/$defs/${name}`;
  };

  /** `open` holds the schemas that are being written out. With `inline`, even a lone reference is. */
  const plain = (schema: unknown, open: readonly unknown[], inline = false): DataMap => {
    if (!isMap(schema)) return {};
    size += 50;
    enforce("values", size, "an output schema with its references written out");
    const inner = [...open, schema];
    const child = (member: unknown) => plain(member, inner);
    const { $dynamicRef, $ref = $dynamicRef, allOf, oneOf, ...own } = split(schema, SILENT)[1];

    if (oneOf) own[own.anyOf ? "oneOf" : "anyOf"] = oneOf;
    if (isMap(own.properties)) own.properties = mapValues(own.properties, child);
    if (isMap(own.additionalProperties)) own.additionalProperties = child(own.additionalProperties);
    if (own.anyOf) own.anyOf = toList(own.anyOf).map(child);
    const tuple = own.prefixItems ?? (Array.isArray(own.items) ? own.items : undefined);
    if (tuple) {
      const members = [tuple, [own.items, own.additionalItems].filter(isMap)].flat().map(child);
      const distinct = [...new Map(members.map((member) => [hashOf(member), member])).values()];
      Object.assign(own, {
        prefixItems: tuple,
        items: distinct.length > 1 ? { anyOf: distinct } : (distinct[0] ?? {}),
      });
    } else if (own.items !== undefined) own.items = child(own.items);

    const givesShape = (member: unknown) => isMap(member) && SHAPING.some((keyword) => keyword in member);
    const conditions = toList(allOf).filter((member) => !givesShape(member));
    if (conditions.length > 0) own.allOf = conditions;
    const parts = toList(allOf)
      .filter(givesShape)
      .map((member) => plain(member, inner, true));

    const target = typeof $ref === "string" ? references.resolve($ref, schema) : undefined;
    if (isMap(target)) {
      const standsAlone = parts.length + Object.keys(own).length === 0;
      const reference = () => ({ $ref: pointerFor(target, `${$ref}`) });
      if (standsAlone && !inline) return reference();
      parts.unshift(inner.includes(target) ? { anyOf: [reference()] } : plain(target, inner, true));
    }
    return intoBranches(typed(parts.reduce(joined, own)));
  };

  const top = plain(root, [], true);
  const definitions: [string, DataMap][] = [];
  // Each may add more as it is written.
  for (const [target, name] of names) definitions.push([name, plain(target, [])]);
  return definitions.length > 0 ? { ...top, $defs: Object.fromEntries(definitions) } : top;
}
