import { IoriPromptError, lines } from "../base/error.js";
import { camelCase } from "../base/text.js";
import { describeValue } from "./faults.js";

/** Refuses an option that a program without types got wrong. An absent one is never wrong. */
export function expectOption(name: string, value: unknown, isRight: boolean, wanted: string): void {
  if (value === undefined || isRight) return;
  throw new IoriPromptError("USAGE", `${name} must be ${wanted}, not ${describeValue(value)}`);
}

/** Bundles and YAML spell in snake_case, so `max_tokens` is an easy slip for `maxTokens`, and would set nothing. */
export function refuseSnakeCase<Options extends object>(options: Options, names: readonly (keyof Options)[]): void {
  for (const [key, value] of Object.entries(options)) {
    const name = camelCase(key) as keyof Options & string;
    if (name === key || value === undefined || !names.includes(name) || options[name] === value) continue;
    throw new IoriPromptError("USAGE", lines(`unknown option "${key}"`, `In a program it is spelled "${name}".`));
  }
}

export const isTexts = (value: unknown): boolean =>
  Array.isArray(value) && value.every((member) => typeof member === "string" && member !== "");
