import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { CLI, CONFIG, cli, cliError, cliJson, cliText, commit, folder, git, write } from "../helpers/index.js";
import { ALARM, edited, HEAT, OVEN, ovenRepository } from "../helpers/oven.js";
import { noise } from "../helpers/secrets.js";

const named = (start, stop, more) => (id, cwd) =>
  [start, stop].map((hook_event_name) => ({ session_id: id, cwd, hook_event_name, ...more }));

/** Each client's two events, and its reply with R for the text. */
const CLIENTS = {
  claude: [named("SessionStart", "Stop"), { decision: "block", reason: "R" }],
  codex: [named("SessionStart", "Stop"), { decision: "block", reason: "R" }],
  gemini: [
    named("SessionStart", "AfterAgent", { timestamp: "2026-01-01T00:00:00Z" }),
    { decision: "deny", reason: "R" },
  ],
  cursor: [
    (id, cwd) =>
      [
        { hook_event_name: "sessionStart", session_id: id },
        { hook_event_name: "stop", status: "completed", loop_count: 0 },
      ].map((own) => ({ conversation_id: id, workspace_roots: [cwd], ...own })),
    { followup_message: "R" },
  ],
  copilot: [
    (sessionId, cwd) =>
      [{ source: "new" }, { stopReason: "end_turn" }].map((own) => ({ sessionId, timestamp: 1, cwd, ...own })),
    { decision: "block", reason: "R" },
  ],
  "copilot in VS Code": [
    named("SessionStart", "Stop", { timestamp: "2026-01-01T00:00:00Z" }),
    { decision: "block", reason: "R", hookSpecificOutput: { hookEventName: "Stop", decision: "block", reason: "R" } },
  ],
};
const env = { TMPDIR: folder() };
// With no record and no citation, the changed lines themselves must have the requirement's words.
const HOTTER = edited("src/heater.js", /250(.*)too hot/s, "350$1above 350 degrees");

async function session(cwd, client = "claude", command = client.split(" ")[0]) {
  const [start, stop] = CLIENTS[client][0](randomUUID(), cwd);
  const send = async (event) => {
    const result = await cli(["hook", command], { cwd: env.TMPDIR, env, input: JSON.stringify(event) });
    expect(result.code).toBe(0);
    return result;
  };
  expect(await send(start)).toMatchObject({ stdout: "", stderr: "" });
  const run = (more) => send({ ...stop, ...more });
  return { run, restart: () => send({ ...start, source: "compact" }), stop: async (more) => (await run(more)).stdout };
}

const shapeOf = (stdout) => JSON.parse(stdout, (_, value) => (`${value}`.includes(`${HEAT}:7`) ? "R" : value));

test.each(Object.keys(CLIENTS))(
  "%s is told once, in its own form, also by the hook in Claude's file",
  async (client) => {
    const cwd = ovenRepository();
    const sessions = [await session(cwd, client), await session(cwd, client, "claude")];
    write(cwd, HOTTER);
    for (const { stop } of sessions) expect(shapeOf(await stop())).toEqual(CLIENTS[client][1]);
    write(cwd, edited("src/heater.js", "250", "400"));
    expect(await sessions[0].stop()).toBe("");
  },
);

test("the agent's commits count, the user's earlier changes do not, and the repository is not written to", async () => {
  const cwd = write(ovenRepository(), {
    ...edited("src/door.js", "30", "90"),
    "src/bell.js": "// ring the buzzer when the door stays open\n",
  });
  const objects = git(cwd, "count-objects");
  const { stop, restart } = await session(cwd);
  expect([await stop(), git(cwd, "count-objects")]).toEqual(["", objects]);
  commit(cwd, HOTTER);
  await restart();
  const { reason } = JSON.parse(await stop());
  expect(reason).toContain("above 250 degrees");
  expect(reason).not.toContain(ALARM);
});

test("it says nothing of code that no spec governs, of a weak guess, or at a stop that was already put off", async () => {
  const cwd = ovenRepository();
  const { stop } = await session(cwd);
  write(cwd, edited("src/pad.js", '" "', '"0"'));
  expect(await stop()).toBe("");
  write(cwd, edited("src/heater.js", "  oven.target", "  log();\n  oven.target"));
  expect(await stop()).toBe("");
  write(cwd, HOTTER);
  for (const more of [{ stop_hook_active: true }, { hook_event_name: "PostToolUse" }])
    expect(await stop(more)).toBe("");
  expect((await Promise.all([stop(), stop(), stop()])).filter(Boolean)).toHaveLength(1);
});

