import { loadProject } from "iori-prompt/project";
import { describe, expect, test } from "vitest";
import { cliError, cliText, commit, folder, git, project, write } from "../helpers/index.js";
import { connect } from "../helpers/mcp.js";
import { ALARM, edited, HEAT, OVEN, ovenRepository } from "../helpers/oven.js";

const open = (cwd) => loadProject({ cwd, onWarning() {} });
const traced = async (cwd, target, options) => (await open(cwd)).trace(target, options);
const named = ({ file, id }) => `${file} ${id}`;
const cwd = ovenRepository();

describe.each([
  ["with a history", cwd],
  ["with no git", folder(OVEN)],
])("%s", (_, root) => {
  test.each([
    ["src/heater.js:2", `${HEAT} 1.1`],
    ["src/heater.js:2-4", `${HEAT} 1.1`],
    ["src/cleaning.js:3", `${HEAT} 2.1`],
    ["src/door.js", `${ALARM} 1.1`],
    ["afterPreheating", `${HEAT} 1.2`],
  ])("%s is governed by %s", async (target, expected) => {
    const [best] = (await traced(root, target)).governing;
    expect(named(best)).toBe(expected);
    expect(best.reasons).not.toEqual([]);
    expect(best.sure).toBeUndefined();
  });

  test("code that no spec is related to has no requirement, and the text gives no all-clear", async () => {
    expect((await traced(root, "src/pad.js:2")).governing).toEqual([]);
    expect(await cliText("trace src/pad.js:2", { cwd: root })).toContain("does not mean that none does");
  });

  test("a requirement has its likely code and tests, apart from its sure links", async () => {
    const [{ likely, links }] = (await traced(root, "heating#1.1")).requirements;
    const best = (kind) => likely.find((link) => link.kind === kind);
    expect(best("code")).toMatchObject({ file: "src/heater.js", start_line: 1, end_line: 6 });
    expect(best("test").file).toBe("test/heater.test.js");
    expect(links.filter(({ kind, by }) => kind !== "task" && by === "cites")).toEqual([]);
  });
});

test.each(["R2.1", "Req 2.1", "Requirements: 2.1", "要件2.1"])("a citation as %s beats the words", async (form) => {
  const root = write(ovenRepository(), edited("src/heater.js", "  if", `  // ${form}\n  if`));
  const [best] = (await traced(root, "src/heater.js:3")).governing;
  expect([named(best), best.sure]).toEqual([`${HEAT} 2.1`, true]);
});

test("the limit holds, and a line beyond the file is an error", async () => {
  expect((await traced(cwd, "src/heater.js:2", { limit: 1 })).governing).toHaveLength(1);
  expect(await cliError("trace src/heater.js:99", { cwd })).toMatch(/lines 1 to 6/);
});

test("a feature governs a file that has been renamed since", async () => {
  const root = ovenRepository();
  git(root, "mv", "src/cleaning.js", "src/pyro.js");
  commit(root, {});
  const [best] = (await traced(root, "src/pyro.js:3")).governing;
  expect(best.reasons.join()).toContain("changed with");
  expect(named(best)).toBe(`${HEAT} 2.1`);
});

test("a test is told by where it stands and what it is", async () => {
  const says = "the cleaning cycle keeps the latch locked";
  const root = folder({
    ...OVEN,
    "src/main/java/LatchTest.java": `class LatchTest { // ${says}\n}\n`,
    "features/latch.feature": `Scenario: ${says}\n`,
    "src/latch.rs": `fn close() {}\n\n#[cfg(test)]\nmod tests {\n  // ${says}\n}\n`,
    "notes.txt": `${says}\n`,
  });
  const { likely } = (await traced(root, "heating#2.1")).requirements[0];
  const kindsOf = (name) => likely.filter(({ file }) => file.endsWith(name)).map(({ kind }) => kind);
  expect([".java", ".feature", ".txt"].map(kindsOf)).toEqual([["code"], ["test"], []]);
  expect(kindsOf(".rs")).toContain("test");
});

test("the prompt of a diff leads with the requirement that governs it", async () => {
  const root = write(ovenRepository(), edited("src/door.js", "30", "90"));
  const prompt = await cliText("prompt --base HEAD", { cwd: root });
  expect(/^# File: (.*)/m.exec(prompt)[1]).toBe(ALARM);
  expect(prompt).toContain("stays open for 30 seconds");
});

test("an edited requirement leads to the code that has its old number", async () => {
  const root = write(ovenRepository(), edited(HEAT, "250", "275"));
  const [{ changed, likely }] = (await traced(root, undefined, { base: "HEAD" })).requirements;
  expect(changed).toBe(true);
  expect(likely[0]).toMatchObject({
    file: "src/heater.js",
    reasons: expect.arrayContaining([expect.stringContaining("250")]),
  });
  expect(await cliText("prompt --base HEAD --with-code", { cwd: root })).toContain("temperature > 250");
});

test.each([
  ["line ends", (text) => text.replaceAll("\n", "\r\n")],
  ["wrapping", (text) => text.replace("degrees THEN", "degrees\n   THEN")],
])("a change of %s changes no requirement", async (_, change) => {
  const root = write(ovenRepository(), { [HEAT]: change(OVEN[HEAT]) });
  expect((await traced(root, undefined, { base: "HEAD" })).requirements).toEqual([]);
});

test("a task in the user's words needs no list", async () => {
  const task = "sound the buzzer sooner when the door is open";
  const prompt = await cliText(["prompt", "--task", task, "--with-code"], { cwd });
  for (const part of [task, "stays open for 30 seconds", "watchDoor"]) expect(prompt).toContain(part);
  expect(await (await connect(cwd)).call("get_context", { task })).toContain("stays open for 30 seconds");
});

test("a spec that names schema.js does not name a.js", async () => {
  const { trace } = await project({
    "specs/f/spec.md": "# F\n\n- **FR-001**: The tables in `schema.js` must have an owner.\n",
    "a.js": "export const owner = 1;\n",
    "schema.js": "export const owner = 1;\n",
  });
  const reasonsAt = async (place) => (await trace(place)).governing.flatMap(({ reasons }) => reasons).join();
  expect(await reasonsAt("schema.js:1")).toContain("named by it");
  expect(await reasonsAt("a.js:1")).not.toContain("named");
});
