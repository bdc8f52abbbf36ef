// Toolkits: a team's own, and the forms of task that the built-in ones know.
import { loadProject } from "iori-prompt/project";
import { describe, expect, test } from "vitest";
import { CONFIG, cli, cliJson, folder, project, rejection, repository, succeed, write } from "../helpers/index.js";

const table = (head, ...rows) => [head, head.replace(/[^|]+/g, "---"), ...rows].map((row) => `| ${row} |\n`).join("");
const ACME = {
  name: "acme",
  features: "docs/features/*",
  requirements: { files: "brief.md", ids: "REQ-[A-Z]+-\\d+" },
  tasks: { files: "plan.md", ids: "PAY-\\d+", done: ["Live"], held: ["Parked"] },
};
const PLAN = table(
  "Key | What | Where it is",
  "PAY-1 | Cap it (REQ-RF-1) | Live",
  "PAY-2 | Log it | Parked",
  "PAY-3 | Refuse it (REQ-RF-2) | Ready",
);
const LAYOUT = {
  "docs/features/templates/brief.md": "# Refunds\n\n- REQ-RF-1: Cap a refund.\n- REQ-RF-2: Turn down STALE ones.\n",
  "docs/features/templates/plan.md": PLAN,
  "docs/other/plan.md": PLAN.replaceAll("PAY", "PAY-X"),
};
const configured = (toolkit) => ({ [CONFIG]: { prompt: { context: { toolkits: [toolkit] } } } });
const openIn = async (files) =>
  (await (await project(files)).tasks(undefined, { open: true })).tasks.map(({ text }) => text);
const nextIn = async (files) => (await (await project(files)).context([], { next: true })).items[0].focus;

async function expectAcme(cwd) {
  const { tasks, context, trace } = await loadProject({ cwd });
  expect((await tasks()).features).toEqual([{ feature: "docs/features/templates", done: 1, total: 3 }]);
  const { items } = await context([], { next: true });
  expect(items[0].focus).toContain("PAY-3");
  expect(items.flatMap(({ sections }) => sections).find(({ cited_by }) => cited_by).body).toContain("STALE");
  const { requirements } = await trace();
  expect(requirements.map(({ id, links }) => [id, links.find(({ kind }) => kind === "task").done])).toEqual([
    ["REQ-RF-1", true],
    ["REQ-RF-2", false],
  ]);
}

