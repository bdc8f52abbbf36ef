import { join } from "node:path";
import { IoriPromptError, lines } from "../../../core/base/error.js";
import { statOf } from "../../../core/files/paths.js";
import { prefixOf } from "../../../engine/io/git/files.js";
import { askCommand } from "../../../project/model/ask.js";
import { FINDINGS_PRESET, type Finding, SEVERITIES, type Severity } from "../../../project/review/findings.js";
import { review as runReview } from "../../../project/review/review.js";
import { reportOf } from "../../views/reports.js";
import { contextOptionsOf, type PromptFlags, promptOptionsOf } from "../build-from-flags.js";
import type { Result, Shell } from "../shell.js";
import { showProgress } from "../streams.js";

interface ReviewFlags extends PromptFlags {
  run?: string;
  failOn?: Severity;
}

export async function review(shell: Shell<ReviewFlags>): Promise<Result> {
  const { args, flags } = shell;
  const { run, send = "markdown", timeout: seconds = 600, failOn = "blocker" } = flags;
  if (!run?.trim() || (flags.diff ?? flags.base) === undefined) {
    const hint = 'For example: iori-prompt review --base main --run "claude -p"';
    throw new IoriPromptError("USAGE", lines("review needs --run COMMAND, and --base REF or --diff FILE", hint));
  }
  // Each part of a diff would say the same again.
  const said = new Set<string>();
  const warn = (message: string) => {
    if (!said.has(message)) shell.warn(message);
    said.add(message);
  };
  const workspace = await shell.open({ onWarning: warn });
  const askModel = askCommand(run, { send, seconds, warn });
  let waiting = "";
  const result = await runReview(workspace, {
    seeds: args,
    context: await contextOptionsOf(flags),
    prompt: await promptOptionsOf(flags, await workspace.preset(flags.preset ?? FINDINGS_PRESET)),
    onPart(part, parts) {
      waiting = `waiting for the model${parts > 1 ? `, on part ${part} of ${parts}` : ""}`;
    },
    async ask(bundle) {
      if (!flags.quiet) showProgress(waiting);
      return askModel(bundle).finally(() => flags.quiet || showProgress(""));
    },
  });
  const fails = ({ severity, unverified }: Finding) =>
    !unverified && SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(failOn);
  const { root } = workspace.config;
  const prefix = prefixOf(root);
  // A diff's paths start at the repository's top already, and all others at the project root.
  const fromTop = (file: string) => (statOf(join(root, file)) ? prefix + file : file);
  const failed = result.findings.some(fails);
  return { json: { ok: !failed, ...result }, text: () => reportOf(result, flags.format, fails, fromTop), failed };
}
