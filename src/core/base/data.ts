import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { IoriPromptError } from "./error.js";
import { enforce } from "./limits.js";

export type DataMap = Record<string, unknown>;

/** A JSON Schema, as draft-07 or 2020-12. */
export type JsonSchema = { readonly [keyword: string]: unknown };

/** Under this key, a JSON Schema keeps the Standard Schemas that it was made from. It is the same in every copy of us. */
export const OWN_CHECKS = Symbol.for("iori-prompt.own-checks");

export function isMap(value: unknown): value is DataMap {
  return Object.prototype.toString.call(value) === "[object Object]";
}

/** Reads an own property, so that a user's `constructor` or `__proto__` is a key like any other. */
export function own<T>(map: Readonly<Record<string, T>> | null | undefined, key: string): T | undefined {
  return map && Object.hasOwn(map, key) ? map[key] : undefined;
}

export function mapValues<T, U>(map: Readonly<Record<string, T>>, change: (value: T, key: string) => U) {
  return Object.fromEntries(Object.entries(map).map(([key, value]) => [key, change(value, key)]));
}

/** The map without its null and undefined values. */
export function present<T extends object>(map: T): { [K in keyof T]?: NonNullable<T[K]> } {
  return Object.fromEntries(Object.entries(map).filter(([, value]) => value != null)) as never;
}

export function toList<T>(value: T | readonly T[] | null | undefined): readonly T[] {
  return value == null ? [] : Array.isArray(value) ? value : [value as T];
}

export function groupBy<Member, Key>(
  members: readonly Member[],
  keysOf: (member: Member) => Iterable<Key>,
): Map<Key, Member[]> {
  const groups = new Map<Key, Member[]>();
  for (const member of members) {
    for (const key of keysOf(member)) {
      const group = groups.get(key);
      if (group) group.push(member);
      else groups.set(key, [member]);
    }
  }
  return groups;
}

/** The members whose value is the highest. */
export function highest<Member>(members: readonly Member[], measure: (member: Member) => number): Member[] {
  const values = members.map(measure);
  const top = values.reduce((most, value) => Math.max(most, value), Number.NEGATIVE_INFINITY);
  return members.filter((_, index) => values[index] === top);
}

export function sumOf<Member>(members: Iterable<Member>, measure: (member: Member) => number): number {
  let sum = 0;
  for (const member of members) sum += measure(member);
  return sum;
}

/** What a cache has for a key, which `make` gives the first time. */
export function remember<Key, Value>(
  cache: { has(key: Key): boolean; get(key: Key): Value | undefined; set(key: Key, value: Value): unknown },
  key: Key,
  make: () => Value,
): Value {
  const known = cache.get(key);
  if (known !== undefined || cache.has(key)) return known as Value;
  const value = make();
  cache.set(key, value);
  return value;
}

/** Makes a pure function of a text remember its results. It forgets them at `most`, for a server runs long. */
export function memoized<Value>(most: number, compute: (text: string) => Value): (text: string) => Value {
  const results = new Map<string, Value>();
  return (text) => {
    let result = results.get(text);
    if (result !== undefined) return result;
    if (results.size >= most) results.clear();
    result = compute(text);
    results.set(text, result);
    return result;
  };
}

/** By code unit, and so the same in every locale. */
export function byText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/**
 * A deep copy, less undefined properties. All data from outside passes through here, so that no later walk meets a
 * cycle, an alias bomb or nesting that would overflow the stack.
 */
export function copyData<T>(data: T, subject: string): T {
  let [count, size] = [0, 0];
  const copy = (value: unknown, depth: number): unknown => {
    enforce("depth", depth, subject);
    enforce("values", ++count, subject);
    if (typeof value === "string") size += value.length;
    enforce("text", size, subject);
    if (Array.isArray(value)) return value.map((member) => copy(member, depth + 1));
    if (typeof value === "bigint") throw new IoriPromptError("USAGE", `${subject} holds a BigInt, which JSON cannot`);
    if (!isMap(value)) return value;
    const entries = Object.entries(value).filter(([, member]) => member !== undefined);
    const made = Object.fromEntries(entries.map(([key, member]) => [key, copy(member, depth + 1)]));
    return OWN_CHECKS in value ? Object.defineProperty(made, OWN_CHECKS, { value: value[OWN_CHECKS] }) : made;
  };
  return copy(data, 0) as T;
}

/** A replacer for `JSON.stringify` that sorts keys and marks the place of a function. */
export function canonical(_key: string, value: unknown): unknown {
  if (typeof value === "function") return "(function)";
  return isMap(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => byText(a, b))) : value;
}

export function hashOf(data: unknown): string {
  return `sha256:${bytesToHex(sha256(new TextEncoder().encode(JSON.stringify(data, canonical))))}`;
}

/** Gives what `make` does, and calls it only the first time. */
export function lazily<Value>(make: () => Value): () => Value {
  let made: { value: Value } | undefined;
  return () => {
    made ??= { value: make() };
    return made.value;
  };
}

export function holdsFunction(value: unknown): boolean {
  return typeof value === "object" && value !== null
    ? Object.values(value).some(holdsFunction)
    : typeof value === "function";
}

/** Maps merge at every depth, null takes a key away, and anything else is replaced. */
export function mergeDeep(base: unknown, over: Readonly<DataMap>): DataMap {
  const under = isMap(base) ? base : {};
  const merged = {
    ...under,
    ...mapValues(over, (value, key) => (isMap(value) ? mergeDeep(own(under, key), value) : value)),
  };
  return Object.fromEntries(Object.entries(merged).filter(([key]) => own(over, key) !== null));
}

/** How many of the first members pass, in a list where none passes after one that fails. */
export function countWhile<Member>(members: readonly Member[], passes: (member: Member) => boolean): number {
  let [low, high] = [0, members.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(members[middle] as Member)) low = middle + 1;
    else high = middle;
  }
  return low;
}
