// The keywords of JSON Schema that judge a value by itself, with no schema inside them.
import { fullFormats } from "ajv-formats/dist/formats.js";
import { canonical, type DataMap, type JsonSchema, own, remember, toList } from "../base/data.js";

/** True if the value passes. Else what it must be, or false where `toFault` has the words. */
type Assertion<Value> = (value: Value, rule: never, schema: JsonSchema) => boolean | string;

export const typeOf = (value: unknown): string =>
  value === null ? "null" : Array.isArray(value) ? "array" : typeof value;

const identityOf = (value: unknown) => (typeof value === "number" ? `${value}` : JSON.stringify(value, canonical));
const isSame = (a: unknown, b: unknown) =>
  a === b || (typeof a === "object" && typeof b === "object" && identityOf(a) === identityOf(b));

const patterns = new WeakMap<JsonSchema, Map<string, RegExp>>();

/** One of a schema's patterns, which lives as long as the schema does. */
export function patternOf(schema: JsonSchema, source: string): RegExp {
  return remember(
    remember(patterns, schema, () => new Map()),
    source,
    () => {
      try {
        return new RegExp(source, "u");
      } catch {
        // Zod hands on a literal such as /a\-b/, which is legal only without the flag.
        return new RegExp(source);
      }
    },
  );
}

interface Format {
  readonly type?: string;
  readonly validate: RegExp | ((value: unknown) => boolean);
  readonly compare?: (a: string, b: string) => number | undefined;
}

function formatOf(name: unknown): Format | undefined {
  const format: unknown = own(fullFormats, `${name}`);
  if (format instanceof RegExp || typeof format === "function") return { validate: format as Format["validate"] };
  return typeof format === "object" ? (format as Format) : undefined;
}

/** A format that we do not know says nothing. */
function hasFormat(value: unknown, name: string): boolean | string {
  const { type = "string", validate } = formatOf(name) ?? {};
  if (!validate || typeOf(value) !== type) return true;
  return (validate instanceof RegExp ? validate.test(`${value}`) : validate(value)) || `must match format "${name}"`;
}

const COMPARISONS = {
  maximum: ["<=", (a, b) => a <= b],
  minimum: [">=", (a, b) => a >= b],
  exclusiveMaximum: ["<", (a, b) => a < b],
  exclusiveMinimum: [">", (a, b) => a > b],
} satisfies Record<string, [string, (a: number, b: number) => boolean]>;

const numberBounds = Object.entries(COMPARISONS).map(([keyword, [sign, holds]]) => [
  keyword,
  (value: number, limit: number) => holds(value, limit) || `must be ${sign} ${limit}`,
]);

/** `formatMaximum` and its kin bound a date or a time. */
const timeBounds = Object.entries(COMPARISONS).map(([keyword, [sign, holds]]) => [
  `format${keyword.replace(/./, (first) => first.toUpperCase())}`,
  (value: string, limit: string, { format }: JsonSchema) => {
    const order = formatOf(format)?.compare?.(value, limit);
    return order === undefined || holds(order, 0) || `must be ${sign} ${limit}`;
  },
]);

const atMost = (size: number, limit: number, noun: string) =>
  size <= limit || `must not have more than ${limit} ${noun}`;
const atLeast = (size: number, limit: number, noun: string) =>
  size >= limit || `must not have fewer than ${limit} ${noun}`;

function hasNoRepeat(list: readonly unknown[]): true | string {
  const places = new Map<string, number>();
  for (const [place, member] of list.entries()) {
    const first = remember(places, identityOf(member), () => place);
    if (first !== place) return `must not have duplicate items (items ${first} and ${place} are identical)`;
  }
  return true;
}

/** In binary, 0.3 ÷ 0.1 falls just short of 3. */
function isWhole(quotient: number): boolean {
  return Math.abs(quotient - Math.round(quotient)) <= 2 * Number.EPSILON * Math.abs(quotient);
}

const OF_ANY: Record<string, Assertion<unknown>> = {
  // `nullable` is OpenAPI's.
  type: (value, types: string | string[], { nullable }) =>
    toList(types).some((type) => type === typeOf(value) || (type === "integer" && Number.isInteger(value))) ||
    (nullable === true && value === null),
  const: (value, constant) => isSame(value, constant),
  enum: (value, allowed: unknown[]) => allowed.some((member) => isSame(value, member)),
};

const OF_TYPE: Record<string, Record<string, Assertion<never>>> = {
  number: {
    ...Object.fromEntries(numberBounds),
    multipleOf: (value: number, step: number) => isWhole(value / step) || `must be multiple of ${step}`,
    format: hasFormat,
  },
  string: {
    maxLength: (value: string, limit: number) => value.length <= limit || [...value].length <= limit,
    minLength: (value: string, limit: number) =>
      value.length >= 2 * limit || atLeast([...value].length, limit, "characters"),
    pattern: (value: string, source: string, schema) => patternOf(schema, source).test(value),
    format: hasFormat,
    ...Object.fromEntries(timeBounds),
  },
  array: {
    maxItems: ({ length }: unknown[], limit: number) => atMost(length, limit, "items"),
    minItems: ({ length }: unknown[], limit: number) => atLeast(length, limit, "items"),
    uniqueItems: (list: unknown[], isAsked: boolean) => !isAsked || hasNoRepeat(list),
  },
  object: {
    maxProperties: (map: DataMap, limit: number) => atMost(Object.keys(map).length, limit, "properties"),
    minProperties: (map: DataMap, limit: number) => atLeast(Object.keys(map).length, limit, "properties"),
  },
};

const BY_TYPE = new Map(
  Object.entries(OF_TYPE).map(([type, table]) => [type, Object.entries({ ...OF_ANY, ...table })]),
);
const OF_OTHERS = Object.entries(OF_ANY);

export const ASSERTIONS = Object.keys(Object.assign({}, OF_ANY, ...Object.values(OF_TYPE)));

/** Tells `fail` of each of these keywords that the value breaks. */
export function checkAssertions(
  schema: JsonSchema,
  value: unknown,
  fail: (keyword: string, message?: string) => void,
): void {
  for (const [keyword, assertion] of BY_TYPE.get(typeOf(value)) ?? OF_OTHERS) {
    const result = schema[keyword] === undefined || assertion(value as never, schema[keyword] as never, schema);
    if (result !== true) fail(keyword, result || undefined);
  }
}
