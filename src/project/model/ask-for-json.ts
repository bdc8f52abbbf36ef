// Asks a model for JSON of a preset's form.

import type { JsonSchema } from "../../core/base/data.js";
import { IoriPromptError, lines } from "../../core/base/error.js";
import { clipped, inert } from "../../core/base/text.js";
import type { ReadContext } from "../../core/contracts/context.js";
import type { PromptBundle } from "../../core/generated/prompt-bundle.js";
import { faultLine } from "../../core/schema/faults.js";
import { propertiesOf } from "../../core/schema/inputs.js";
import { expectOption } from "../../core/schema/options.js";
import { builtIns } from "../../prompt/presets/built-ins.js";
import { judgeValue, type ReplyResult, validateReply } from "../../prompt/replies/validate-reply.js";
import type { PromptOptions, Workspace } from "../workspace.js";
import type { Ask } from "./model-ranker.js";

/** A team's own preset may ask for more fields than the built-in one that it extends, and for no less. */
function readReply(bundle: PromptBundle, reply: string, builtIn: string): ReplyResult<unknown> {
  const least: JsonSchema = JSON.parse(
    JSON.stringify(builtIns.get(builtIn).outputSchema, (key, value) =>
      key === "additionalProperties" ? undefined : value,
    ),
  );
  const own = validateReply(bundle, reply);
  return own.ok ? judgeValue(own.value, least, builtIn) : own;
}

/** What a command asks its model for. */
export interface ReplyForm {
  /** The built-in preset, and the property that its reply has. */
  readonly preset: string;
  readonly key: string;
  /** What a message calls the command's work. */
  readonly work: string;
}

export async function presetFor(workspace: Workspace, asked: PromptOptions["preset"], form: ReplyForm) {
  const preset = await workspace.preset(asked ?? form.preset);
  if (form.key in propertiesOf(preset.outputSchema ?? {})) return preset;
  const hint = `Give a preset that extends ${form.preset}.`;
  throw new IoriPromptError("USAGE", lines(`preset ${preset.name} does not ask for ${form.key}`, hint));
}

export const expectAsk = (ask: unknown): void =>
  expectOption("ask", ask ?? null, typeof ask === "function", "a function that gives the model's reply");

/** The model is asked once more after a reply that breaks the schema, and is told what was wrong. */
export async function askForJson<Value>(
  workspace: Workspace,
  context: ReadContext,
  prompt: PromptOptions,
  ask: Ask,
  form: ReplyForm,
): Promise<{ bundle: PromptBundle; value: Value }> {
  const attempt = async (...added: string[]) => {
    const extraInstruction = [prompt.extraInstruction, ...added].filter(Boolean).join("\n\n");
    const { bundle } = await workspace.build(context, { ...prompt, extraInstruction }, { expectsCuts: true });
    const result = readReply(bundle, await ask(bundle), form.preset);
    const faults = result.ok ? [] : result.faults.slice(0, 5).map((fault) => clipped(inert(faultLine(fault)), 160));
    return { bundle, result, faults };
  };
  const first = await attempt();
  const { bundle, result, faults } = first.result.ok
    ? first
    : await attempt(
        lines("Your last reply to this was refused. Reply again, with the JSON alone. Its faults:", ...first.faults),
      );
  if (result.ok) return { bundle, value: result.value as Value };
  throw new IoriPromptError(
    "MODEL_FAILED",
    lines(
      `the ${form.work} failed: twice, the reply did not have the form of ${form.key}`,
      ...faults,
      "The command must print only the text of the reply.",
    ),
  );
}
