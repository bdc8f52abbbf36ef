import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { onTestFinished } from "vitest";
import { CLI } from "./index.js";

/** The official client, on a server that `entry` starts in a folder. */
export async function connect(cwd, options, entry) {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [CLI, "mcp"],
    cwd,
    stderr: "pipe",
    ...entry,
  });
  const client = new Client({ name: "test", version: "1" }, options);
  const heard = { stderr: "", errors: [] };
  transport.stderr.on("data", (chunk) => {
    heard.stderr += chunk;
  });
  client.onerror = (error) => heard.errors.push(error);
  await client.connect(transport);
  onTestFinished(() => client.close());
  const get = async (name, args) =>
    (await client.getPrompt({ name, arguments: args })).messages.map(({ content }) => content.text);
  const call = async (name, args) => (await client.callTool({ name, arguments: args })).content[0].text;
  return { client, heard, get, call };
}
