import { clipped } from "../../core/base/text.js";
import type { TraceOptions } from "../../project/index.js";
import { type TableMaker, traceLines } from "../views/trace-text.js";
import { boundedRows } from "./bounded.js";
import type { ToolSpec } from "./tool-spec.js";

const TOKENS = 2500;

const withTabs: TableMaker = (head, rows) =>
  [head, ...rows].map((row) => row.map((text) => clipped(text, 60)).join("\t")).join("\n");

export const traceTool: ToolSpec = {
  description:
    "Before you change code, call this with FILE:LINE, a file or a function's name, to get the requirements that govern it. With a requirement or a feature, it gives the tasks, code and tests. With base, it gives what a change must keep true, and what it may have made stale.",
  properties: {
    target: {
      type: "string",
      description:
        "FILE:LINE, FILE:FIRST-LAST, a source file, a definition's name, an ID such as FR-003, FEATURE#ID, or a feature. The default is the whole project",
    },
    base: { type: "string", description: "Instead of a target: a branch or commit, such as main or HEAD" },
    diff: { type: "string", description: "Instead of a target: the output of git diff" },
    limit: { type: "integer", minimum: 1, description: "How many requirements to list for some code" },
  },
  async run({ workspace, maxTokens = TOKENS }, { target, base, diff, limit }) {
    const { result, isOverview } = await workspace.trace(
      target as string | undefined,
      { base, diff, limit } as TraceOptions,
      "text",
    );
    const rest = (count: number) => `… and ${count} more rows. Give one feature, or FEATURE#ID, as the target.`;
    return boundedRows(
      traceLines(result, isOverview ? withTabs : undefined, limit !== undefined),
      Math.min(TOKENS, maxTokens),
      rest,
    );
  },
};
