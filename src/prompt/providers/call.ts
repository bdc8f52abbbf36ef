import type { JsonSchema } from "../../core/base/data.js";
import type { OnWarning } from "../../core/base/error.js";
import type { PromptMetadata, Turn } from "../../core/generated/prompt-bundle.js";

type Params = Omit<NonNullable<PromptMetadata["params"]>, "model">;

/** What every vendor's request is made from. `samples` is there only where it is more than one. */
export interface Call extends Params {
  readonly preset: string;
  readonly model: string;
  readonly system: string | undefined;
  /** None is empty. */
  readonly turns: readonly Turn[];
  /** The context and then the instruction, so that a cache can match the longer part. Neither is empty. */
  readonly texts: readonly string[];
  readonly hasContext: boolean;
  readonly schema: JsonSchema | undefined;
  /** The size of the prompt: counted, or else estimated. */
  readonly tokens: number;
  readonly warn: OnWarning;
}

/** The call less some params, with a warning for each that was set. */
export function lacking(call: Call, names: readonly (keyof Params)[], reason: string): Call {
  const set = names.filter((name) => call[name] !== undefined);
  for (const name of set) call.warn(`params.${name} of preset ${call.preset} is left out: ${reason}`);
  return { ...call, ...Object.fromEntries(set.map((name) => [name, undefined])) };
}

/** The reasoning effort, where it is one that the vendor knows. */
export function effortAmong<Effort extends string>(
  call: Call,
  known: readonly Effort[],
  vendor: string,
): Effort | undefined {
  const effort = known.find((name) => name === call.reasoning_effort);
  if (!effort) lacking(call, ["reasoning_effort"], `${vendor} takes only ${known.join(", ")}`);
  return effort;
}

/** The last message, which a preset with a system template alone may lack. */
export function lastMessage<Part>({ texts }: Call, partOf: (text: string, place: number) => Part) {
  return texts.length > 0 ? [{ role: "user" as const, content: texts.map(partOf) }] : [];
}
