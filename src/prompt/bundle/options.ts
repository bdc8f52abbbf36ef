import { isMap } from "../../core/base/data.js";
import { IoriPromptError } from "../../core/base/error.js";
import type { OffsetUnit, PromptBundle, Turn } from "../../core/generated/prompt-bundle.js";
import { expectOption, refuseSnakeCase } from "../../core/schema/options.js";
import type { ModelParams } from "../presets/plugin.js";
import type { PresetDefinition, Registry } from "../presets/registry.js";
import type { ResolvedPreset } from "../presets/resolve.js";
import type { StoredPreset } from "../presets/stored.js";
import type { InputsFor, TypedPreset } from "../presets/typed.js";
import type { Environment } from "../templates/environment.js";
import { LENGTH_IN } from "./offsets.js";

/** The options of `buildPromptBundle`. */
export interface BuildOptions {
  /** A name in the registry, or a preset itself. The default is `default.codegen`. */
  preset?: string | PresetDefinition | ResolvedPreset;
  /** A language tag. It is an error if the preset lacks it. */
  language?: string;
  /** Ends `user`, after a blank line. It is never run as a template. */
  extraInstruction?: string;
  /** Values for the preset's variables. They are never run as a template. */
  inputs?: Readonly<Record<string, unknown>>;
  /** The conversation so far. It goes after the preset's examples, is never cut, and is never run as a template. */
  history?: readonly Turn[];
  /** Over the preset's own. */
  params?: ModelParams;
  environment?: Environment;
  /** The budget for the whole prompt. It needs `countTokens`. */
  maxTokens?: number;
  /** Such as the one in `iori-prompt/tokenizer`. With it, `metadata.tokens` is set. */
  countTokens?: (text: string) => number;
  /** The default is `utf16`, so that `String.prototype.slice` works. */
  offsetUnit?: OffsetUnit;
  /** The default holds the built-ins. */
  registry?: Registry;
}

/** Options whose `inputs` have the types of the preset's Standard Schema, where it has one. */
export type Typed<Options, Given, Reply> = Omit<Options, "preset" | "inputs"> & {
  preset?:
    | BuildOptions["preset"]
    | (Exclude<PresetDefinition, StoredPreset> &
        Pick<TypedPreset<object, Given, Reply>, "inputSchema" | "outputSchema">);
  inputs?: InputsFor<Given>;
};

/** A bundle that knows the type of its reply. */
export interface TypedBundle<Reply = unknown> extends PromptBundle {
  /** It is never there: it only carries the type. */
  readonly "~reply"?: Reply;
}

export function expectBudget(maxTokens: number | undefined): void {
  expectOption("maxTokens", maxTokens, Number.isInteger(maxTokens) && Number(maxTokens) >= 0, "a whole number");
}

export function checkOptions(options: BuildOptions): void {
  refuseSnakeCase(options, ["extraInstruction", "maxTokens", "countTokens", "offsetUnit"]);
  const { language, extraInstruction, params, environment, maxTokens, countTokens, offsetUnit } = options;
  expectOption("language", language, typeof language === "string", "a language tag");
  expectOption("extraInstruction", extraInstruction, typeof extraInstruction === "string", "a string");
  expectOption("params", params, isMap(params), "a map");
  expectOption("environment", environment, isMap(environment), "a map");
  expectOption("countTokens", countTokens, typeof countTokens === "function", "a function");
  expectOption("offsetUnit", offsetUnit, Object.hasOwn(LENGTH_IN, `${offsetUnit}`), "utf16, codepoint or utf8");
  expectBudget(maxTokens);
  if (maxTokens !== undefined && !countTokens) {
    throw new IoriPromptError("USAGE", 'maxTokens needs countTokens, such as the one in "iori-prompt/tokenizer"');
  }
}
