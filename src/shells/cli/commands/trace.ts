import { basename } from "node:path";
import { printable } from "../../../core/base/text.js";
import { tracePage } from "../../views/trace-page.js";
import { type TableMaker, traceLines } from "../../views/trace-text.js";
import type { ContextFlags } from "../build-from-flags.js";
import { contextOptionsOf } from "../build-from-flags.js";
import type { Result, Shell } from "../shell.js";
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
}: Shell<ContextFlags & { check?: boolean }>): Promise<Result> {
  const workspace = await open();
  const purpose = flags.format === "table" ? "text" : undefined;
  const { result, isOverview } = await workspace.trace(target, await contextOptionsOf(flags), purpose);
  const subject = target ?? (result.tasks ? "a change" : basename(workspace.config.root));
  const linesAt = flags.format === "html" && (await workspace.lineReader(flags.secrets));
  const text = () =>
    linesAt
      ? tracePage(result, { title: `The trace of ${subject}`, linesAt })
      : printable(
          `${traceLines(result, isOverview ? narrowTable : undefined)
            .join("\n")
            .trimEnd()}\n`,
        );
  return {
    json: result,
    text,
    failed: flags.check && (result.gaps.length > 0 || (isOverview && result.requirements.length === 0)),
  };
}
