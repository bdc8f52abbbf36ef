// Checks a value against a JSON Schema by walking both. No code is generated, which edge runtimes forbid, and nothing
// outlives the schema. The libraries that do this fill no defaults, and each misjudges cases that ajv gets right.
import { type DataMap, isMap, type JsonSchema, own, remember } from "../base/data.js";
import { checkAssertions, patternOf, typeOf } from "./assertions.js";
import { type BrokenRule, pointerTo } from "./faults.js";
import type { AnySchema, References } from "./references.js";

/** One check of one value. */
interface Run {
  readonly references: References;
  /** 2020-12, and not draft-07. */
  readonly isModern: boolean;
  readonly fillsDefaults: boolean;
  readonly broken: BrokenRule[];
  /** The resources that led here, the outermost first. */
  readonly scope: readonly string[];
  /** What each schema has found at each place. */
  readonly seen: Map<unknown, Map<string, BrokenRule[]>>;
}

/** One schema at one place of the value. */
interface Visit<Value = unknown> {
  readonly run: Run;
  readonly schema: JsonSchema;
  readonly value: Value;
  readonly path: string;
  /** The keys or indices that some keyword has judged. Only `unevaluatedProperties` and `unevaluatedItems` ask. */
  readonly judged: Set<string | number> | undefined;
}

function fail(
  { run, schema, value, path }: Visit,
  keyword: string,
  message?: string,
  params?: BrokenRule["params"],
): void {
  run.broken.push({ instancePath: path, keyword, data: value, parentSchema: schema, message, params });
}

/** Applies another schema to the same value. */
const also = ({ run, value, path, judged }: Visit, schema: unknown) => apply(run, schema, value, path, judged);

function descend({ run, value, path, judged }: Visit, schema: unknown, key: string | number): void {
  judged?.add(key);
  const [member, place] = [(value as DataMap)[key], pointerTo(path, key)];
  if (run.fillsDefaults || typeof member !== "object") {
    apply(run, schema, member, place);
    return;
  }
  // Each branch of a recursive `anyOf` comes to the same member with the same schema, and each level would multiply that.
  const known = remember(run.seen, schema, () => new Map<string, BrokenRule[]>());
  const broken = remember(known, `${run.scope} ${place}`, () => {
    const own: BrokenRule[] = [];
    apply({ ...run, broken: own }, schema, member, place);
    return [...new Set(own)];
  });
  for (const rule of broken) run.broken.push(rule);
}

/** What a schema that may fail finds. It fills no defaults, and what it judged counts only if it passes. */
function trial({ run, value, path, judged }: Omit<Visit, "schema">, schema: unknown): BrokenRule[] {
  const [broken, own] = [[] as BrokenRule[], judged && new Set<string | number>()];
  apply({ ...run, broken, fillsDefaults: false }, schema, value, path, own);
  if (broken.length === 0) for (const key of own ?? []) judged?.add(key);
  return broken;
}

function report({ run }: Visit, trials: readonly BrokenRule[][]): void {
  for (const broken of trials) for (const rule of broken) run.broken.push(rule);
}

function followReferences(visit: Visit): void {
  const { schema, run } = visit;
  const { $ref, $dynamicRef = schema.$recursiveRef } = schema;
  if (typeof $ref === "string") also(visit, run.references.resolve($ref, schema));
  if (typeof $dynamicRef !== "string" || !run.isModern) return;
  const [target, name = ""] = [run.references.resolve($dynamicRef, schema), $dynamicRef.split("#")[1]];
  const isDynamic = isMap(target) && target.$dynamicAnchor === name;
  const outermost = isDynamic
    ? run.scope.map((base) => run.references.dynamicAnchor(base, name)).find(Boolean)
    : undefined;
  also(visit, outermost ?? target);
}

function checkCombinations(visit: Visit): void {
  const { not, anyOf, oneOf, allOf, if: condition } = visit.schema as Record<string, unknown[] | undefined>;
  if (not !== undefined && trial({ ...visit, judged: undefined }, not).length === 0)
    fail(visit, "not", "must not be valid");
  if (anyOf) {
    const trials: BrokenRule[][] = [];
    for (const branch of anyOf) if (visit.judged || trials.at(-1)?.length !== 0) trials.push(trial(visit, branch));
    if (trials.every(({ length }) => length > 0)) {
      report(visit, trials);
      fail(visit, "anyOf", "must match a schema in anyOf");
    }
  }
  if (oneOf) {
    const trials = oneOf.map((branch) => trial(visit, branch));
    const passed = trials.filter(({ length }) => length === 0).length;
    if (passed === 0) report(visit, trials);
    if (passed !== 1) fail(visit, "oneOf", "must match exactly one schema in oneOf");
  }
  for (const branch of allOf ?? []) also(visit, branch);
  if (condition !== undefined) also(visit, visit.schema[trial(visit, condition).length === 0 ? "then" : "else"]);
}

function checkContains(visit: Visit<unknown[]>): void {
  const { run, schema, value, path, judged } = visit;
  const { minContains = 1, maxContains = Number.POSITIVE_INFINITY } = (run.isModern ? schema : {}) as Record<
    string,
    number
  >;
  const matching = [...value.keys()].filter(
    (index) =>
      trial({ run, value: value[index], path: pointerTo(path, index), judged: undefined }, schema.contains).length ===
      0,
  );
  for (const index of matching) judged?.add(index);
  if (matching.length >= minContains && matching.length <= maxContains) return;
  const most = Number.isFinite(maxContains) ? ` and no more than ${maxContains}` : "";
  fail(visit, "contains", `must contain at least ${minContains}${most} valid item(s)`);
}