test("the text is masked, stays short, and is a preset", async () => {
  const secret = `ghp_${noise(1, 36)}`;
  const list = ".kiro/specs/heating/tasks.md";
  const rows = Array.from(
    { length: 30 },
    (_, n) => `${n + 3}. target temperature ${secret} ${"温度の上限を守る。".repeat(60)}`,
  );
  const cwd = commit(ovenRepository(), {
    ...edited(HEAT, "twice\n", `twice\n${rows.join("\n")}\n`),
    [list]: "- [ ] 1. Check all\n  - _Requirements: 1_\n",
    "iori-prompt.audit.json": { format_version: 2, verdicts: [] },
    [CONFIG]: "prompt:\n  presets:\n    default.hook:\n      system_template: From the team.\n",
  });
  const { stop } = await session(cwd);
  write(cwd, { [list]: "- [x] 1. Check all\n  - _Requirements: 1_\n" });
  const { reason } = JSON.parse(await stop());
  expect(reason).toMatch(/From the team\..*REDACTED.*more had no room/s);
  expect(reason).not.toContain(secret);
  expect(Buffer.byteLength(reason)).toBeLessThan(8000);
});

test("any fault gives exit code 0, and is told on standard error alone", async () => {
  const event = (cwd) => JSON.stringify(CLIENTS.claude[0](randomUUID(), cwd)[1]);
  const broken = write(ovenRepository(), { ...HOTTER, [CONFIG]: "prompt: [" });
  const exits = write(ovenRepository(), {
    ...HOTTER,
    [CONFIG]: "prompt:\n  plugins: [./p.mjs]\n",
    "p.mjs": "console.error('bye'); process.exit(2);",
  });
  const inputs = ["", "{", "[]", event(folder(OVEN)), event(broken), event(exits)];
  const runs = [...inputs.map((input) => cli("hook claude", { env, input })), cli("hook nobody --what", { env })];
  for (const result of await Promise.all(runs))
    expect(result).toMatchObject({ code: 0, stdout: "", stderr: expect.stringMatching(/\w/) });
});

test("it does not wait for standard input to close", async () => {
  const child = spawn(process.execPath, [CLI, "hook", "claude"], { env: { ...process.env, ...env } });
  child.stdin.write(JSON.stringify(CLIENTS.claude[0](randomUUID(), write(ovenRepository(), HOTTER))[1]));
  expect(`${await once(child.stdout, "data")}`).toContain("block");
  expect((await once(child, "exit"))[0]).toBe(0);
});

describe("init hook", () => {
  test("keeps all else in the settings, and a second run changes nothing", async () => {
    const file = ".gemini/settings.json";
    const given =
      '{\n\t// Ours.\n\t"theme": "dark",\n\t"hooks": {\n\t\t"AfterAgent": [{ "hooks": [{ "type": "command", "command": "lint" }] }]\n\t}\n}\n';
    const cwd = folder({ [file]: given });
    expect(await cliText("init hook gemini", { cwd })).toContain("To remove the hook");
    const text = readFileSync(join(cwd, file), "utf8");
    expect(text).toMatch(/\/\/ Ours\.\n\t"theme": "dark".*"lint".*hook gemini.*SessionStart.*hook gemini/s);
    expect((await cliJson("init hook gemini", { cwd })).written).toEqual([]);
  });

  test.each(["claude", "codex", "cursor", "copilot"])(
    "writes two entries for %s, and leaves a broken file",
    async (client) => {
      const cwd = folder();
      const [file] = (await cliJson(`init hook ${client}`, { cwd })).written;
      const { hooks } = JSON.parse(readFileSync(join(cwd, file), "utf8"));
      expect(
        Object.values(hooks).map((entries) => JSON.stringify(entries).includes(`iori-prompt hook ${client}`)),
      ).toEqual([true, true]);
      expect(await cliError(`init hook ${client}`, { cwd: write(cwd, { [file]: '{\n"a" 1}' }) })).toContain("line 2");
    },
  );
});

describe("the gaps of a diff", () => {
  const TASKS = ".kiro/specs/door-alarm/tasks.md";
  const gapsOf = async (cwd) => (await cliJson("trace --base HEAD", { cwd })).gaps.map(({ kind }) => kind);

  test.each([
    ["no code", "2", {}, ["ticked_without_code"]],
    ["other code", "2", HOTTER, ["ticked_without_code"]],
    ["its file", "2", { "src/snooze.js": "snooze();\n" }, []],
    ["no code, for a task of documents", "3", {}, []],
  ])("a tick with %s", async (_, label, change, gaps) => {
    const cwd = write(ovenRepository(), { ...change, ...edited(TASKS, `[ ] ${label}`, `[x] ${label}`) });
    expect(await gapsOf(cwd)).toEqual(gaps);
    expect((await cli("trace --base HEAD --check", { cwd })).code).toBe(gaps.length * 3);
  });

  test("only the last test of a requirement is lost, and the hook tells of it", async () => {
    const cites = "// Requirements: 2.1\nit('locks');\n";
    const cwd = commit(ovenRepository(), { "test/a.test.js": cites, "test/b.test.js": `${cites}it('too');\n` });
    const { stop } = await session(cwd);
    rmSync(join(cwd, "test/a.test.js"));
    expect(await gapsOf(cwd)).toEqual([]);
    write(cwd, { "test/b.test.js": "it('too');\n" });
    expect(await gapsOf(cwd)).toEqual(["lost_test"]);
    expect(await stop()).toContain("the last test that cites 2.1");
  });
});
