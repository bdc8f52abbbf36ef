import { basename } from "node:path";
import { printable } from "../../../core/base/text.js";
import { pageOf } from "../../views/project-page.js";
import { traceView } from "../../views/trace-page.js";
import { type TableMaker, traceLines } from "../../views/trace-text.js";
import { type ContextFlags, contextOptionsOf } from "../build-from-flags.js";
import type { Result, Shell } from "../shell.js";

/** Narrow enough for 100 columns. What measures a text's width is slow to load, and only an overview has tables. */
async function narrowTable(): Promise<TableMaker> {
  const { cell, table } = await import("../table.js");
  return (head, rows) =>
    table(
      head,
      rows.map(([first = "", ...rest]) => [cell(first, 56), ...rest]),
    );
}

export async function trace({
  args: [target],
  flags,
  open,
}: Shell<ContextFlags & { check?: boolean; limit?: number }>): Promise<Result> {
  const workspace = await open();
  const purpose = flags.format === "table" ? "text" : undefined;
  const { result, isOverview } = await workspace.trace(target, await contextOptionsOf(flags), purpose);
  const subject = target ?? (result.tasks ? "a change" : basename(workspace.config.root));
  const linesAt = flags.format === "html" && (await workspace.lineReader(flags.secrets));
  const table = isOverview ? await narrowTable() : undefined;
  const text = () =>
    linesAt
      ? pageOf(`The trace of ${subject}`, traceView(result, linesAt))
      : printable(
          `${traceLines(result, table, flags.limit !== undefined)
            .join("\n")
            .trimEnd()}\n`,
        );
  return {
    json: result,
    text,
    failed: flags.check && (result.gaps.length > 0 || (isOverview && result.requirements.length === 0)),
  };
}
