import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli, cliJson, cliText, commit, folder, git, write } from "../helpers/index.js";
import { GLOWS, LAMP, POND, PUMP, pond, RECORD, SPEC, STOPS, verdict } from "../helpers/pond.js";
import { noise } from "../helpers/secrets.js";

const env = { TMPDIR: folder() };

async function session(cwd) {
  const session_id = randomUUID();
  const send = async (hook_event_name, more) => {
    const { stdout, stderr } = await cli("hook claude", {
      cwd,
      env,
      input: JSON.stringify({ session_id, cwd, hook_event_name, ...more }),
    });
    expect(stderr).toBe("");
    return stdout && JSON.parse(stdout).reason;
  };
  await send("SessionStart");
  return { stop: (more) => send("Stop", more), resume: () => send("SessionStart", { source: "resume" }) };
}

async function watching(word = "met", files) {
  const own = await pond(files, verdict(PUMP, word, STOPS), verdict(LAMP, "met", GLOWS));
  return { ...own, ...(await session(commit(own.cwd, {}))) };
}

test("it names a verdict whose constant changed, once for each verdict", async () => {
  const { edit, stop, project } = await watching();
  edit("src/limits.js", "90", "190");
  expect(await stop()).toMatch(
    /spec\.md:5 \(you changed `MAX_DEPTH` at src\/limits\.js:1, which its verdict relies on\).*record_verdicts/s,
  );
  edit("src/limits.js", "190", "290");
  expect(await stop()).toBe("");
  await project.record([verdict(`${SPEC}:5`, "met", STOPS)]);
  expect(await stop()).toBe("");
  edit("src/limits.js", "290", "390");
  expect(await stop()).toContain("MAX_DEPTH");
});

test("a helper gets one line, and a requirement that was broken is said to have been so", async () => {
  const { edit, stop } = await watching("broken");
  edit("src/sensor.js", "10", "100");
  expect(await stop()).toMatch(/^(?!.*spec\.md).*made 1 verdict stale/s);
  const other = await watching("broken");
  other.edit("src/pump.js", '"full"', '"deep"');
  expect(await other.stop()).toContain("it was already broken before your change");
});

test("imports, comments and formatting get nothing, even where the code cites a requirement", async () => {
  const { edit, stop } = await watching("met", { "src/gate.js": "// FR-002\nexport const gate = { open: 'no' };\n" });
  edit("src/pump.js", "overflow", "run over");
  edit(
    "src/gate.js",
    "{ open: 'no' };",
    '{\n  // The lamp glows at night.\n  open: "no",\n};\nimport { lamp } from "./lamp.js";',
  );
  expect(await stop()).toBe("");
  edit("src/gate.js", '"no"', '"yes"');
  expect(await stop()).toContain("cites it");
});

test("a finished task asks for verdicts", async () => {
  const tasks = "specs/001-pond/tasks.md";
  const { cwd, edit } = await pond({ [tasks]: "- [ ] T001 Dim the lamp in src/lamp.js (FR-002)\n" });
  expect((await cliJson("init hook claude", { cwd })).written).toContain(RECORD);
  const { stop } = await session(cwd);
  edit(tasks, "[ ]", "[x]");
  edit("src/lamp.js", "20", "21");
  expect(await stop()).toMatch(/spec\.md:6 \(you finished its task\).*audit --reply/s);
});

test("after a resume, what the user changed in between is not the agent's", async () => {
  const { edit, stop, resume } = await watching();
  edit("src/lamp.js", "20", "21");
  await resume();
  edit("src/limits.js", "90", "190");
  expect(await stop()).toMatch(/^(?!.*lamp).*MAX_DEPTH/s);
});

test.each([
  ["merge", "-q", "--no-edit"],
  ["rebase", "-q"],
])("what a %s brings in is not the agent's, and its own commit to the same file is", async (...command) => {
  const apart = {
    "src/limits.js":
      "export const MAX_DEPTH = 90;\n\n\n\n\nexport function glowAtNight(lamp, hour) {\n  lamp.on = hour >= 20;\n}\n",
  };
  const { cwd, edit } = await pond(
    apart,
    verdict(PUMP, "met", STOPS),
    verdict(LAMP, "met", { ...GLOWS, file: "src/limits.js" }),
  );
  git(commit(cwd, {}), "checkout", "-qb", "theirs");
  git(commit(edit("src/limits.js", "20", "21"), {}), "checkout", "-q", "-");
  const { stop } = await session(cwd);
  git(commit(edit("src/limits.js", "90", "190"), {}), ...command, "theirs");
  expect(await stop()).toMatch(/^(?!.*lamp).*MAX_DEPTH/s);
});

test("it sees a commit in a worktree that the agent entered", async () => {
  const { cwd, stop } = await watching();
  const side = join(folder(), "side");
  git(cwd, "worktree", "add", "-q", side);
  commit(side, { "src/limits.js": "export const MAX_DEPTH = 9;\n" });
  expect(await stop({ cwd: side })).toContain("MAX_DEPTH");
});

test("it sees an edit in a submodule", async () => {
  const [{ cwd, project }, inner] = [await pond(), await pond()];
  git(cwd, "-c", "protocol.file.allow=always", "submodule", "add", "-q", inner.cwd, "parts");
  await project.record([verdict(`${SPEC}#FR-002`, "met", { ...GLOWS, file: "parts/src/lamp.js" })]);
  const { stop } = await session(commit(cwd, {}));
  write(cwd, { "parts/src/lamp.js": POND["src/lamp.js"].replace("20", "3") });
  expect(await stop()).toContain("`glowAtNight` at parts/src/lamp.js:2");
});

test("a subfolder, data files and a key under secrets: fail do not switch it off", async () => {
  const { cwd, edit } = await pond(
    { "iori_spec_config.yaml": "prompt:\n  context:\n    secrets: fail\n" },
    verdict(PUMP, "met", STOPS),
  );
  const { stop } = await session(join(cwd, "src"));
  const data = Array.from({ length: 12 }, (_, at) => [`data/${at}.json`, `[\n${`${at}12345,\n`.repeat(100_000)}0]`]);
  write(edit("src/limits.js", "90", "190"), {
    ...Object.fromEntries(data),
    "src/key.js": `const token = "ghp_${noise(1, 36)}";\n`,
  });
  expect(await stop()).toContain("MAX_DEPTH");
});

test("init agent adds to settings that exist, and keeps their line endings and comments", async () => {
  const given = {
    ".mcp.json": '{\r\n  // Ours.\r\n  "mcpServers": { "other": {} }\r\n}\r\n',
    ".codex/config.toml": '# Ours.\r\nmodel = "m"\r\n',
  };
  const { cwd, read } = await pond(given);
  for (const client of ["claude", "codex", "codex"]) await cliText(["init", "agent", client], { cwd });
  for (const file of Object.keys(given))
    expect(read(file)).toMatch(/^(?!.*[^\r]\n)(?!.*find-root.*find-root).*Ours.*find-root/s);
});
