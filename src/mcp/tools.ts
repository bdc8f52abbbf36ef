import type { CallToolResult, Tool } from "@modelcontextprotocol/server";
import type { DataMap } from "../base/data.js";
import { own, present } from "../base/data.js";
import { IoriPromptError, lines } from "../base/error.js";
import { suggest } from "../base/near-match.js";
import { refuse } from "../schema/faults.js";
import { checkSchema } from "../schema/user-schema.js";
import { listSpecsTool, listTasksTool, readSpecTool, searchSpecsTool } from "./browse-tools.js";
import { getContextTool, getPromptTool } from "./context-tools.js";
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
};

export const TOOLS = Object.entries(SPECS).map(
  ([name, { description, properties, required }]) =>
    ({
      name,
      description,
      annotations: { readOnlyHint: true, openWorldHint: false },
      inputSchema: { type: "object", additionalProperties: false, properties, ...present({ required }) },
    }) as Tool,
);

/** Only an unknown tool is a protocol error. Any other failure is a result, so that the model can try again. */
export async function callTool(serving: () => Promise<Serving>, name: string, args: DataMap): Promise<CallToolResult> {
  const [spec, tool] = [own(SPECS, name), TOOLS.find((each) => each.name === name)];
  if (!spec || !tool)
    throw new IoriPromptError("USAGE", lines(`unknown tool "${name}"`, suggest(name, Object.keys(SPECS))));
  const { result, warnings } = await withWarnings(async () => {
    try {
      // The schema has one type for it, as some clients need, but a model may well give its words in one text.
      if (typeof args.terms === "string") args.terms = [args.terms];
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