/** The schemas of a list's first items, and that of the rest. */
function itemSchemas({ items, prefixItems, additionalItems }: JsonSchema, isModern: boolean): [unknown[], unknown] {
  if (Array.isArray(items)) return [items, additionalItems];
  return [isModern && Array.isArray(prefixItems) ? prefixItems : [], items];
}

function checkList(visit: Visit<unknown[]>): void {
  const { run, schema, value, judged } = visit;
  const [first, rest] = itemSchemas(schema, run.isModern);
  if (rest === false && value.length > first.length)
    fail(visit, "items", `must not have more than ${first.length} items`);
  const end = rest === undefined || rest === false ? Math.min(first.length, value.length) : value.length;
  for (let index = 0; index < end; index++) descend(visit, first[index] ?? rest, index);
  if (schema.contains !== undefined) checkContains(visit);
  if (!run.isModern || schema.unevaluatedItems === undefined) return;
  for (const index of value.keys()) if (!judged?.has(index)) descend(visit, schema.unevaluatedItems, index);
}

function checkDependencies(visit: Visit<DataMap>): void {
  const { run, schema, value } = visit;
  for (const keyword of run.isModern ? ["dependencies", "dependentRequired", "dependentSchemas"] : ["dependencies"]) {
    for (const [key, needed] of Object.entries(schema[keyword] ?? {})) {
      if (!Object.hasOwn(value, key)) continue;
      if (!Array.isArray(needed)) also(visit, needed);
      for (const name of Array.isArray(needed) ? needed : []) {
        if (!Object.hasOwn(value, name))
          fail(visit, keyword, `must have property ${name} when property ${key} is present`);
      }
    }
  }
}

function checkMap(visit: Visit<DataMap>): void {
  const { run, schema, value, path, judged } = visit;
  const {
    required = [],
    properties = {},
    patternProperties = {},
  } = schema as { required?: string[] } & Record<string, DataMap>;
  const keys = Object.keys(value);
  const patternsFor = (key: string) =>
    Object.keys(patternProperties).filter((source) => patternOf(schema, source).test(key));
  const checkOthers = (keyword: string, isOther: (key: string) => boolean) => {
    for (const key of schema[keyword] === undefined ? [] : keys.filter(isOther)) {
      if (schema[keyword] !== false) descend(visit, schema[keyword], key);
      else fail(visit, keyword, undefined, { additionalProperty: key });
    }
  };

  for (const name of required)
    if (!Object.hasOwn(value, name)) fail(visit, "required", undefined, { missingProperty: name });
  for (const key of schema.propertyNames === undefined ? [] : keys) {
    report(visit, [trial({ run, value: key, path, judged: undefined }, schema.propertyNames)]);
  }
  checkOthers("additionalProperties", (key) => !Object.hasOwn(properties, key) && patternsFor(key).length === 0);
  checkDependencies(visit);
  for (const [key, child] of Object.entries(properties)) if (Object.hasOwn(value, key)) descend(visit, child, key);
  for (const key of schema.patternProperties ? keys : []) {
    for (const source of patternsFor(key)) descend(visit, patternProperties[source], key);
  }
  if (run.isModern) checkOthers("unevaluatedProperties", (key) => !judged?.has(key));
}

function fillDefaults({ schema, value }: Visit): void {
  const declared = Array.isArray(value)
    ? Array.isArray(schema.items) && schema.items
    : isMap(value) && schema.properties;
  for (const [key, child] of Object.entries(declared || {})) {
    if (child.default === undefined || own(value as DataMap, key) !== undefined) continue;
    // Defined, and not assigned: the key may be `__proto__`.
    const filled = { value: structuredClone(child.default), enumerable: true, writable: true, configurable: true };
    Object.defineProperty(value, key, filled);
  }
}

function apply(outer: Run, given: unknown, value: unknown, path: string, outerJudged?: Visit["judged"]): void {
  if (given === false)
    outer.broken.push({ instancePath: path, keyword: "false", data: value, message: "is not allowed" });
  if (typeof given !== "object" || given === null) return;
  const schema = given as JsonSchema;
  const base = outer.references.baseOf(schema);
  const run = outer.scope.includes(base) ? outer : { ...outer, scope: [...outer.scope, base] };
  const asks = schema.unevaluatedProperties !== undefined || schema.unevaluatedItems !== undefined;
  const visit: Visit = { run, schema, value, path, judged: asks ? new Set() : outerJudged };

  if (run.fillsDefaults) fillDefaults(visit);
  // In draft-07 too, the keywords beside a `$ref` count: to skip them would be to accept in silence.
  followReferences(visit);
  checkAssertions(schema, value, (keyword, message) => fail(visit, keyword, message));
  checkCombinations(visit);
  if (Array.isArray(value)) checkList(visit as Visit<unknown[]>);
  else if (typeOf(value) === "object") checkMap(visit as Visit<DataMap>);
  if (asks) for (const key of visit.judged ?? []) outerJudged?.add(key);
}

/** Every rule that the value breaks. The schema must be valid, and its references must lead somewhere. */
export function interpret(
  schema: AnySchema,
  value: unknown,
  how: Omit<Run, "broken" | "scope" | "seen">,
): BrokenRule[] {
  const broken: BrokenRule[] = [];
  apply({ ...how, broken, scope: [], seen: new Map() }, schema, value, "");
  return broken;
}
