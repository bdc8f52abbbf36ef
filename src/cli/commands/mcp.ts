import { Writable } from "node:stream";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { createServer } from "../../mcp/server.js";
import { environmentOf, type Result, type Shell } from "../shell.js";
import { print } from "../streams.js";

export async function mcp({ open, warn }: Shell): Promise<Result> {
  const workspace = await open({ confined: true });
  // `process.stdout` now leads to standard error, for the sake of plugins that print. `print` has the real one.
  let sent = Promise.resolve();
  const output = new Writable({
    decodeStrings: false,
    write(text, _encoding, done) {
      sent = print(text).then(() => done(), done);
    },
  });
  const transport = new StdioServerTransport(process.stdin, output);
  serveStdio(() => createServer(workspace, environmentOf), { transport, onerror: ({ message }) => warn(message) });
  await new Promise((resolve) => process.stdin.once("end", resolve).once("close", resolve));
  await sent;
  return {};
}
