// The user's own model, behind a command of theirs.

import { IoriPromptError, type OnWarning } from "../../core/base/error.js";
import { inert } from "../../core/base/text.js";
import type { PromptBundle } from "../../core/generated/prompt-bundle.js";
import { toText } from "../../prompt/bundle/to-text.js";
import { type Provider, toRequest } from "../../prompt/providers/to-request.js";
import type { Ask } from "./model-ranker.js";
import { type Command, runCommand } from "./run-command.js";
import { unwrapped } from "./unwrap.js";

export interface CommandOptions {
  /** One of the formats of `prompt`. */
  readonly send: string;
  /** For a provider's request, over the preset's own. */
  readonly model?: string;
  readonly seconds: number;
  readonly warn: OnWarning;
}

/** What a command reads. */
export const inputOf = (
  bundle: PromptBundle,
  { send, model, warn: onWarning }: Omit<CommandOptions, "seconds" | "warn"> & { warn?: OnWarning },
): string =>
  send === "markdown"
    ? toText(bundle)
    : JSON.stringify(send === "json" ? bundle : toRequest(bundle, send as Provider, { model, onWarning }));

export function askCommand(command: Command, options: CommandOptions): Ask {
  return async (bundle, { signal } = {}) => {
    const result = await runCommand(command, inputOf(bundle, options), options.seconds, signal);
    if ("output" in result) return unwrapped(result.output, bundle.metadata.output_schema);
    throw new IoriPromptError("MODEL_FAILED", inert(result.failure));
  };
}
