import { copyData, isMap } from "../../core/base/data.js";
import { freeSuffix } from "../../core/base/text.js";
import { asList, asNumber, asText, isTrue, wrongValue } from "./values.js";

interface Filter {
  /** The least and the most arguments that it takes. */
  readonly arity: readonly [number, number];
  apply(value: unknown, ...args: unknown[]): unknown;
}

function asCount(value: unknown): number {
  if (!Number.isInteger(value) || asNumber(value) < 0) throw wrongValue(value, "a whole number");
  return asNumber(value);
}

const members = (value: unknown) => (typeof value === "string" ? [...value] : asList(value));

/** FNV-1a of the seed's UTF-8 bytes starts mulberry32, and each draw takes one of the items that are left. */
function pick(list: unknown, count: unknown, seed: unknown): unknown[] {
  let state = 0x811c9dc5;
  for (const byte of new TextEncoder().encode(asText(seed))) state = Math.imul(state ^ byte, 0x01000193);
  const random = () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
  const left = [...asList(list)];
  const length = Math.min(asCount(count), left.length);
  return Array.from({ length }, () => left.splice(Math.floor(random() * left.length), 1)[0]);
}

function indent(value: unknown, width: unknown = 4, first: unknown = false): string {
  const margin = " ".repeat(asCount(width));
  const rows = asText(value).split("\n");
  return rows.map((row, i) => (row !== "" && (i > 0 || isTrue(first)) ? margin + row : row)).join("\n");
}

/** Puts text between tags that it cannot close: `<task>`, or `<task_2>` where the text has `</task>`. */
function wrap(value: unknown, name: unknown): string {
  const [text, tag] = [asText(value), asText(name)];
  if (!/^[A-Za-z][\w-]*$/.test(tag)) throw wrongValue(name, "the name of a tag");
  const closed = tag + freeSuffix([text], tag);
  return `<${closed}>\n${text}\n</${closed}>`;
}

/** Ours, because those of Nunjucks ignore a missing value, and some read attributes by name. */
export const FILTERS: Readonly<Record<string, Filter>> = {
  default: {
    arity: [1, 2],
    apply: (value, other, ifFalse) => (value === undefined || (ifFalse && !isTrue(value)) ? other : value),
  },
  join: { arity: [0, 1], apply: (list, separator = "") => asList(list).map(asText).join(asText(separator)) },
  length: { arity: [0, 0], apply: (value) => (isMap(value) ? Object.keys(value) : members(value)).length },
  first: { arity: [0, 0], apply: (value) => members(value)[0] },
  last: { arity: [0, 0], apply: (value) => members(value).at(-1) },
  upper: { arity: [0, 0], apply: (value) => asText(value).toUpperCase() },
  lower: { arity: [0, 0], apply: (value) => asText(value).toLowerCase() },
  trim: { arity: [0, 0], apply: (value) => asText(value).trim() },
  indent: { arity: [0, 2], apply: indent },
  replace: { arity: [2, 2], apply: (value, old, next) => asText(value).split(asText(old)).join(asText(next)) },
  json: {
    arity: [0, 1],
    apply: (value, width = 0) =>
      JSON.stringify(copyData(value, "a value given to the json filter"), null, asCount(width)),
  },
  wrap: { arity: [1, 1], apply: wrap },
  pick: { arity: [2, 2], apply: pick },
};
