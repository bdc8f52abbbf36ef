import { basename } from "node:path";
import { lazily } from "../../../core/base/data.js";
import { IoriPromptError, lines, onlyOnce } from "../../../core/base/error.js";
import { plural } from "../../../core/base/text.js";
import { auditOf } from "../../../project/audit/audit.js";
import { VERDICTS } from "../../../project/audit/judge.js";
import type { AuditOptions } from "../../../project/audit/result.js";
import { failsAudit } from "../../../project/audit/result.js";
import { askCommand } from "../../../project/model/ask.js";
import { rootPathsOf } from "../../../project/model/cited-places.js";
import { commandOf, type ModelFlags } from "../../../project/model/clients.js";
import { asTrace, auditReport, auditSummary } from "../../views/audit-report.js";
import { reportText } from "../../views/reports.js";
import { tracePage } from "../../views/trace-page.js";
import type { PromptFlags } from "../build-from-flags.js";
import { contextOptionsOf, promptOptionsOf } from "../build-from-flags.js";
import type { Result, Shell } from "../shell.js";
import { showProgress } from "../streams.js";

type AuditFlags = PromptFlags & Pick<AuditOptions, "again" | "check" | "dryRun" | "failOn" | "jobs"> & ModelFlags;

export async function audit(shell: Shell<AuditFlags>): Promise<Result> {
  const { args, flags } = shell;
  const run = commandOf(flags);
  const { send = "markdown", timeout: seconds = 600, again, check, dryRun, failOn, jobs } = flags;
  if (!run && !check && !dryRun) {
    const hint = "For example: iori-prompt audit --run llm. With --dry-run or --check it needs none.";
    throw new IoriPromptError("USAGE", lines("audit needs --run COMMAND or --via CLIENT", hint));
  }
  if (check && (run || again || dryRun))
    throw new IoriPromptError("USAGE", "--check only reads the record, so it takes no --run, --again or --dry-run");
  // Each running command listens for Ctrl-C.
  process.setMaxListeners(10 + (jobs ?? 0));
  const progress = (text: string) => flags.quiet || showProgress(text);
  const warn = onlyOnce((message) => {
    progress("");
    shell.warn(message);
  });
  const workspace = await shell.open({ onWarning: warn });
  const { diff, base, secrets } = await contextOptionsOf(flags);
  const result = await auditOf(workspace, args[0], {
    ...(await promptOptionsOf(flags, await workspace.preset(flags.preset ?? VERDICTS.preset))),
    ...{ diff, base, secrets, again, check, dryRun, failOn, jobs },
    save: true,
    ask: run ? askCommand(run, { send, model: flags.model, seconds, warn }) : undefined,
    onProgress: (done, all) => progress(`judged ${done} of ${plural(all, "requirement")}`),
  }).finally(() => progress(""));

  const { root } = workspace.config;
  const page =
    flags.format === "html" &&
    tracePage(asTrace(result, (await workspace.trace(undefined, { secrets })).result.requirements), {
      title: `The audit of ${args[0] ?? basename(root)}`,
      summary: auditSummary(result),
      linesAt: await workspace.lineReader(secrets),
    });
  const prefix = lazily(() => rootPathsOf(root).prefix);
  const text = () => page || reportText(auditReport(result, failsAudit({ check, failOn })), flags.format, prefix);
  return { json: result, text, failed: !result.ok && !result.failure, error: result.failure };
}
