// Standard Schema (standardschema.dev), as Zod 4 and ArkType offer it. All that is hashed, stored or sent is the JSON
// Schema that it gives. The object itself rides along unseen, for its refinements and transforms.
import { type DataMap, isMap, type JsonSchema, mapValues, OWN_CHECKS } from "../base/data.js";
import { IoriPromptError, lines, messageOf } from "../base/error.js";
import { describeValue, type Fault, pointerTo } from "./faults.js";
import { propertiesOf } from "./inputs.js";

/** What is wrong with a value, as a Standard Schema tells it. */
export interface StandardIssue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

/** What a Standard Schema's `validate` gives. */
export type StandardResult<Output> =
  { readonly value: Output; readonly issues?: undefined } | { readonly issues: readonly StandardIssue[] };

/** A schema of any library that offers both Standard Schema and Standard JSON Schema, as Zod 4 does. */
export type StandardSchema<Input = unknown, Output = Input> = {
  readonly "~standard": {
    readonly version: 1;
    readonly vendor: string;
    readonly types?: { readonly input: Input; readonly output: Output } | undefined;
    readonly validate: (value: unknown) => StandardResult<Output> | Promise<StandardResult<Output>>;
    readonly jsonSchema: Readonly<Record<"input" | "output", (options: { target: string }) => Record<string, unknown>>>;
  };
};

/** Either kind of schema. A program may read the common keywords without asking which it is. */
export type Schema<Input = unknown, Output = Input> =
  | JsonSchema
  | (StandardSchema<Input, Output> & {
      readonly [Keyword in
        | "type"
        | "properties"
        | "required"
        | "additionalProperties"
        | "items"
        | "description"
        | "title"]?: unknown;
    });

interface OwnCheck {
  readonly standard: StandardSchema["~standard"];
  /** Where input schemas were merged: the inputs that only others declare, and those that a later one declares anew. */
  readonly foreign: readonly string[];
  readonly redeclared: readonly string[];
}

const checksOf = (schema: JsonSchema) => (schema as { [OWN_CHECKS]?: readonly OwnCheck[] })[OWN_CHECKS] ?? [];
const withChecks = <T extends JsonSchema>(schema: T, checks: readonly OwnCheck[]): T =>
  checks.length > 0 ? Object.defineProperty(schema, OWN_CHECKS, { value: checks }) : schema;

/** What `z.toJSONSchema` gives is both kinds at once, and is meant as the JSON Schema that it is. */
const isStandard = (value: unknown): value is StandardSchema =>
  Object(value) === value && "~standard" in (value as object) && !Object.hasOwn(value as object, "$schema");

/** The first thing in a would-be JSON Schema that JSON cannot hold. */
function strayIn(root: unknown): string | undefined {
  const places = new Map<unknown, string>([[root, ""]]);
  for (const [value, path] of places) {
    if (isStandard(value)) return `${path} is a Standard Schema, which can stand only for the whole`;
    if (typeof value === "function") return `${path || "it"} is a function`;
    if (isMap(value) || Array.isArray(value)) {
      for (const [key, member] of Object.entries(value))
        if (!places.has(member)) places.set(member, pointerTo(path, key));
    } else if (typeof value === "object" && value !== null && !(value instanceof Date)) {
      return `${path || "it"} is ${describeValue(value)}`;
    }
  }
  // An instance of a class may have all of its methods on its prototype.
  const prototype = isMap(root) && Object.getPrototypeOf(root);
  return prototype && Object.getPrototypeOf(prototype)
    ? `it is an instance of ${prototype.constructor.name}`
    : undefined;
}

/** A schema of either kind as JSON Schema. It describes what the schema takes in: a caller's inputs, or a model's reply. */
export function toJsonSchema(given: unknown, subject: string): unknown {
  const invalid = (fault: string, detail: string, cause?: unknown) =>
    new IoriPromptError("SCHEMA_INVALID", lines(`${subject} ${fault}`, detail), { cause });
  if (!isStandard(given)) {
    const stray = strayIn(given);
    if (stray) throw invalid("is neither JSON Schema nor a Standard Schema", stray);
    return given;
  }
  const standard = given["~standard"];
  if (typeof standard?.jsonSchema?.input !== "function") {
    const hint = "Use a library that offers Standard JSON Schema, such as Zod 4.2 or later, or give JSON Schema.";
    throw invalid(`is a schema of ${standard?.vendor} that cannot give JSON Schema`, hint);
  }
  try {
    const schema = { ...standard.jsonSchema.input({ target: "draft-2020-12" }) };
    return withChecks(
      schema,
      typeof standard.validate === "function" ? [{ standard, foreign: [], redeclared: [] }] : [],
    );
  } catch (cause) {
    throw invalid("cannot be turned into JSON Schema", messageOf(cause), cause);
  }
}

/** A preset's fields, with both of its schemas as JSON Schema. */
export function withJsonSchemas(fields: DataMap, owner: string): DataMap {
  return mapValues(fields, (value, key) =>
    /^(in|out)put_schema$/.test(key) ? toJsonSchema(value, `the ${key.replace("_", " ")} of ${owner}`) : value,
  );
}

/** Gives `merged` the checks of the two input schemas that it is made of. */
export function withChecksOfBoth(merged: DataMap, parent: JsonSchema, child: JsonSchema): DataMap {
  const [above, below] = [Object.keys(propertiesOf(parent)), Object.keys(propertiesOf(child))];
  return withChecks(merged, [
    ...checksOf(parent).map(({ standard, foreign, redeclared }) => ({
      standard,
      foreign: [...foreign, ...below.filter((name) => !above.includes(name))],
      redeclared: [...redeclared, ...below],
    })),
    ...checksOf(child).map((check) => ({ ...check, foreign: above.filter((name) => !below.includes(name)) })),
  ]);
}

function validateBy({ validate }: OwnCheck["standard"], value: unknown, subject: string): StandardResult<unknown> {
  try {
    const result = validate(value);
    if (!(result instanceof Promise)) return result;
    result.catch(() => {});
    throw new Error("it is asynchronous or it threw, and checks must give their result at once");
  } catch (cause) {
    throw new IoriPromptError("SCHEMA_INVALID", `a check in ${subject} failed to run: ${messageOf(cause)}`, { cause });
  }
}

const without = (value: unknown, names: readonly string[]) =>
  names.length > 0 && isMap(value)
    ? Object.fromEntries(Object.entries(value).filter(([name]) => !names.includes(name)))
    : value;

/** Runs the Standard Schemas behind a JSON Schema on a value that has passed it, and gives what they make of the value. */
export function runOwnChecks(schema: JsonSchema, given: unknown, subject: string): { value: unknown; faults: Fault[] } {
  let value = given;
  const faults: Fault[] = [];
  for (const { standard, foreign, redeclared } of checksOf(schema)) {
    const result = validateBy(standard, without(given, foreign), subject);
    for (const { message, path = [] } of result.issues ?? []) {
      const keys = Array.from(path, (step) => String(typeof step === "object" ? step.key : step));
      if (!redeclared.includes(keys[0] as string))
        faults.push({ path: keys.reduce(pointerTo, ""), message: `is refused: ${message}` });
    }
    if (result.issues) continue;
    const isShared = foreign.length + redeclared.length > 0 || value !== given;
    value = isShared ? { ...(value as DataMap), ...(without(result.value, redeclared) as DataMap) } : result.value;
  }
  return { value, faults };
}
