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
    "Get the specs, tasks, code and tests that are linked to a requirement, or the requirements behind a source file. Use it before you change either, to see whether a feature's requirements are built and tested, and with base to see what a change may have made stale.",
  properties: {
    target: {
      type: "string",
      description: "An ID such as FR-003, FEATURE#ID, a source file, or a feature. The default is the whole project",
    },
    base: { type: "string", description: "In the place of a target: a branch or commit, such as main or HEAD" },
    diff: { type: "string", description: "In the place of a target: the output of git diff" },
  },
  async run({ workspace, maxTokens = TOKENS }, { target, base, diff }) {
    const { result, isOverview } = await workspace.trace(target as string | undefined, { base, diff } as TraceOptions);
    const rest = (count: number) => `… and ${count} more rows. Give one feature, or FEATURE#ID, as the target.`;
    return boundedRows(traceLines(result, isOverview, withTabs), Math.min(TOKENS, maxTokens), rest);
  },
};
