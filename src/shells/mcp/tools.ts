import type { CallToolResult, Tool } from "@modelcontextprotocol/server";
import { type DataMap, mapValues, own, present, toList } from "../../core/base/data.js";
import { IoriPromptError, lines } from "../../core/base/error.js";
import { suggest } from "../../core/base/near-match.js";
import { refuse } from "../../core/schema/faults.js";
import { checkSchema } from "../../core/schema/user-schema.js";
import { listSpecsTool, listTasksTool, readSpecTool, searchSpecsTool } from "./browse-tools.js";
import { getContextTool, getPromptTool } from "./context-tools.js";
import { conflictsTool, nextAuditTool, recordVerdictsTool, statusTool } from "./record-tools.js";
import type { Serving, ToolSpec } from "./tool-spec.js";
import { traceTool } from "./trace-tool.js";
import { withWarnings } from "./warnings.js";

const SPECS: Readonly<Record<string, ToolSpec>> = {
  list_specs: listSpecsTool,
  get_context: getContextTool,
  list_tasks: listTasksTool,
  search_specs: searchSpecsTool,
  read_spec: readSpecTool,
  get_prompt: getPromptTool,
  trace: traceTool,
  status: statusTool,
  next_audit: nextAuditTool,
  record_verdicts: recordVerdictsTool,
  conflicts: conflictsTool,
};

export const TOOLS = Object.entries(SPECS).map(
  ([name, { description, properties, required, writes }]) =>
    ({
      name,
      description,
      annotations: { readOnlyHint: !writes, ...(writes && { destructiveHint: false }), openWorldHint: false },
      inputSchema: { type: "object", additionalProperties: false, properties, ...present({ required }) },
    }) as Tool,
);

const isBlank = (value: unknown) => value === null || (typeof value === "string" && value.trim() === "");

/** Some clients fill every optional argument, with null or an empty text. And a model may give its terms as one text. */
function meantBy(args: DataMap, { required = [] }: ToolSpec): DataMap {
  const meant = Object.entries(args).filter(([key, value]) => required.includes(key) || !isBlank(value));
  return mapValues(Object.fromEntries(meant), (value, key) =>
    Array.isArray(value) || key === "terms" ? toList(value).filter((member) => !isBlank(member)) : value,
  );
}

/** Only an unknown tool is a protocol error. Any other failure is a result, so that the model can try again. */
export async function callTool(serving: () => Promise<Serving>, name: string, given: DataMap): Promise<CallToolResult> {
  const [spec, tool] = [own(SPECS, name), TOOLS.find((each) => each.name === name)];
  if (!spec || !tool)
    throw new IoriPromptError("USAGE", lines(`unknown tool "${name}"`, suggest(name, Object.keys(SPECS))));
  const { result, warnings } = await withWarnings(async () => {
    try {
      const args = meantBy(given, spec);
      refuse(checkSchema(tool.inputSchema, args, "input", name), "USAGE", `wrong arguments for ${name}`);
      return { text: await spec.run(await serving(), args) };
    } catch (error) {
      if (!(error instanceof IoriPromptError)) throw error;
      return { text: error.message, isError: true };
    }
  });
  const content = [result.text, warnings].filter(Boolean).map((text) => ({ type: "text" as const, text }));
  return { content, ...present({ isError: result.isError }) };
}
