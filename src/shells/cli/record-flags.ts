// What `audit` and `conflicts` share: the ways to get an answer, and the options of their prompts.
import { IoriPromptError, lines, type OnWarning } from "../../core/base/error.js";
import { parseJson } from "../../core/base/text.js";
import { askCommand } from "../../project/model/ask.js";
import { commandOf, type ModelFlags } from "../../project/model/clients.js";
import type { Ask } from "../../project/model/model-ranker.js";
import { spelt } from "../../project/work-options.js";
import type { Workspace } from "../../project/workspace.js";
import { findJson } from "../../prompt/replies/find-json.js";
import { contextOptionsOf, type PromptFlags, promptOptionsOf } from "./build-from-flags.js";
import { readArgument } from "./shell.js";

export interface RecordFlags extends PromptFlags, Omit<ModelFlags, "model"> {
  dryRun?: boolean;
  print?: boolean;
  reply?: string;
  accept?: boolean;
  reason?: string;
}

/** The one thing that the flags ask for. `--dry-run` may stand beside a model, which it then does not call. */
export function modeOf<Mode extends string>(flags: RecordFlags, modes: readonly Mode[]): Mode | "run" | undefined {
  const given = [...modes, "dryRun", "run", "via"].filter(
    (name) => ((flags as unknown as Record<string, unknown>)[name] ?? false) !== false,
  );
  const own = modes.filter((mode) => given.includes(mode));
  if (own.length > 0 && given.length > 1)
    throw new IoriPromptError(
      "USAGE",
      `--${own[0]} cannot be combined with --${spelt(given.find((name) => name !== own[0]) as string, "-")}`,
    );
  if (flags.reason !== undefined && !given.some((name) => name === "accept" || name === "reject"))
    throw new IoriPromptError("USAGE", "--reason goes with --accept");
  return own[0] ?? (given.length > 0 ? "run" : undefined);
}

export function askOf(flags: RecordFlags, warn: OnWarning): Ask | undefined {
  const [command, { send = "markdown", timeout: seconds = 600, model }] = [commandOf(flags), flags];
  return command ? askCommand(command, { send, model, seconds, warn }) : undefined;
}

export async function recordOptionsOf(flags: RecordFlags, workspace: Workspace, preset: string) {
  const { diff, base, secrets } = await contextOptionsOf(flags);
  return { ...(await promptOptionsOf(flags, await workspace.preset(flags.preset ?? preset))), diff, base, secrets };
}

/** The JSON in a reply, which may stand in a code fence or among prose. */
export async function readReply(path: string): Promise<unknown> {
  const found = findJson(await readArgument(path, "json")).at(-1);
  if (!found) throw new IoriPromptError("USAGE", lines("the reply has no JSON", "--print shows its form."));
  return parseJson(found.text, "the reply");
}
