import { IoriPromptError, lines } from "../../../core/base/error.js";
import { type CaseResult, casesOf, runCase } from "../../../project/checks/cases.js";
import { commandOf, type ModelFlags } from "../../../project/model/clients.js";
import type { Result, Shell } from "../shell.js";
import { showProgress } from "../streams.js";

function lineOf({ preset, name, status, blocking, failures }: CaseResult): string {
  const mark = status === "passed" ? "ok  " : status === "skipped" ? "skip" : blocking ? "FAIL" : "warn";
  const note = status === "skipped" ? " (needs --run)" : status === "failed" && !blocking ? " (not blocking)" : "";
  return `${lines(`${mark} ${preset}: ${name}${note}`, ...failures.flatMap((failure) => failure.split("\n")))}\n`;
}

export async function test({
  args,
  flags,
  open,
}: Shell<{ update?: boolean; timeout?: number } & ModelFlags>): Promise<Result> {
  const workspace = await open();
  const { registry } = workspace;
  const cases = (args.length > 0 ? args.map(registry.get) : registry.list()).flatMap((preset) =>
    casesOf(preset, workspace.config.root),
  );
  if (cases.length === 0)
    throw new IoriPromptError(
      "USAGE",
      lines(
        "there are no cases to run",
        "They go in the cases.yaml of a preset folder, or in the `cases` of a preset in code.",
      ),
    );

  const options = {
    update: flags.update === true,
    command: commandOf(flags),
    send: flags.send ?? (flags.via ? "markdown" : "json"),
    model: flags.model,
    timeoutSeconds: Math.min(flags.timeout ?? 60, 86_400),
  };
  const progress = (text: string) => flags.quiet || showProgress(text);
  const results: CaseResult[] = [];
  for (const presetCase of cases) {
    progress(`case ${results.length + 1} of ${cases.length}: ${presetCase.preset.name}`);
    results.push(await runCase(presetCase, workspace, options));
  }
  progress("");

  const count = (status: string, blocking?: boolean) =>
    results.filter((result) => result.status === status && (blocking ?? result.blocking) === result.blocking).length;
  const counts = {
    passed: count("passed"),
    failed: count("failed", true),
    not_blocking: count("failed", false),
    skipped: count("skipped"),
  };
  const extras = [
    counts.not_blocking > 0 && `${counts.not_blocking} failed and not blocking`,
    counts.skipped > 0 && `${counts.skipped} skipped`,
  ];
  const summary = [`${counts.passed} passed`, `${counts.failed} failed`, ...extras].filter(Boolean).join(", ");
  return {
    json: { ok: counts.failed === 0, ...counts, cases: results },
    text: () => `${results.map(lineOf).join("")}${summary}\n`,
    failed: counts.failed > 0,
  };
}
