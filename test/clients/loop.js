// Runs the loop of the audit record in a real client: an audit over MCP, a breaking edit, the hook's reminder, and a new verdict.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { mockModel } from "./mock-model.js";
import { sandbox } from "./sandbox.js";

const CLIENTS = {
  claude: ["-p", "Work.", "--model", "mock", "--mcp-config", ".mcp.json", "--allowedTools", "mcp__iori-prompt"],
  copilot: ["-p", "Work.", "--allow-all-tools"],
};

const verdicts = (verdict, quote) => ({
  verdicts: [
    { id: "boiling#1.2", verdict, does: "It keeps it warm.", evidence: [{ file: "src/timer.js", line: 2, quote }] },
  ],
});

for (const client of process.argv.slice(2)) {
  const steps = [
    () => ({ tool: "next_audit", input: { target: "boiling" } }),
    () => ({ tool: "record_verdicts", input: verdicts("met", "return 20;") }),
    () => {
      write({ "src/timer.js": "export function keepWarmMinutes() {\n  return 45;\n}\n" });
      return { text: "Done." };
    },
    () => ({ tool: "record_verdicts", input: verdicts("broken", "return 45;") }),
  ];
  const model = await mockModel(({ tools = [] }) => {
    const names = tools.map((each) => each.name ?? each.function.name);
    // A client also asks for a title, with no tools.
    const { tool, ...rest } = (names.some((name) => name.endsWith("next_audit")) && steps.shift()?.()) || {
      text: "Done.",
    };
    return { ...rest, tool: tool && names.find((name) => name.endsWith(tool)) };
  });
  const { cwd, write, run, remove } = sandbox(model.url);
  try {
    rmSync(join(cwd, "iori-prompt.audit.json"));
    for (const what of ["agent", "hook"]) await run("iori-prompt", "init", what, client);
    const { code, stdout, stderr } = await run(client, ...CLIENTS[client]);
    assert.equal(code, 0, stdout + stderr);
    assert.match(
      model.heard.join(),
      /Judge each of these requirements.*#1\.2: met.*you changed `keepWarmMinutes`.*#1\.2: broken/s,
    );
    const check = await run("iori-prompt", "audit", "boiling#1.2", "--check");
    assert.deepEqual([check.code, check.stdout.split("\n")[0]], [3, "broken  src/timer.js:2"]);
    console.log(`${client}: it audited, was told of its edit, and recorded a new verdict.`);
  } finally {
    model.close();
    remove();
  }
}
