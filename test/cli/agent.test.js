import { readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import yaml from "js-yaml";
import { parse as parseToml } from "smol-toml";
import { expect, test } from "vitest";
import { CLI, cliOnTerminal, cliText, EXAMPLE, folder, hasTerminal, REPO } from "../helpers/index.js";
import { connect } from "../helpers/mcp.js";

const CLIENTS = [
  ["claude", ".mcp.json", "mcpServers", ".claude/skills"],
  ["cursor", ".cursor/mcp.json", "mcpServers", ".cursor/skills"],
  ["copilot", ".vscode/mcp.json", "servers", ".github/skills"],
  ["gemini", ".gemini/settings.json", "mcpServers", ".gemini/skills"],
  ["codex", ".codex/config.toml", "mcp_servers", ".agents/skills"],
];
const LOCAL = {
  "package.json": {},
  "node_modules/iori-prompt": { symlink: REPO },
  "node_modules/.bin/iori-prompt": { symlink: CLI },
};

test.each(CLIENTS.flatMap((client) => ["local", "global"].map((install) => [install, ...client])))(
  "for a %s install, the entry for %s starts the server from a subfolder",
  async (install, client, file, key, skills) => {
    const root = folder({ "specs/a.md": "Boats.", "src/x.js": "", ...(install === "local" && LOCAL) });
    const cwd = join(root, "src");
    await cliText(`init agent ${client}`, { cwd });
    const text = readFileSync(join(root, file), "utf8").replace(/\$\{workspaceFolder\}/g, root);
    const { command, args } = (client === "codex" ? parseToml(text) : JSON.parse(text))[key]["iori-prompt"];
    const bin = folder(install === "global" ? { "iori-prompt": { symlink: CLI } } : {});
    const env = { PATH: [bin, dirname(process.execPath), process.env.PATH].join(delimiter) };
    const { call } = await connect(cwd, undefined, { command, args, env });
    expect(await call("list_specs", {})).toContain("specs/a.md");

    const [, front] = readFileSync(join(root, skills, "iori-prompt/SKILL.md"), "utf8").split("---");
    expect(yaml.load(front)).toEqual({ name: "iori-prompt", description: expect.stringMatching(/^.{50,1024}$/) });
  },
);

test("where a file exists, it adds its entry, and leaves a skill that was edited", async () => {
  const skill = ".claude/skills/iori-prompt/SKILL.md";
  const cwd = folder({ ".mcp.json": '{ "mcpServers": { "other": {} } }', [skill]: "Ours." });
  expect(await cliText("init agent claude", { cwd })).toMatch(/wrote \.mcp\.json.*SKILL\.md differs/s);
  expect(Object.keys(JSON.parse(readFileSync(join(cwd, ".mcp.json"), "utf8")).mcpServers)).toEqual([
    "other",
    "iori-prompt",
  ]);
  expect(readFileSync(join(cwd, skill), "utf8")).toBe("Ours.");
});

test.runIf(hasTerminal)("with no arguments on a terminal, it says what is here and what to try", async () => {
  const { code, stdout } = await cliOnTerminal("", { cwd: EXAMPLE });
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(/Found 5 specs and 2 open tasks.*iori-prompt prompt --next/s),
  ]);
});
