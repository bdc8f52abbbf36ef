import { copyData, type DataMap, isMap, type JsonSchema } from "../../core/base/data.js";
import { IoriPromptError } from "../../core/base/error.js";
import { suggest } from "../../core/base/near-match.js";
import { refuse } from "../../core/schema/faults.js";
import { isClosed, propertiesOf } from "../../core/schema/inputs.js";
import { runOwnChecks } from "../../core/schema/standard.js";
import type { CheckSchema } from "../../core/schema/user-schema.js";
import { unknownVariables } from "./link.js";

/** What a template, or a preset's templates together, accept and need. */
export interface InputContract {
  /** What a message calls their holder. */
  readonly owner: string;
  readonly schema: JsonSchema | undefined;
  /** The values that the holder brings. */
  readonly values: Readonly<DataMap>;
  /** The variables that are there without being inputs. */
  readonly builtIn: readonly string[];
  readonly reads: ReadonlyMap<string, string>;
  /** A function may read any input, and we cannot see which. */
  readonly opaque: boolean;
}

/** The variables that the templates read, and that only an input can give. */
export function inputsRead({ reads, builtIn }: InputContract): string[] {
  return [...reads.keys()].filter((name) => !builtIn.includes(name));
}

/** An error for each variable that neither the contract nor the `given` names provide. */
export function undeclaredVariables(contract: InputContract, given: readonly string[] = []): IoriPromptError[] {
  const { schema, values, builtIn, reads, owner } = contract;
  return unknownVariables(reads, [...Object.keys({ ...propertiesOf(schema), ...values }), ...given, ...builtIn], owner);
}

/** The caller's inputs, then the holder's, then the schema's defaults: checked, and a copy. */
export function resolveInputs(contract: InputContract, given: unknown, checkSchema: CheckSchema | undefined): DataMap {
  const { owner, schema, reads } = contract;
  if (!isMap(given)) throw new IoriPromptError("INPUT_INVALID", `the inputs of ${owner} must be a map of names`);
  const inputs = { ...copyData(contract.values, "the inputs"), ...copyData(given, "the inputs") };
  const declared = Object.keys(propertiesOf(schema));
  const closed = isClosed(schema);

  const [undeclared] = undeclaredVariables(contract, Object.keys(inputs));
  if (undeclared) throw undeclared;

  const known = [...declared, ...[...reads.keys()].filter((name) => !closed || Object.hasOwn(contract.values, name))];
  const unknown =
    closed || !(schema || contract.opaque) ? Object.keys(inputs).filter((name) => !known.includes(name)) : [];
  const offered = known.filter((name) => declared.includes(name) || !contract.builtIn.includes(name));
  const faults = unknown.map((name) => ({
    path: `/${name}`,
    message: `is an unknown input. ${suggest(name, offered)}`,
  }));
  const checkable = Object.fromEntries(Object.entries(inputs).filter(([name]) => !unknown.includes(name)));
  if (schema && checkSchema) faults.push(...checkSchema(schema, checkable, "input", owner));
  const result =
    schema && faults.length === 0
      ? runOwnChecks(schema, checkable, `the input schema of ${owner}`)
      : { value: checkable, faults };
  refuse(result.faults, "INPUT_INVALID", `wrong inputs for ${owner}`);
  return { ...checkable, ...(result.value as DataMap) };
}
