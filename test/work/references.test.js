import { expect, test } from "vitest";
import { CONFIG, project } from "../helpers/index.js";

const SPEC = `# Ferry

### User Story 1 - Board

1. BOARD-A
2. BOARD-B

### User Story 2 - Land

LAND

## Rules

- **FR-001**: ONE
- **FR-002**: TWO
- **FR-011**: ELEVEN
- **FR-011a**: ELEVEN-A

| ID | Measure |
|---|---|
| SC-001 | FAST |
| SC-002 | CHEAP |
`;

const FILES = {
  "f/spec.md": SPEC,
  "f/requirements.md":
    "### Requirement 1\n\n#### Acceptance Criteria\n\n1. R-A\n2. R-B\n\n### 要件 3: 乗船\n\n1. R-C\n1. R-D\n",
  "f/quickstart.md": "## 6. Start\n\nSIX\n\n## 7. Stop\n\nSEVEN\n\n## Tide Gauge\n\nGAUGE\n",
  "g/spec.md": "- **FR-001**: OTHER\n- **FR-077**: FOREIGN",
  "g/plan.md": "x",
  ".specify/memory/constitution.md": "### I. Safe\n\nSAFE\n\n### II. Kind\n\nKIND\n",
  "docs/arch.md": "## Data Flow\n\nFLOW\n\n## AD-1: Queues\n\nQUEUES\n",
};

/** The words in capitals of the passages that a task cites. */
async function citedFor(tasks, name = "T1", files = FILES) {
  const { context, warnings } = await project({ ...files, "f/tasks.md": tasks });
  const cited = (await context([`f/tasks.md#${name}`])).items
    .flatMap(({ sections }) => sections)
    .filter((s) => s.cited_by);
  return { marks: cited.flatMap(({ body }) => body.match(/\b[A-Z]+(-[A-Z])?(?= \||$)/gm)).sort(), warnings };
}

test.each([
  ["FR-011a", "ELEVEN-A"],
  ["(FR-1, SC-002)", "CHEAP ONE"],
  ["FR-001–FR-002", "ONE TWO"],
  ["ＦＲ－００２を満たす", "TWO"],
  ["[US2]", "LAND"],
  ["US1/AC2", "BOARD-B"],
  ["\n  - _Requirements: 1.2_", "R-B"],
  ["\n  - \\_Requirements: 1.1, 3.2\\_", "R-A R-D"],
  ["\n  - _Requirements: Requirement 1, 3_", "R-A R-B R-C R-D"],
  ["\n  - _要件: 3.1_", "R-C"],
  ["Constitution II", "KIND"],
  ["as in section 7 of quickstart.md", "SEVEN"],
  ["as in `quickstart.md` §6", "SIX"],
  ["[it](quickstart.md#tide-gauge)", "GAUGE"],
  ["\n  - _Boundary: Tide Gauge_", "GAUGE"],
  ["[Source: docs/arch.md#Data Flow]", "FLOW"],
  ["AD-1", "QUEUES"],
  ["with UTF-8 and SHA256", ""],
])("a task that says %j cites %s", async (words, marks) => {
  expect(await citedFor(`- [ ] T1 Do it ${words}`)).toEqual({ marks: marks.split(" ").filter(Boolean), warnings: [] });
});

test("a story's task cites its own criteria", async () => {
  const story = "## Acceptance Criteria\n\n1. AA\n2. BB\n3. CC\n\n## Tasks\n\n- [ ] Task 1 (AC: 1, #3)\n";
  expect((await citedFor(story, "Task 1")).marks).toEqual(["AA", "CC"]);
});

test("what a parent cites counts, and what another task cites does not", async () => {
  const tasks = "- [ ] 4. Gate\n  - _Requirements: 1.1_\n- [ ] 4.1 Posts\n- [ ] 4.2 Hinge\n  - _Requirements: 1.2_\n";
  expect((await citedFor(tasks, "4.1")).marks).toEqual(["R-A"]);
});

test("another feature's ID is not taken, and what leads nowhere is a warning", async () => {
  expect(await citedFor("- [ ] T1 FR-077, Requirement 1.9")).toEqual({
    marks: [],
    warnings: ['the task at f/tasks.md:1 cites "Requirement 1.9", "FR-077", which cannot be found'],
  });
});

const viasOf = ({ items }) => Object.fromEntries(items.map(({ file, via }) => [file, via]));

test("a plain seed's reference brings that section of a weak neighbour", async () => {
  const { context, prompt } = await project({ ...FILES, "note.md": "Follow docs/arch.md#ad-1-queues." });
  const bundle = await context(["note"]);
  expect(viasOf(bundle)["docs/arch.md"]).toBe("mention");
  expect((await prompt(bundle)).context_markdown).toContain("QUEUES");
});

