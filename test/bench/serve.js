import { once } from "node:events";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const TELL_HEAP = 'process.on("SIGUSR2", () => { gc(); console.error(process.memoryUsage().heapUsed); });';

/** An MCP server on a tree, through the official client. */
export async function serve(cli, cwd, env) {
  const args = ["--expose-gc", "--import", `data:text/javascript,${TELL_HEAP}`, cli, "mcp", "--quiet"];
  const transport = new StdioClientTransport({ command: process.execPath, args, cwd, env, stderr: "pipe" });
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(transport);
  return {
    async search(query) {
      const { isError, content } = await client.callTool({ name: "search_specs", arguments: { query } });
      if (isError) throw new Error(content[0].text);
    },
    async heapMiB() {
      process.kill(transport.pid, "SIGUSR2");
      return Math.round(Number(`${await once(transport.stderr, "data")}`) / 2 ** 20);
    },
    close: () => client.close(),
  };
}
