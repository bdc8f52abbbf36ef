import { basename } from "node:path";
import { lazily } from "../../../core/base/data.js";
import { IoriPromptError, lines, onlyOnce } from "../../../core/base/error.js";
import { plural } from "../../../core/base/text.js";
import { acceptOf } from "../../../project/audit/accept.js";
import { auditOf } from "../../../project/audit/audit.js";
import { nextAuditOf, recordVerdicts } from "../../../project/audit/by-agent.js";
import { VERDICTS } from "../../../project/audit/prompts.js";
import type { AuditOptions } from "../../../project/audit/result.js";
import { tidyRecord } from "../../../project/audit/tidy.js";
import { rootPathsOf } from "../../../project/model/cited-places.js";
import type { Workspace } from "../../../project/workspace.js";
import { acceptedText, auditReport, nextAuditText, recordedText } from "../../views/audit-report.js";
import { pageOf, projectView } from "../../views/project-page.js";
import { reportText } from "../../views/reports.js";
import { askOf, modeOf, type RecordFlags, readReply, recordOptionsOf } from "../record-flags.js";
import type { Result, Shell } from "../shell.js";
import { showProgress } from "../streams.js";

type AuditFlags = RecordFlags & Pick<AuditOptions, "again" | "check" | "failOn" | "jobs">;

/** With no model, `audit` still resolves a merge conflict and upgrades an old record. */
async function tidy(workspace: Workspace): Promise<Result> {
  const done = await tidyRecord(workspace);
  const hint =
    "For example: iori-prompt audit --via claude. These need no model: --check, --dry-run, --print, --reply and --accept.";
  if (!done) throw new IoriPromptError("USAGE", lines("audit needs --run COMMAND or --via CLIENT", hint));
  return { json: { done }, text: () => `${done}\nNext: iori-prompt audit --check\n` };
}

export async function audit(shell: Shell<AuditFlags>): Promise<Result> {
  const {
    args: [target],
    flags,
  } = shell;
  const { again, check, dryRun, failOn, jobs, reason } = flags;
  const mode = modeOf(flags, ["check", "print", "reply", "accept"]);
  // Each running command listens for Ctrl-C.
  process.setMaxListeners(10 + (jobs ?? 0));
  const progress = (text: string) => flags.quiet || showProgress(text);
  const warn = onlyOnce((message) => {
    progress("");
    shell.warn(message);
  });
  const workspace = await shell.open({ onWarning: warn });
  if (!mode) return tidy(workspace);
  if (mode === "reply") {
    const recorded = await recordVerdicts(workspace, await readReply(flags.reply as string), {
      secrets: flags.secrets,
    });
    return {
      json: recorded,
      text: () => recordedText(recorded),
      error: recorded.ok ? undefined : `refused ${plural(recorded.refused.length, "verdict")}`,
    };
  }
  const options = await recordOptionsOf(flags, workspace, VERDICTS.preset);
  if (mode === "print") {
    const next = await nextAuditOf(workspace, target, options);
    return {
      json: next,
      text: () => nextAuditText(next, 'Pipe your reply to "iori-prompt audit --reply -". Then run this command again.'),
    };
  }
  if (mode === "accept") {
    const accepted = await acceptOf(workspace, target, { ...options, reason });
    return { json: accepted, text: () => acceptedText(accepted) };
  }
  const result = await auditOf(workspace, target, {
    ...{ ...options, again, check, dryRun, failOn, jobs },
    save: true,
    ask: askOf(flags, warn),
    onProgress: (done, all) => progress(`judged ${done} of ${plural(all, "requirement")}`),
  }).finally(() => progress(""));

  const { root } = workspace.config;
  const linesAt = flags.format === "html" && (await workspace.lineReader(flags.secrets));
  const prefix = lazily(() => rootPathsOf(root).prefix);
  const text = () =>
    linesAt
      ? pageOf(`The audit of ${target ?? basename(root)}`, projectView(result, linesAt))
      : reportText(auditReport(result), flags.format, prefix);
  const isBroken = result.requirements.some(({ failing, verdict }) => failing && verdict === "broken");
  return { json: result, text, failed: !result.ok && (isBroken || !result.failure), error: result.failure };
}
