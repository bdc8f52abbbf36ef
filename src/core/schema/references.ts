import { isMap, type JsonSchema, own, remember } from "../base/data.js";
import { keysOfPointer } from "./faults.js";
import { subschemasOf } from "./subschemas.js";

export type AnySchema = JsonSchema | boolean;

/** What the references of a schema lead to. Nothing is ever fetched. */
export interface References {
  /** The address of the resource that a schema lies in. */
  baseOf(schema: JsonSchema): string;
  resolve(reference: string, from: JsonSchema): AnySchema | undefined;
  /** The schema of a resource that has this `$dynamicAnchor`. */
  dynamicAnchor(base: string, name: string): JsonSchema | undefined;
}

/** Stands for the address of a schema that has no `$id`. */
const UNNAMED = "schema:///";

function addressOf(reference: string, base: string): { resource: string; fragment: string } {
  const [path = "", fragment = ""] = reference.split(/#(.*)/s);
  const resource = path === "" ? base : URL.canParse(path, base) ? new URL(path, base).href : path;
  return { resource, fragment };
}

/** Indexes some schemas by their `$id` and anchors. Where two have one address, the first has it. */
export function referencesOf(roots: readonly JsonSchema[]): References {
  const bases = new Map<JsonSchema, string>();
  const named = new Map<string, JsonSchema>();
  const index = (schema: JsonSchema, outer: string) => {
    if (bases.has(schema)) return;
    const { $id, $anchor, $dynamicAnchor } = schema;
    const { resource, fragment } = addressOf(typeof $id === "string" ? $id : "", outer);
    bases.set(schema, resource);
    for (const name of ["", fragment, $anchor, $dynamicAnchor]) {
      if (typeof name === "string") remember(named, `${resource}#${name}`, () => schema);
    }
    for (const child of subschemasOf(schema)) index(child.schema, resource);
  };
  for (const root of roots) index(root, UNNAMED);

  const find = (reference: string, base: string): AnySchema | undefined => {
    const { resource, fragment } = addressOf(reference, base);
    const pointer = decodeURIComponent(fragment).replace(/^\/$/, "");
    if (!pointer.startsWith("/")) return named.get(`${resource}#${pointer}`);
    let target: unknown = named.get(`${resource}#`);
    for (const key of keysOfPointer(pointer)) target = own(target as JsonSchema, key);
    // It may lie under a keyword that we do not know, as OpenAPI's `components` is.
    if (isMap(target)) index(target, resource);
    return isMap(target) || typeof target === "boolean" ? target : undefined;
  };
  const found = new Map<string, AnySchema | undefined>();
  const baseOf = (schema: JsonSchema) => bases.get(schema) ?? UNNAMED;
  return {
    baseOf,
    resolve: (reference, from) => remember(found, `${baseOf(from)} ${reference}`, () => find(reference, baseOf(from))),
    dynamicAnchor(base, name) {
      const schema = named.get(`${base}#${name}`);
      return schema?.$dynamicAnchor === name ? schema : undefined;
    },
  };
}
