import { resolve } from "node:path";
import { PassThrough, Writable } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { openLive } from "../../../project/live-workspace.js";
import { noteWarning } from "../../../project/request-warnings.js";
import { allAnswered, createServer } from "../../mcp/server.js";
import { projectAround } from "../agent-files.js";
import { environmentOf, type Result, type Shell } from "../shell.js";
import { print } from "../streams.js";

export async function mcp({ open, warn, flags }: Shell<{ findRoot?: boolean; maxTokens?: number }>): Promise<Result> {
  const cwd = flags.findRoot ? projectAround(resolve(process.env.CLAUDE_PROJECT_DIR || ".")) : undefined;
  const onWarning = (message: string) => {
    noteWarning(message);
    warn(message);
  };
  const live = await openLive(
    (options) => open({ ...options, cwd, confined: true, onWarning, onNotice: noteWarning }),
    warn,
  );
  // A tree that cannot be read is told of by the first call that needs it.
  const languages = await (await live.current()).workspace.languages().catch(() => ["en"]);
  // `process.stdout` now leads to standard error, for the sake of plugins that print. `print` has the real one.
  let sent = Promise.resolve();
  const output = new Writable({
    decodeStrings: false,
    write(text, _encoding, done) {
      sent = print(text).then(() => done(), done);
    },
  });
  // A script may close its end right after its last request. The transport would then drop the answers that are under way.
  const transport = new StdioServerTransport(process.stdin.pipe(new PassThrough(), { end: false }), output);
  serveStdio(() => createServer(live, { environment: environmentOf, languages, maxTokens: flags.maxTokens }), {
    transport,
    onerror: ({ message }) => warn(message),
  });
  await new Promise((done) => process.stdin.once("end", done).once("close", done));
  await setImmediate().then(allAnswered);
  await setImmediate();
  await sent;
  return {};
}
