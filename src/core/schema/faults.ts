import type { JsonSchema } from "../base/data.js";
import { isMap, toList } from "../base/data.js";
import { type ErrorCode, IoriPromptError, lines } from "../base/error.js";
import { didYouMean, suggest } from "../base/near-match.js";

/** One way in which a value breaks its schema. */
export interface Fault {
  /** A JSON Pointer to the place, such as `/findings/0/severity`. Empty for the whole value. */
  path: string;
  message: string;
}

/** A fault of a reply, as one line. */
export const faultLine = ({ path, message }: Fault): string => `${path} ${message}`.trim();

/** A broken rule, as ajv's code for our own schemas reports it, and the interpreter for users'. */
export interface BrokenRule {
  readonly instancePath: string;
  readonly keyword: string;
  readonly data: unknown;
  readonly parentSchema?: JsonSchema;
  readonly params?: { readonly missingProperty?: string; readonly additionalProperty?: string };
  /** For a keyword that `toFault` has no words of its own for. */
  readonly message?: string;
}

export interface Validator<T> {
  (value: unknown): value is T;
  errors?: BrokenRule[] | null;
}

export const pointerTo = (path: string, key: string | number): string =>
  `${path}/${typeof key === "number" ? key : key.replaceAll("~", "~0").replaceAll("/", "~1")}`;

const TYPE_NAMES: Record<string, string> = {
  string: "a string",
  number: "a number",
  integer: "an integer",
  boolean: "true or false",
  array: "a list",
  object: "a map",
};

export function describeValue(value: unknown): string {
  if (Array.isArray(value)) return "a list";
  if (typeof value === "function") return "a function";
  if (typeof value === "object" && value !== null) return isMap(value) ? "a map" : `a ${value.constructor.name}`;
  return typeof value === "string" ? JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}…` : value) : `${value}`;
}

export function toFault({ instancePath: path, keyword, params, data, parentSchema = {}, message }: BrokenRule): Fault {
  const rule = parentSchema[keyword];
  const declared = () => Object.keys(parentSchema.properties ?? {});
  switch (keyword) {
    case "required": {
      const missing = `${params?.missingProperty}`;
      const misspelt = Object.keys(data as object).find(
        (key) => !declared().includes(key) && didYouMean(key, [missing]),
      );
      const hint = misspelt ? `. Is ${JSON.stringify(misspelt)} meant to be it?` : "";
      return { path: pointerTo(path, missing), message: `is missing${hint}` };
    }
    case "additionalProperties":
    case "unevaluatedProperties": {
      const key = `${params?.additionalProperty}`;
      const hint = keyword === "additionalProperties" ? `. ${suggest(key, declared())}` : "";
      return { path: pointerTo(path, key), message: `is an unknown key${hint}` };
    }
    case "type": {
      const types = toList(rule as string | string[]);
      const names = types.flatMap((type) => TYPE_NAMES[type] ?? []).join(" or ") || "null";
      const hint = types.includes("string") && /number|boolean/.test(typeof data) ? ". Put it in quotes" : "";
      return { path, message: `must be ${names}, not ${describeValue(data)}${hint}` };
    }
    case "const":
      return { path, message: `must be ${JSON.stringify(rule)}, not ${describeValue(data)}` };
    case "enum": {
      const allowed = (rule as unknown[]).map((value) => JSON.stringify(value)).join(", ");
      return { path, message: `must be one of ${allowed}, not ${describeValue(data)}` };
    }
    case "maxLength":
      return { path, message: `must have at most ${rule} characters, not ${[...String(data)].length}` };
    case "pattern": {
      // A description that starts like "a language tag" says what the pattern means.
      const meaning = /^an? /.test(`${parentSchema.description}`) ? `be ${parentSchema.description}` : undefined;
      return { path, message: `must ${meaning ?? `match /${rule}/`}, not ${describeValue(data)}` };
    }
    default:
      return { path, message: `${message}`.replace("NOT", "not") };
  }
}

export function faultsOf<T>(validate: Validator<T>, value: unknown): Fault[] {
  if (validate(value)) return [];
  // These two keywords only repeat the fault that is reported below them.
  return (validate.errors ?? []).filter(({ keyword }) => keyword !== "propertyNames" && keyword !== "if").map(toFault);
}

export const keysOfPointer = (pointer: string): string[] =>
  pointer
    .split("/")
    .slice(1)
    .map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));

/** `/items/0/id` as people write it: `items[0].id`. */
export function keyPath(pointer: string): string {
  return keysOfPointer(pointer)
    .map((key) => (/^\d+$/.test(key) ? `[${key}]` : /^[\w-]+$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`))
    .join("")
    .replace(/^\./, "");
}

/** Throws if there are faults, and lists the first of them under the headline. */
export function refuse(faults: readonly Fault[], code: ErrorCode, headline: string): void {
  if (faults.length === 0) return;
  const shown = faults.slice(0, 10).map(({ path, message }) => `${keyPath(path) || "the top level"} ${message}`);
  throw new IoriPromptError(code, lines(headline, ...shown, faults.length > 10 && "and more"));
}

export function checked<T>(validate: Validator<T>, value: unknown, code: ErrorCode, headline: string): T {
  refuse(faultsOf(validate, value), code, headline);
  return value as T;
}