test("a delta brings the requirement that it changes, and no archived copy", async () => {
  const requirement = (text) => `### Requirement: Fares\n\n${text}\n`;
  const { context } = await project({
    "openspec/specs/pay/spec.md": `${requirement("A crown.")}\n### Requirement: Seats\n\nForty.`,
    "openspec/changes/c/specs/pay/spec.md": `## MODIFIED Requirements\n\n${requirement("Children travel free.")}`,
    "openspec/changes/c/tasks.md": "- [ ] 1.1 Let children travel free",
    "openspec/changes/archive/b/specs/pay/spec.md": requirement("Old."),
  });
  for (const seed of ["c/tasks#1.1", "c/specs/pay/spec"]) {
    const { items } = await context([seed]);
    expect(items.flatMap(({ sections }) => sections.flatMap((s) => (s.cited_by ? s.body : [])))).toEqual([
      expect.stringContaining("A crown."),
    ]);
  }
});

test("standing rules come by their inclusion, from outside the spec root too, with a budget or with none", async () => {
  const rule = (front) => `---\n${front}\n---\nBe brief.`;
  const { context, prompt } = await project({
    [CONFIG]: { paths: { spec_root: "specs" }, prompt: { context: { conventions: { rules: ["house/*.md"] } } } },
    "specs/tasks.md": "- [ ] T1 Paint `web/page.tsx`",
    "AGENTS.md": "Use tabs.",
    "house/style.md": "Be kind.",
    "openspec/config.yaml": "context: Node only.",
    ".kiro/steering/web.md": rule('inclusion: fileMatch\nfileMatchPattern: "**/*.tsx"'),
    ".kiro/steering/sql.md": rule('inclusion: fileMatch\nfileMatchPattern: "*.sql"'),
    ".kiro/steering/paint.md": rule("inclusion: manual"),
    "notes/paint.md": "Paint the page.",
  });
  const bundle = await context(["tasks#T1"]);
  expect(viasOf(bundle)).toEqual({
    "specs/tasks.md": "seed",
    ...{
      "AGENTS.md": "rule",
      "house/style.md": "rule",
      "openspec/config.yaml": "rule",
      ".kiro/steering/web.md": "rule",
    },
  });
  expect((await prompt(bundle, { maxTokens: 2000 })).context_markdown).toContain("Use tabs.");
  expect((await prompt(bundle)).context_markdown).toContain("Use tabs.");
});

test("contracts in a feature's folder, or linked, are specs whose IDs keep their extension", async () => {
  const { context, search } = await project({
    "f/spec.md": "See [the tables](../db/tables.sql).",
    "f/api.md": "x",
    "f/api.yaml": "paths:\n  /berths: {}",
    "db/tables.sql": "create table berths ();",
    "db/unlinked.sql": "create table berths_old ();",
  });
  expect((await context(["api"])).seed_ids).toEqual(["api"]);
  expect((await search("berths")).hits.map(({ id }) => id).sort()).toEqual(["api.yaml", "tables.sql"]);
});

test("a team's conventions add parts, archives and boilerplate", async () => {
  const conventions = { parts: ["brief"], archives: ["attic"], boilerplate: ["forms/**"] };
  const text = "Moor the barge.";
  const { context, search } = await project({
    [CONFIG]: { prompt: { context: { conventions } } },
    ...{ "attic/a.md": text, "forms/b.md": text, "x/brief.md": text, "x/other.md": "y" },
  });
  expect((await context(["x"])).seed_ids).toEqual(["brief"]);
  expect((await search("moor")).hits.map(({ id }) => id)).toEqual(["brief", "a", "b"]);
});

test("the specs of a project's second config are searched, and nothing else outside the spec root", async () => {
  const { search, context } = await project({
    [CONFIG]: { paths: { spec_root: "a" } },
    ".iori-spec/config.yaml": { inputs: { spec_roots: [{ root: "b" }] } },
    ...{ "a/x.md": "Tides.", "b/y.md": "Tides turn.", "c/z.md": "Tides ebb." },
  });
  expect((await search("tides")).hits.map(({ id }) => id).sort()).toEqual(["x", "y"]);
  expect((await context(["y"])).seed_ids).toEqual(["y"]);
});

test("a class of CSS is no reference that leads nowhere, though an ID in lower case is", async () => {
  const { context, warnings } = await project({
    "specs/a/spec.md": "# Fade\n\n- FR-001: It fades.\n- opacity-100 is the start.\n",
    "specs/a/tasks.md": "- [ ] T1 Fade to opacity-0, as fr-009 asks\n",
  });
  await context(["specs/a/tasks.md#T1"]);
  expect(warnings).toEqual([expect.stringContaining('cites "fr-009", which cannot be found')]);
});
