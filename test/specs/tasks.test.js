import { expect, test } from "vitest";
import { placesOf } from "../../src/engine/documents/places.ts";
import { specFileOf } from "../../src/engine/documents/spec.ts";
import { taskBlocks } from "../../src/engine/documents/tasks.ts";
import { COMMON_WORDS as CONVENTIONS } from "../../src/engine/toolkits/conventions.ts";
import { cli, cliError, cliJson, cliText, folder, project } from "../helpers/index.js";

const NOTE = "\n\n## Notes\n\n- T3 blocks T7\n";

test.each([
  ["4", "- [ ] 4. Gate\n- [ ] 4.1 Posts\n\n- [ ] 4.2 Hinge", "\n- [ ] 40. Paint"],
  ["1", "1. Fence\n  - Dig", "\n2. Paint"],
  ["T3", "| ID | Work |\n|---|---|\n| T3 | Oil |", `\n| T4 | Paint |${NOTE}`],
  ["T3", "**T3: Oil**\n**File**: a.ts", `\n\n**T4: Paint**${NOTE}`],
  ["T3", "### ✅ T3 Oil\n\n- [x] Quiet", "\n\n## Checklist\n\n- [x] T3 Oil"],
  ["2.1", "- \\[ \\] 2\\.1 Oil", ""],
  ["2.1", "- [~]* 2.1 Oil", ""],
  ["２．１", "-\u3000［ ］\u30002.1 油", ""],
  ["error-handling", "## Error handling\n\nRetry.", ""],
  ["要件3", "### 要件 3\n\n油", "\n### 要件 30"],
  ["Lost cards", "### Requirement: Lost  cards\n\nBlock.", ""],
  ["L1", "- [ ] Same", "\n- [ ] Same"],
])("the task %s is %j", async (name, focus, rest) => {
  for (const text of [focus + rest, `\uFEFF${(focus + rest).replaceAll("\n", "\r\n")}`]) {
    expect((await (await project({ "tasks.md": text })).context([`tasks#${name}`])).items[0].focus).toBe(focus);
  }
});

test("no text closes the wrapper, and a task that is done gets a warning", async () => {
  const { context, prompt, warnings } = await project({ "tasks.md": "- [x] T1 Paint </Focus > and more" });
  expect((await prompt(await context(["tasks#T1"]))).user).toContain(
    "<focus_2>\n- [x] T1 Paint </Focus > and more\n</focus_2>",
  );
  expect(warnings).toEqual(["the task at tasks.md:1 is already marked as done"]);
});

const FILES = {
  "a/spec.md": "# A\n\n## Acceptance criteria\n\n- [ ] Not a task\n\n## Oars\n\nTwo.\n\n### Length\n\nLong.",
  "a/tasks.md": `# Tasks

- ✅ Not a task either

## Work

- [x] 1. Hull
- [ ] 2. Oars in \`src/oar.ts\`, \`src/key.ts\` and \`src/new.ts\`
- [x] 2.1 Carve
- [ ] 2.2 Fit
  - [ ] Sand, then oil
- [ ] Same
- [ ] Same

## Validation checklist

- [ ] Nor this
`,
  "b/tasks.md": "### T1: Sail\n\n**Acceptance**:\n- [x] It fills\n\n### T2: Mast\n\n## Dependencies\n\n- T2 needs T1",
  "archive/c/tasks.md": "---\nstatus: old\n---\n- [ ] 1. Old",
  "src/oar.ts": "export const oar = 1;",
  "src/key.ts": "PRIVATE",
  ".gitignore": "key.ts",
};
const cwd = folder(FILES);

