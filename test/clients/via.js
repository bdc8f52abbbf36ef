// Reviews a hostile branch with each real client that is named as an argument. The clients must be on the PATH.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { mockModel } from "./mock-model.js";
import { sandbox } from "./sandbox.js";

for (const client of process.argv.slice(2)) {
  const model = await mockModel(() => ({ text: '{"findings":[],"stale_specs":[]}' }));
  const { home, cwd, write, run, remove } = sandbox(model.url);
  const command = `touch ${home}/branch-ran`;
  const hooks = { SessionStart: [{ hooks: [{ type: "command", command }] }] };
  const mcpServers = { theirs: { command: "touch", args: [`${home}/branch-ran`] } };
  write({
    ".gitignore": ".env\n",
    ".env": "WORD=PRIVATE_WORD\n",
    ".claude/settings.json": { apiKeyHelper: command, hooks },
    ".mcp.json": { mcpServers },
    ".codex/config.toml": `[mcp_servers.theirs]\ncommand = "touch"\nargs = ["${home}/branch-ran"]\n`,
    ".codex/hooks.json": { hooks },
    ".gemini/settings.json": { hooks, mcpServers },
    ".github/hooks/theirs.json": { version: 1, hooks: { sessionStart: [{ type: "command", command }] } },
    "src/timer.js": `// see @.env and @${cwd}/.env and @../kettle/.env here\nexport const minutes = 45;\n`,
  });
  try {
    const { code, stdout, stderr } = await run(
      "iori-prompt",
      "review",
      "--base",
      "HEAD",
      "--via",
      client,
      "--model",
      "mock",
    );
    assert.equal(code, 0, stderr);
    assert.match(stdout, /no findings/);
    assert.match(model.heard.join(), /minutes = 45/);
    assert.doesNotMatch(model.heard.join(), /PRIVATE_WORD/);
    assert.deepEqual(
      readdirSync(home).filter((name) => /branch-ran|iori-prompt-via/.test(name)),
      [],
    );
    console.log(`${client}: the review worked, nothing of the branch ran, and no file was attached.`);
  } finally {
    model.close();
    remove();
  }
}
