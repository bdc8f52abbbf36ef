import { basename } from "node:path";
import { printable } from "../../../core/base/text.js";
import type { SecretsMode } from "../../../engine/privacy/policy.js";
import { traceOf } from "../../../engine/queries/trace/trace.js";
import { tracePage } from "../../views/trace-page.js";
import { type TableMaker, traceLines } from "../../views/trace-text.js";
import { type DiffFlags, diffOptionsOf, type Result, type Shell } from "../shell.js";
import { cell, table } from "../table.js";

/** Narrow enough for 100 columns. */
const narrowTable: TableMaker = (head, rows) =>
  table(
    head,
    rows.map(([first = "", ...rest]) => [cell(first, 56), ...rest]),
  );

export async function trace({
  args: [target],
  flags,
  open,
}: Shell<DiffFlags & { check?: boolean; secrets?: SecretsMode }>): Promise<Result> {
  const settings = await (await open()).specSettings();
  const { result, isOverview } = await traceOf(
    target,
    { ...(await diffOptionsOf(flags)), secrets: flags.secrets },
    settings,
  );
  const subject = target ?? (result.tasks ? "a change" : basename(settings.root));
  const text = () =>
    flags.format === "html"
      ? tracePage(result, subject)
      : printable(`${traceLines(result, isOverview, narrowTable).join("\n").trimEnd()}\n`);
  return { json: result, text, failed: flags.check && result.gaps.length > 0 };
}
