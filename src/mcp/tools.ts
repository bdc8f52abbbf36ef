import type { CallToolResult, Tool } from "@modelcontextprotocol/server";
import { type DataMap, own } from "../base/data.js";
import { IoriPromptError, lines } from "../base/error.js";
import { foldName } from "../base/names.js";
import { suggest } from "../base/near-match.js";
import { toText } from "../bundle/to-text.js";
import { readContext } from "../contracts/read-context.js";
import { roleFinder } from "../graph/roles.js";
import { readTree } from "../graph/tree.js";
import { DEFAULT_PRESET } from "../presets/built-ins.js";
import type { Workspace } from "../project/workspace.js";
import { refuse } from "../schema/faults.js";
import { checkSchema } from "../schema/user-schema.js";
import { titleOf } from "../specs/identity.js";

const MOST_LISTED = 200;
const annotations = { readOnlyHint: true, openWorldHint: false };

async function listSpecs(workspace: Workspace, { query }: DataMap): Promise<string> {
  const settings = await workspace.specSettings();
  const roleOf = roleFinder(settings);
  const rows = readTree(settings).specs.map((spec) => [spec.id, roleOf(spec), spec.file, titleOf(spec)].join("\t"));
  const found = rows.filter((row) => foldName(row).includes(foldName(`${query}`)));
  const more = found.length > MOST_LISTED ? [`… and ${found.length - MOST_LISTED} more. Narrow the query.`] : [];
  return found.length > 0
    ? ["id\trole\tfile\ttitle", ...found.slice(0, MOST_LISTED), ...more].join("\n")
    : "No spec matches.";
}

async function getContext(workspace: Workspace, { seeds, max_tokens, depth }: DataMap): Promise<string> {
  const context = readContext(await workspace.context(seeds as string[], { depth: depth as number }));
  // The ordering of the default preset with none of its words, so that the whole budget goes to the specs.
  const focus =
    "{% for seed in seeds %}{% if seed.focus %}The task in [{{ seed.id }}]:\n\n{{ seed.focus }}\n\n{% endif %}{% endfor %}";
  const preset = { name: "context", ordering: workspace.registry.get(DEFAULT_PRESET).ordering, userTemplate: focus };
  const { bundle } = await workspace.build(context, { preset, maxTokens: max_tokens as number });
  return toText(bundle);
}

export const TOOLS: Readonly<
  Record<string, { tool: Tool; run(workspace: Workspace, args: DataMap): string | Promise<string> }>
> = {
  list_specs: {
    run: listSpecs,
    tool: {
      name: "list_specs",
      description:
        "List the project's Markdown specs with their ID, role, file and title. Use it to find the seeds for get_context.",
      annotations,
      inputSchema: {
        type: "object",
        additionalProperties: false,
        properties: {
          query: {
            type: "string",
            default: "",
            description: "Only specs with this text in their ID, role, file or title",
          },
        },
      },
    },
  },
  get_context: {
    run: getContext,
    tool: {
      name: "get_context",
      description:
        "Get specs together with the specs that they link to, cut to a token budget by whole sections. Use it before implementing or reviewing a spec. Holes are marked [… omitted]: to read one, ask for that spec as a seed, or raise max_tokens.",
      annotations,
      inputSchema: {
        type: "object",
        required: ["seeds"],
        additionalProperties: false,
        properties: {
          seeds: {
            type: "array",
            minItems: 1,
            items: { type: "string" },
            description: "IDs, paths or folders. SEED#TEXT picks one task, as in tasks.md#T003",
          },
          max_tokens: { type: "integer", minimum: 1, default: 8000 },
          depth: { type: "integer", minimum: 0, default: 1, description: "How many hops of links to follow" },
        },
      },
    },
  },
};

/** Arguments of the wrong shape are a protocol error. A failure of the work is a result, which the agent can act on. */
export async function callTool(workspace: Workspace, name: string, args: DataMap): Promise<CallToolResult> {
  const found = own(TOOLS, name);
  if (!found) throw new IoriPromptError("USAGE", lines(`unknown tool "${name}"`, suggest(name, Object.keys(TOOLS))));
  refuse(checkSchema(found.tool.inputSchema, args, "input", name), "USAGE", `wrong arguments for ${name}`);
  try {
    return { content: [{ type: "text", text: await found.run(workspace, args) }] };
  } catch (error) {
    if (!(error instanceof IoriPromptError)) throw error;
    return { isError: true, content: [{ type: "text", text: error.message }] };
  }
}
