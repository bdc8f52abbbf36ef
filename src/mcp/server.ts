import { ProtocolError, ProtocolErrorCode, Server } from "@modelcontextprotocol/server";
import { IoriPromptError } from "../base/error.js";
import { VERSION } from "../base/version.js";
import type { Workspace } from "../project/workspace.js";
import type { Environment } from "../templates/environment.js";
import { completeArgument, getPrompt, listPrompts } from "./prompts.js";
import { callTool, TOOLS } from "./tools.js";

/** An expected failure is the client's to fix. */
async function answer<T>(work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof IoriPromptError)) throw error;
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, error.message, { code: error.code });
  }
}

/** The low-level server, because a preset's arguments come from a JSON Schema at run time. */
export function createServer(workspace: Workspace, environment: () => Environment): Server {
  const server = new Server(
    { name: "iori-prompt", version: VERSION },
    { capabilities: { prompts: {}, tools: {}, completions: {} } },
  );
  server.setRequestHandler("prompts/list", () => ({ prompts: listPrompts(workspace) }));
  server.setRequestHandler("prompts/get", ({ params }) =>
    answer(() => getPrompt(workspace, params.name, params.arguments ?? {}, environment())),
  );
  server.setRequestHandler("completion/complete", ({ params }) => answer(() => completeArgument(workspace, params)));
  server.setRequestHandler("tools/list", () => ({ tools: Object.values(TOOLS).map(({ tool }) => tool) }));
  server.setRequestHandler("tools/call", ({ params }) =>
    answer(() => callTool(workspace, params.name, params.arguments ?? {})),
  );
  return server;
}
