// Runs the hook in a real Claude Code, whose path is the argument. The model is a mock on loopback that edits one line.
import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { json } from "node:stream/consumers";
import { promisify } from "node:util";

const REPO = join(import.meta.dirname, "../..");
const home = mkdtempSync(join(tmpdir(), "iori-client-"));
const [cwd, bin] = [join(home, "kettle"), join(home, "bin")];
const file_path = join(cwd, "src/timer.js");
const STEPS = [
  { name: "Read", input: { file_path } },
  { name: "Edit", input: { file_path, old_string: "20", new_string: "5" } },
];

const heard = [];
const server = createServer(async (request, response) => {
  const { messages, tools = [] } = await json(request).catch(() => ({}));
  if (!messages) return response.writeHead(404).end();
  const step = tools.length > 0 && STEPS[heard.push(JSON.stringify(messages)) - 1];
  const usage = { input_tokens: 1, output_tokens: 1 };
  const events = {
    message_start: { message: { id: `m${heard.length}`, role: "assistant", model: "mock", content: [], usage } },
    content_block_start: {
      index: 0,
      content_block: step
        ? { type: "tool_use", id: `t${heard.length}`, name: step.name, input: {} }
        : { type: "text", text: "" },
    },
    content_block_delta: {
      index: 0,
      delta: step
        ? { type: "input_json_delta", partial_json: JSON.stringify(step.input) }
        : { type: "text_delta", text: "Done." },
    },
    content_block_stop: { index: 0 },
    message_delta: { delta: { stop_reason: step ? "tool_use" : "end_turn" }, usage },
    message_stop: {},
  };
  response.writeHead(200, { "content-type": "text/event-stream" });
  response.end(
    Object.entries(events)
      .map(([type, data]) => `event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`)
      .join(""),
  );
}).listen(0, "127.0.0.1");
await once(server, "listening");

const env = {
  HOME: home,
  TMPDIR: home,
  PATH: bin + delimiter + process.env.PATH,
  ANTHROPIC_BASE_URL: `http://127.0.0.1:${server.address().port}`,
  ANTHROPIC_API_KEY: "mock",
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
};
try {
  cpSync(join(REPO, "docs/kettle"), cwd, { recursive: true });
  mkdirSync(bin);
  symlinkSync(join(REPO, "dist/cli.cjs"), join(bin, "iori-prompt"));
  execFileSync("git", ["init", "--quiet"], { cwd, env });
  execFileSync("iori-prompt", ["init", "hook", "claude"], { cwd, env });
  const args = ["-p", "Make it shorter.", "--permission-mode", "acceptEdits"];
  const run = promisify(execFile)(resolve(process.argv[2]), args, { cwd, env, timeout: 90_000 });
  run.child.stdin.end();
  await run;
  const told = heard.map((text) => text.includes("keep it warm for 20 minutes"));
  assert.deepEqual(told, [false, false, false, true]);
  console.log("The agent was told of the requirement once, after its edit, and then it stopped.");
} finally {
  server.close();
  rmSync(home, { recursive: true, force: true });
}
