import { lazily } from "../../../core/base/data.js";
import { IoriPromptError, lines, onlyOnce } from "../../../core/base/error.js";
import { clipped, inert } from "../../../core/base/text.js";
import { askCommand } from "../../../project/model/ask.js";
import { rootPathsOf } from "../../../project/model/cited-places.js";
import { commandOf, type ModelFlags } from "../../../project/model/clients.js";
import { FINDINGS_PRESET, type Finding, isAsSevere, type Severity } from "../../../project/review/findings.js";
import { reviewChange } from "../../../project/review/review.js";
import { reportText } from "../../views/reports.js";
import { reviewReport } from "../../views/review-report.js";
import { contextOptionsOf, type PromptFlags, promptOptionsOf } from "../build-from-flags.js";
import type { Result, Shell } from "../shell.js";
import { showProgress, tell } from "../streams.js";

interface ReviewFlags extends PromptFlags, Pick<ModelFlags, "run" | "via"> {
  failOn?: Severity;
}

export async function review(shell: Shell<ReviewFlags>): Promise<Result> {
  const { args, flags } = shell;
  const run = commandOf(flags);
  const { send = "markdown", timeout: seconds = 600, failOn = "blocker" } = flags;
  if (!run || (flags.diff ?? flags.base) === undefined) {
    const hint = "For example: iori-prompt review --base main --run llm";
    throw new IoriPromptError(
      "USAGE",
      lines("review needs --run COMMAND or --via CLIENT, and --base REF or --diff FILE", hint),
    );
  }
  const warn = onlyOnce(shell.warn);
  const workspace = await shell.open({ onWarning: warn });
  const askModel = askCommand(run, { send, model: flags.model, seconds, warn });
  let waiting = "";
  const result = await reviewChange(workspace, {
    ...(await contextOptionsOf(flags)),
    ...(await promptOptionsOf(flags, await workspace.preset(flags.preset ?? FINDINGS_PRESET))),
    seeds: args,
    failOn,
    onPart(part, parts) {
      waiting = `waiting for the model${parts > 1 ? `, on part ${part} of ${parts}` : ""}`;
    },
    async ask(bundle) {
      if (!flags.quiet) showProgress(waiting);
      return askModel(bundle).finally(() => flags.quiet || showProgress(""));
    },
  });
  const fails = (finding: Finding) => !finding.unverified && isAsSevere(failOn, finding);

  for (const { severity, code, summary } of result.findings.filter(
    (each) => each.unverified && isAsSevere(failOn, each),
  ))
    tell(
      `warning: a ${severity} finding at ${inert(code.file)}:${code.line} is unverified, and so fails nothing. Read it: ${clipped(inert(summary), 200)}`,
    );
  const failed = result.findings.some(fails);
  return {
    json: result,
    text: () =>
      reportText(
        reviewReport(result, fails),
        flags.format,
        lazily(() => rootPathsOf(workspace.config.root).prefix),
      ),
    failed,
    error: result.failure,
  };
}
