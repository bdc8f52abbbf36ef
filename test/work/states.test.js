import { expect, test } from "vitest";
import { cli, cliError, cliJson, cliText, folder, project, write } from "../helpers/index.js";
import { pond, SPEC, specOf } from "../helpers/pond.js";

const rowsOf = async (files) =>
  (await (await project(files)).status()).requirements.map(({ id, state }) => `${id} ${state ?? "live"}`);

test.each([
  ["The CLI MUST reject the old flag (deprecated).", "live"],
  ["(RETIRED) The pump MUST hum.", "retired"],
  ["~~The pump MUST hum all night.~~", "retired"],
  ["[DEFERRED] The pump MUST hum.", "planned"],
])("%s is %s", async (text, state) => {
  expect(await rowsOf({ [SPEC]: specOf(text) })).toEqual([`FR-001 ${state}`]);
});

test.each([
  ["its spec is superseded", { [SPEC]: `---\nstatus: superseded\n---\n${specOf("It MUST hum.")}` }, "retired"],
  ["its feature is archived", { "specs/archive/001-pond/spec.md": specOf("It MUST hum.") }, "live"],
  [
    "all of its tasks are open",
    { [SPEC]: specOf("It MUST hum."), "specs/001-pond/tasks.md": "- [x] T001 Dig\n- [ ] T002 Hum (FR-001)\n" },
    "planned",
  ],
])("a requirement when %s", async (_, files, state) => {
  expect(await rowsOf(files)).toEqual([`FR-001 ${state}`]);
});

test.each([
  [
    "Conductor",
    "conductor/tracks/pump_20300101/spec.md",
    "# Pump\n\n## Functional Requirements\n- It stops.\n  - At once.\n- It hums.\n\n## Overview\n- No.\n",
    [4, 6],
  ],
  [
    "Agent OS",
    "agent-os/specs/pump/spec.md",
    "# Pump\n\n## Specific Requirements\n\n**15-Minute Stop**\n- It stops.\n\n**Hum**\n- It hums.\n",
    [5, 8],
  ],
  [
    "BMAD",
    "docs/stories/1.1.pump.md",
    "# Story\n\n## Acceptance Criteria\n\n**Given** water\n**Then** stop\n\n**Given** night\n**Then** hum\n\n## QA Results\n\n### Acceptance Criteria\n\n1. Fine.\n",
    [5, 8],
  ],
])("%s's requirements need no IDs", async (_, file, text, lines) => {
  expect(await rowsOf({ [file]: text })).toEqual(lines.map((line) => `${file.split("/").at(-1)}#L${line} live`));
});

test("where specs have no requirement, the config that the message shows finds them", async () => {
  const cwd = folder({ "docs/features/pump/brief.md": "# Pump\n\n## Must haves\n\n- It stops.\n" });
  expect(await cliError("audit --dry-run", { cwd })).toMatch(/toolkits.*headings/s);
  const toolkit = "{ name: ours, features: docs/features/*, requirements: { files: brief.md, headings: Must haves } }";
  write(cwd, { "iori_spec_config.yaml": `prompt:\n  context:\n    toolkits: [${toolkit}]\n` });
  expect(await cliText("audit --dry-run", { cwd })).toContain("about 1 requirement");
});

const story = (name) => `# ${name}\n\nStatus: ready-for-dev\n\n## Tasks\n\n- [ ] Task 1: ${name}\n`;
const masterTask = (id, title, more) => ({ id, title, status: "pending", dependencies: [], ...more });

test.each([
  [
    "BMAD's sprint status",
    {
      "_bmad-output/implementation-artifacts/sprint-status.yaml":
        "development_status:\n  1-1-dig: done\n  1-2-fill: ready-for-dev\n",
      "_bmad-output/implementation-artifacts/1-1-dig.md": story("Dig"),
      "_bmad-output/implementation-artifacts/1-2-fill.md": story("Fill"),
    },
  ],
  [
    "task-master's tag, priorities and cancelled tasks",
    {
      ".taskmaster/state.json": '{ "currentTag": "pond" }',
      ".taskmaster/tasks/tasks.json": JSON.stringify(
        {
          master: { tasks: [masterTask(1, "Other", { priority: "high" })] },
          pond: {
            tasks: [
              masterTask(1, "Dig", { status: "cancelled" }),
              masterTask(2, "Paint", { priority: "low" }),
              masterTask(3, "Fill", { priority: "high" }),
            ],
          },
        },
        null,
        2,
      ),
    },
  ],
])("--next follows %s", async (_, files) => {
  expect((await cli("prompt --next", { cwd: folder(files) })).stderr).toMatch(/the next task is .*Fill/);
});

test("a change to a finished feature's code is not taken for another feature's open task", async () => {
  const { cwd, edit } = await pond({
    "specs/001-pond/tasks.md": "- [x] T001 Read the depth of the pond in millimetres\n",
    "specs/002-release/tasks.md": "- [ ] T001 Read the pond in millimetres for the release notes\n",
  });
  edit("specs/001-pond/tasks.md", "- [x]", "# Tasks\n\n- [x]");
  edit("specs/002-release/tasks.md", "- [ ]", "# Tasks\n\n- [ ]");
  edit("src/sensor.js", "pond.millimetres / 10", "pond.read().depth.millimetres / 10");
  expect((await cliJson("context --base HEAD", { cwd })).work.tasks).toEqual([]);
});
