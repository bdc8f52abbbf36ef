import type { JsonSchema } from "../base/data.js";
import type { PromptMetadata } from "../generated/prompt-bundle.js";

/** What every vendor's request is made from. */
export interface Call extends Omit<NonNullable<PromptMetadata["params"]>, "model" | "samples"> {
  readonly preset: string;
  readonly model: string;
  readonly system: string | undefined;
  /** The context and then the instruction, so that a cache can match the longer part. Neither is empty. */
  readonly texts: readonly string[];
  readonly hasContext: boolean;
  readonly schema: JsonSchema | undefined;
  /** Only where it is more than one. */
  readonly samples: number | undefined;
  /** The size of the prompt: counted, or else estimated. */
  readonly tokens: number;
}