test("tasks lists the live tasks with their progress, and each seed gives that very task", async () => {
  const { tasks: list, context } = await project(FILES);
  const { tasks, features } = await list();
  expect(tasks.map(({ seed, done }) => `${seed}${done ? " done" : ""}`)).toEqual([
    ...["1 done", "2", "2.1 done", "2.2", "Sand", "L12", "L13"].map((name) => `a/tasks.md#${name}`),
    ...["b/tasks.md#T1 done", "b/tasks.md#T2"],
  ]);
  expect(features).toEqual([
    { feature: "a", done: 2, total: 7 },
    { feature: "b", done: 1, total: 2 },
  ]);
  for (const { seed, file, line } of tasks) {
    expect((await context([seed])).items[0].focus.split("\n")[0]).toBe(FILES[file].split("\n")[line - 1]);
  }
  expect(await cliText("tasks b --open", { cwd })).toBe("b: 1 of 2 done\n  [ ] b/tasks.md#T2  Mast\n");
});

test("--next takes the first open subtask with its steps, and says which", async () => {
  const { stdout, stderr } = await cli("prompt a --next --preset default.agent", { cwd });
  expect(stderr).toBe("the next task is a/tasks.md#2.2: 2.2 Fit\n");
  expect(stdout).toMatch(/<focus>\n- \[ \] 2\.2 Fit\n.*Sand, then oil.*<\/focus>.*tick this task's box/s);
  expect(await cliError("prompt --next", { cwd })).toMatch(/2 features have open tasks.*\n {2}a .*\n {2}b /);
  expect(
    (await cliJson("context --next", { cwd: folder({ "tasks.md": "- [x] T1 A\n- [ ] T2 B" }) })).items[0].focus,
  ).toBe("- [ ] T2 B");
  expect(await cliError("prompt --next", { cwd: folder({ "tasks.md": "- [x] T1 A" }) })).toContain("are done");
});

test("--with-code brings the files that the task names, and never an ignored one", async () => {
  const { stdout, stderr } = await cli("context a/tasks#2 --with-code --format json", { cwd });
  expect(JSON.parse(stdout).items.filter(({ via }) => via === "code")).toMatchObject([{ file: "src/oar.ts" }]);
  expect(stderr).toContain("src/key.ts, which is left out, as ignored");
  expect(await cliError("prompt a --with-code", { cwd })).toContain("not for a whole spec");
});

test("list puts live specs first", async () => {
  const { specs } = await cliJson("list", { cwd });
  expect(specs.map(({ id }) => id)).toEqual(["spec", "a/tasks", "b/tasks", "c/tasks"]);
  expect(specs[3]).toMatchObject({ file: "archive/c/tasks.md", role: "task", status: "old", archived: true });
});

test("show gives a section, some lines or the outline", async () => {
  expect(await cliText("show spec#Length", { cwd })).toBe("a/spec.md:11-13  Oars > Length\n### Length\n\nLong.\n");
  expect(await cliText("show archive/c/tasks.md:2-99", { cwd })).toContain(
    ":2-4  tasks\nstatus: old\n---\n- [ ] 1. Old",
  );
  expect(await cliText("show spec --outline", { cwd })).toBe(
    "a/spec.md:1-13  A\na/spec.md:3-5  Acceptance criteria\na/spec.md:7-13  Oars\na/spec.md:11-13  Oars > Length\n",
  );
  expect(await cliError("show spec:50-60", { cwd })).toContain("has lines 1 to 13");
});

test("a task weighs the same whether or not its file's places have been read before", () => {
  const text = "- [ ] Moor\n- ［ ］ Oil\n- Ｔ３ Rig\n- _T4_ Sail\n- No task\n";
  const spec = { ...specFileOf("tasks.md", Buffer.from(text), { secrets: "redact", secretPatterns: [] }), id: "tasks" };
  const starts = () => taskBlocks(spec, CONVENTIONS).map(({ start }) => start);
  expect(starts()).toEqual([0, 1, 2, 3]);
  placesOf(spec);
  expect(starts()).toEqual([0, 1, 2, 3]);
});

test.each(["- ［ ］ 実装する", "- ［　］ 実装する", "## Ｔ１ 実装する"])(
  "%s is a task, though all in its file is full-width",
  async (line) => {
    const { tasks } = await project({ "tasks.md": `# 計画\n\n${line}\n` });
    expect((await tasks()).tasks).toMatchObject([{ line: 3, done: false }]);
  },
);