describe("a team's toolkit", () => {
  test("works from the config, and config lists it", async () => {
    const cwd = folder({ ...LAYOUT, ...configured(ACME) });
    await expectAcme(cwd);
    expect((await cliJson("config", { cwd })).toolkits).toEqual([
      { name: "acme", features: 1, requirements: 2, tasks: 3, rules: 0 },
    ]);
  });

  test("works from a pack that npm has installed", async () => {
    const pack = folder({
      "package.json": { name: "acme-layout", version: "1.0.0", type: "module", exports: "./index.js" },
      "index.js": `export default ${JSON.stringify({ kind: "pack", toolkits: [ACME] })};`,
    });
    const cwd = folder({ ...LAYOUT, "package.json": {}, [CONFIG]: { prompt: { plugins: ["acme-layout"] } } });
    await succeed("npm", ["install", "--install-links", "--offline", "--no-audit", pack], { cwd });
    await expectAcme(cwd);
  });

  test("with a wrong key or pattern is an error that has its path", async () => {
    const messageOf = async (files) => (await rejection(project(files))).message;
    const misspelt = { name: "a", tasks: { file: "plan.md" } };
    expect(await messageOf(configured(misspelt))).toMatch(/toolkits\[0\]\.tasks.*"files"/s);
    expect(await messageOf(configured({ name: "a", tasks: { ids: "(" } }))).toContain(
      "toolkits[0].tasks.ids is not a regular expression",
    );
    const pack = {
      [CONFIG]: { prompt: { plugins: ["./a.mjs"] } },
      "a.mjs": `export default ${JSON.stringify({ kind: "pack", toolkits: [misspelt] })}`,
    };
    expect(await messageOf(pack)).toMatch(/toolkit a of a.mjs.*tasks.*"files"/s);
  });

  test("is proposed where nothing is found, and a check of nothing is no pass", async () => {
    const cwd = folder(LAYOUT);
    expect((await cli("tasks", { cwd })).stderr).toMatch(
      /plan.md comes nearest.*tasks: \{ files: "plan.md", ids: 'PAY-/s,
    );
    const { code, stderr } = await cli("trace --check", { cwd });
    expect([code, stderr]).toEqual([
      3,
      expect.stringContaining(`requirements: { files: "brief.md", ids: 'REQ-RF-\\d+' }`),
    ]);
  });
});

test("a reader may give tasks", async () => {
  const read =
    '(text) => ({ headings: [], tasks: text.trim().split("\\n").map((row, at) => ({ line: at + 1, end_line: at + 1, label: "", text: row.slice(2), done: row[0] === "x" })) })';
  const files = {
    [CONFIG]: { prompt: { plugins: ["./a.mjs"] } },
    "a.mjs": `export default { kind: "pack", readers: [{ name: "todo", files: "todo.txt", read: ${read} }] }`,
    "todo.txt": "x Dig\n- Fill\n- Fence\n",
  };
  expect([await openIn(files), await nextIn(files)]).toEqual([["Fill", "Fence"], "- Fill"]);
});

const card = (fields) => `---\n${fields.replaceAll(", ", "\n")}\n---\n\nWork.\n\n- [ ] T009 A step\n`;
const master = (status) =>
  JSON.stringify(
    {
      master: {
        tasks: [
          {
            id: 1,
            title: "Pond",
            status: "pending",
            subtasks: [
              { id: 1, title: "Dig", status },
              { id: 2, title: "Fill", status: "pending", dependencies: [1] },
            ],
          },
        ],
      },
    },
    null,
    2,
  );
const GSD = ".planning/phases/01-pond/01-01-";
const element = (name) => `<task type="auto">\n  <name>${name}</name>\n</task>\n\n`;

/** Each has the task Dig, and the change that finishes it. */
test.each([
  [
    "a table",
    { "plan.md": table("ID | Task | Status", "GL-1 | Dig | Todo") },
    { "plan.md": table("ID | Task | Status", "GL-1 | Dig | Shipped") },
  ],
  ["a plan's box", { "plan.md": "- [ ] Dig\n" }, { "plan.md": "- [x] Dig\n" }],
  [
    "Backlog.md",
    { "backlog/tasks/a.md": card("id: task-1, title: Dig, status: To Do") },
    { "backlog/tasks/a.md": card("id: task-1, title: Dig, status: Done") },
  ],
  [
    "Spec Kitty",
    {
      "kitty-specs/1-a/tasks/WP01.md": card("work_package_id: WP01, title: Dig, lane: planned"),
      "kitty-specs/1-a/tasks.md": "- [ ] T001 Repeat\n",
    },
    { "kitty-specs/1-a/tasks/WP01.md": card("work_package_id: WP01, title: Dig, lane: done") },
  ],
  [
    "task-master",
    { ".taskmaster/tasks/tasks.json": master("pending") },
    { ".taskmaster/tasks/tasks.json": master("done") },
  ],
  ["GSD", { [`${GSD}PLAN.md`]: element("Task 1: Dig") }, { [`${GSD}SUMMARY.md`]: "### Task 1: Dig\n\nDug.\n" }],
  [
    "BMAD",
    { "_bmad-output/spec-a.md": "---\nstatus: draft\n---\n## Tasks\n\n- `a.js` -- Dig\n" },
    { "_bmad-output/spec-a.md": "---\nstatus: done\n---\n## Tasks\n\n- `a.js` -- Dig\n" },
  ],
  [
    "Agent OS",
    { ".agent-os/specs/a/tasks.md": "- [ ] 1. Dig\n", ".agent-os/instructions/a.md": "## Tasks\n\n- [ ] 1. Sample\n" },
    { ".agent-os/specs/a/tasks.md": "- [x] 1. Dig\n" },
  ],
])("a task of %s is next, and a diff finishes it", async (_, before, after) => {
  const cwd = repository(before);
  const { context, tasks } = await loadProject({ cwd });
  expect((await context([], { next: true })).items[0].focus).toMatch(/^(?!.*Fill).*Dig/s);
  write(cwd, after);
  const done = (await tasks()).tasks.filter(({ done }) => done);
  expect(done.map(({ text }) => text)).toEqual([expect.stringContaining("Dig")]);
  expect((await context([], { base: "HEAD" })).work.tasks).toEqual([{ seed: done[0].seed, by: "ticked" }]);
});

test("only what was meant as a task is one", async () => {
  expect(
    await openIn({
      "specs/a/tasks.md":
        "- [ ] 1. Parent\n  - [x] 1.1 Child\n- [ ] 2. Real\n- [ ] {{TITLE}}\n\n## Hours\n\n- Task 2: two\n",
      "specs/a/plan.md": "### Task 1: Planned\n\n- [ ] A step\n",
      "docs/sprint-report.md": "### Task 1: Reported\n\nIt went well.\n",
    }),
  ).toEqual(["2. Real"]);
});

test.each([
  table("ID | Task | Status", "T1 | A | Cancelled", "T2 | B | Blocked", "T3 | RIGHT | Todo"),
  table("ID | Task | Depends on | Status", "T1 | A | T2 | Todo", "T2 | RIGHT | | Todo"),
  "- [ ] 1. A\n  - [x] 1.1 B\n  - [ ]* 1.2 Optional\n- [ ] 2. RIGHT\n",
  '- [ ] 1. A\n- [ ] 2. RIGHT\n\n```json\n{ "waves": [{ "tasks": ["2"] }, { "tasks": ["1"] }] }\n```\n',
])("the next task is the first that can be started: %#", async (text) => {
  expect(await nextIn({ ".kiro/specs/a/tasks.md": text })).toContain("RIGHT");
});

test("requirements are read as people write them", async () => {
  const { trace } = await project({
    "docs/system_requirements.md": `- **REQ_4**: Stop.\n- **FR-001**: Go.\n- **FR-002**: Turn.\n- **FR-002**: Brake hard.\n- ~~**FR-003**: Fly high.~~\n- **FR-004a**: Left.\n- **FR-004b**: Right.\n\n<!-- FR-009 -->\n`,
    "tasks.md": "- [ ] T1 All (REQ_4, FR-001/002, FR-004a/b)\n",
    "test_car.py": "def test_fr_001_goes():\n    pass\n",
  });
  const { requirements, gaps } = await trace();
  expect(Object.fromEntries(requirements.map(({ id, links }) => [id, links.map(({ kind }) => kind).join()]))).toEqual({
    REQ_4: "task",
    "FR-001": "task,test",
    "FR-002": "task",
    "FR-003": "",
    "FR-004a": "task",
    "FR-004b": "task",
  });
  expect(gaps.map(({ kind, line }) => [kind, line])).toEqual([["duplicate_id", 4]]);
});

test.each([
  ["src/.claude/rules/a.md", "", true],
  ["web/.claude/rules/a.md", "", false],
  [".claude/rules/a.md", 'paths: ["*.js"]', false],
  [".claude/rules/a.md", 'paths: ["web/**", "!*.snap"]', false],
  [".cursor/rules/a.mdc", "globs: *.js", false],
  [".cursor/rules/a.mdc", "globs: **/*.js", true],
  [".cursor/rules/a.md", "alwaysApply: true", false],
  [".github/instructions/notes.md", 'applyTo: "**"', false],
])("the rule %s with %j holds for src/a.js: %s", async (file, front, holds) => {
  const { context } = await project({
    "tasks.md": "- [ ] T1 Edit src/a.js\n",
    [file]: `${front && `---\n${front}\n---\n`}Use tabs.\n`,
  });
  expect((await context([], { next: true })).items.some(({ via }) => via === "rule")).toBe(holds);
});
