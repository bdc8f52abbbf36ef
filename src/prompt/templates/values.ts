import { isMap } from "../../core/base/data.js";
import { describeValue } from "../../core/schema/faults.js";
import { TemplateFault } from "./fault.js";

/** A value of the wrong kind. The expression that meets it adds the variable's name and the place. */
export function wrongValue(value: unknown, wanted: string, hint?: string): TemplateFault {
  return new TemplateFault("TEMPLATE_RENDER", `${wanted} is needed, not ${describeValue(value)}`, undefined, hint);
}

export function isTrue(value: unknown): boolean {
  return Array.isArray(value) ? value.length > 0 : isMap(value) ? Object.keys(value).length > 0 : Boolean(value);
}

export function asText(value: unknown): string {
  if (typeof value === "string") return value;
  if (typeof value === "number" || typeof value === "boolean") return String(value);
  throw wrongValue(value, "text", 'Print it with "| json", or a list of text with "| join(\', \')".');
}

export function asNumber(value: unknown): number {
  if (typeof value !== "number") throw wrongValue(value, "a number");
  return value;
}

export function asList(value: unknown): readonly unknown[] {
  if (!Array.isArray(value)) throw wrongValue(value, "a list");
  return value;
}

/** The one way in which a template reads `a.b` or `a[b]`: own properties only, so that it never meets a prototype. */
export function lookUp(target: unknown, key: unknown): unknown {
  const name = asText(key);
  const holder = typeof target === "string" || typeof target === "object" ? Object(target) : {};
  return Object.hasOwn(holder, name) ? holder[name] : undefined;
}

export function contains(haystack: unknown, needle: unknown): boolean {
  if (typeof haystack === "string") return haystack.includes(asText(needle));
  return isMap(haystack) ? Object.hasOwn(haystack, asText(needle)) : asList(haystack).includes(needle);
}

/** A map may have, under this key, values to use where a member is missing and that would be an error. */
export const LAST_RESORT = Symbol("last resort");
