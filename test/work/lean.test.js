// What a task's prompt brings first, and where it stops. Each right answer has a plausible rival.
import { toText } from "iori-prompt";
import { loadProject } from "iori-prompt/project";
import { expect, test } from "vitest";
import { commit, project, repository } from "../helpers/index.js";

const others = (name) =>
  Array.from(
    { length: 30 },
    (_, n) => `export function ${name}${n}(row) {\n${`  row.cells[${n}] = ${name}(row, ${n});\n`.repeat(9)}}\n`,
  ).join("\n");
const among = (name, text) => `${others(name)}\n${text}\n${others(`${name}Again`)}`;

async function promptFor(files, seeds, options, maxTokens) {
  const { context, prompt, warnings } = await project(files);
  const bundle = await prompt(await context(seeds, options), { maxTokens });
  return { text: toText(bundle), bundle, warnings };
}

/** The files of code that the first task gets, the best first. */
async function codeInOrder(cwd) {
  const { items } = await (await loadProject({ cwd })).context(["specs/a/tasks.md#T1"], { withCode: true });
  const bestOf = ({ sections }) => Math.max(...sections.map(({ score = 0 }) => score));
  const code = items.filter(({ via }) => via === "code");
  return code.sort((a, b) => bestOf(b) - bestOf(a)).map(({ file }) => file);
}

test("a task gets the definition of its name, the callers and the tests, and not the rest of their files", async () => {
  const { text } = await promptFor(
    {
      "specs/a/tasks.md": "- [ ] T1 Let `quoteFare` give children half price\n",
      "src/money.js": among("paint", "export function quoteFare(zone) {\n  return zone * 120;\n}\n"),
      "src/kiosk.js": among("sweep", "export function sell(zone) {\n  return printer.emit(quoteFare(zone));\n}\n"),
      "test/money.test.js": 'test("rounds", () => expect(round(1.5)).toBe(2));\n',
      "test/kettle.test.js": 'test("boils", () => expect(boil()).toBe(100));\n',
    },
    ["specs/a/tasks.md#T1"],
    { withCode: true },
  );
  for (const part of ["return zone * 120;", "printer.emit(quoteFare(zone))", 'test("rounds"'])
    expect(text).toContain(part);
  for (const part of ["row.cells[12]", 'test("boils"']) expect(text).not.toContain(part);
});

test("a file that the cited requirement names beats one that was only changed lately", async () => {
  const cwd = repository({
    "specs/a/tasks.md": "- [ ] T1 Raise the limit (FR-001)\n",
    "specs/a/spec.md": "# A\n\n- **FR-001**: The limit in `lib/one.js` must be twelve.\n",
    "lib/one.js": "open(10);\n",
    "lib/two.js": "draw();\n",
  });
  commit(cwd, { "lib/two.js": "draw(2);\n" });
  expect((await codeInOrder(cwd))[0]).toBe("lib/one.js");
});

test("a file with the task's words beats one that was only changed lately", async () => {
  const cwd = repository({
    "specs/a/tasks.md": "- [ ] T1 Sound the horn before the ferry leaves the quay\n",
    "src/one.js": "export function depart(ferry) {\n  ferry.horn.sound();\n  ferry.leave(quay);\n}\n",
    "src/two.js": "export const colour = 1;\n",
  });
  commit(cwd, { "src/two.js": "export const colour = 2;\n" });
  expect((await codeInOrder(cwd))[0]).toBe("src/one.js");
});

const FERRY = {
  "specs/001-ferry/spec.md": `# Ferry

### User Story 1 - Buy a ticket

A rider buys a ferry ticket at the kiosk.

### User Story 2 - Frame a ticket

A collector hangs an old ticket on the wall.

## Requirements

- **FR-001**: A ticket must have a serial.
`,
  "specs/001-ferry/plan.md": `# Plan

## Traceability

| what | where |
|---|---|
| FR-001 | the counter of the press |

## Colours

The hull is blue.
`,
  "specs/001-ferry/tasks.md": `# Tasks

## Phase 1

- [ ] T001 [US1] Print a serial on each ferry ticket (FR-001)

## Phase 2

- [ ] T002 [US2] Varnish each ferry ticket with a serial

## Parallel Example

Print a ferry ticket and its serial side by side.
`,
};

test("with room to spare, a task has the design's line on its requirement, and no other work", async () => {
  const { text } = await promptFor(FERRY, ["specs/001-ferry/tasks.md#T001"], {}, 16_000);
  for (const part of ["must have a serial", "the counter of the press", "A rider buys"]) expect(text).toContain(part);
  for (const part of ["Varnish", "side by side", "The hull is blue"]) expect(text).not.toContain(part);
});

test("a feature that is about checklists has a design too, and a checklist is none", async () => {
  const files = Object.fromEntries(
    Object.entries(FERRY).map(([file, text]) => [file.replace("001-ferry", "001-checklist"), text]),
  );
  files["specs/001-checklist/checklists/ux.md"] = "# Review\n\n- Is the wording clear? (FR-001)\n";
  const { context } = await project(files);
  const sections = (await context(["specs/001-checklist/tasks.md#T001"])).items.flatMap((item) => item.sections);
  const scoreOf = (part) => sections.find(({ body }) => body.includes(part))?.score ?? 0;
  expect(scoreOf("the counter of the press")).toBeGreaterThanOrEqual(0.5);
  expect(scoreOf("Is the wording clear")).toBeLessThan(0.5);
});

test("with no budget given, a task's prompt stays within one of its own", async () => {
  const notes = Array.from(
    { length: 400 },
    (_, n) => `## Press ${n}\n\nPress ${n} must print a serial on each ferry ticket of line ${n}.\n`,
  );
  const files = {
    "specs/001-ferry/tasks.md": "- [ ] T001 Print a serial on each ferry ticket\n",
    "specs/001-ferry/spec.md": notes.join("\n"),
  };
  const { total } = (await promptFor(files, ["specs/001-ferry/tasks.md#T001"])).bundle.metadata.tokens;
  expect([total > 4000, total <= 8000]).toEqual([true, true]);
});

test("a question that nothing answers says so, and gets only a few guesses", async () => {
  const pages = Object.fromEntries(
    Array.from({ length: 20 }, (_, n) => [`specs/p${n}.md`, `# Pier ${n}\n\nThe ferry stops at pier ${n}.\n`]),
  );
  const asked = (query) => promptFor(pages, [], { query }, 8000);
  const weak = await asked("ferry payroll pension deductions");
  expect(weak.warnings.join()).toMatch(/no passage answers this well.*payroll/s);
  expect(weak.bundle.context_items).toHaveLength(5);
  const sound = await asked("where does the ferry stop?");
  expect(sound.warnings.join()).not.toContain("answers");
  expect(sound.bundle.context_items.length).toBeGreaterThan(5);
});

test("a file's ending is no name, the end of a longer name is no call, and a chained call is no definition", async () => {
  const { context } = await project({
    "specs/a/tasks.md": "- [ ] T1 Let `quote` read `fares.toml`\n",
    "src/money.kt": "fun quote(zone: Int): Int {\n  return 120\n}\n",
    "src/parse.kt": "val toml = Reader()\n",
    "src/kiosk.kt": "fun sell(zone: Int) {\n  quote(zone).getOrElse {\n    return\n  }\n}\n",
    "tools/cards.sh": "write_quote() {\n  echo card\n}\n",
  });
  const { items } = await context(["specs/a/tasks.md#T1"], { withCode: true });
  const opened = items.flatMap(({ file, reasons = [] }) =>
    reasons.flatMap((reason) => (/^(?:defines|calls) /.test(reason) ? `${file} ${reason}` : [])),
  );
  expect(opened.sort()).toEqual(["src/kiosk.kt calls quote", "src/money.kt defines quote"]);
});

test("a rule that two agents' files both have comes once", async () => {
  const rule =
    "# Rules\n\nKeep each commit small, run the whole suite before you push, and never leave a warning unread.\n";
  const { text } = await promptFor({ ...FERRY, "AGENTS.md": rule, "CLAUDE.md": rule }, [
    "specs/001-ferry/tasks.md#T001",
  ]);
  expect(text.match(/Keep each commit small/g)).toHaveLength(1);
});

test("a name at the end of an emphasis is found, and a toolkit's log in a file of rules stays out", async () => {
  const { text } = await promptFor(
    {
      "specs/a/tasks.md": "- [ ] T1 Halve the price\n  - _Boundary: quoteFare_\n",
      "CLAUDE.md": "# Rules\n\nKeep commits small.\n\n## Recent Changes\n\n- 004-harbour: Added a lamp\n",
      "src/money.js": among("paint", "export function quoteFare(zone) {\n  return zone * 120;\n}\n"),
    },
    ["specs/a/tasks.md#T1"],
    { withCode: true },
  );
  for (const part of ["return zone * 120;", "Keep commits small"]) expect(text).toContain(part);
  expect(text).not.toContain("Added a lamp");
});

test("a short requirement comes with its scenarios, and a long one or a cited criterion by itself", async () => {
  const scenario = (name, words) => `#### Scenario: ${name}\n\n- **THEN** ${words}\n\n`;
  const { search, context } = await project({
    "specs/a/spec.md": [
      "# Kiln\n\n### Requirement: Cooling\n\nThe kiln SHALL cool slowly.\n\n",
      scenario("Glaze", "the damper stays shut"),
      "### Requirement: Firing\n\nThe kiln SHALL heat evenly.\n\n",
      scenario("Bisque", "it climbs ".repeat(140)),
      scenario("Raku", "the tongs are ready"),
    ].join(""),
    "specs/b/requirements.md":
      "# Wheel\n\n### Requirement 1\n\nA story.\n\n#### Acceptance Criteria\n\n1. It spins.\n2. It stops.\n",
    "specs/b/tasks.md": "- [ ] 1. Add a brake\n  - _Requirements: 1.2_\n",
  });
  const bestFor = async (query) => (await search(query)).hits[0];
  expect(await bestFor("damper")).toMatchObject({ start_line: 3, end_line: 9 });
  expect(await bestFor("tongs")).toMatchObject({ start_line: 19, end_line: 21 });
  const { items } = await context(["specs/b/tasks.md#1"]);
  const cited = items.flatMap(({ sections }) => sections).filter(({ cited_by }) => cited_by?.includes("1.2"));
  expect(cited.map(({ body }) => body)).toEqual(["2. It stops."]);
});

test("a named file that has room for little is shown by its code, however long its imports are", async () => {
  const imports = (name) =>
    Array.from({ length: 40 }, (_, n) => `import { ${name}${n} } from "./${name}-${n}.js";\n`).join("");
  const { context } = await project({
    "specs/a/tasks.md": "- [ ] T1 Sort the ferry timetable in `src/port.js`\n",
    "src/port.js": `${imports("anchor")}\n${imports("ferryTimetable")}\n${among("paint", "export function board() {\n  return ferry.rows;\n}\n")}`,
  });
  const { items } = await context(["specs/a/tasks.md#T1"], { withCode: true });
  const passages = items.find(({ stands_in_for }) => stands_in_for).sections;
  expect(passages.filter(({ score }) => score === 1).map(({ body }) => body)).toEqual([
    expect.stringContaining("export function"),
  ]);
});

test("a keyword before a bracket is no name whose definition is wanted", async () => {
  const { text } = await promptFor(
    {
      "specs/a/tasks.md": "- [ ] T1 Add `Trigger(callback func())` to `debounce.go`\n",
      "debounce.go": "package watch\n",
      "signals.go": "package main\n\nvar stop = run()\n\nfunc trap() {\n\tgo func() {\n\t\tdrain()\n\t}()\n}\n",
    },
    ["specs/a/tasks.md#T1"],
    { withCode: true },
  );
  expect(text).toContain("package watch");
  expect(text).not.toContain("drain()");
});

test("a task gets its design's section on each of its names", async () => {
  const words = "a timer, a duration, a mutex, a callback, a trailing edge and a pending trigger";
  const { text } = await promptFor(
    {
      "specs/a/tasks.md": `- [ ] T1 Give \`watch.go\` ${words}, and a \`Pace\`\n`,
      "specs/a/design.md": `# Design\n\n## Watcher\n\nIt has ${words}.\n\n## Logs\n\nOne line each.\n\n## Pace (new)\n\nEager or lazy.\n`,
      "watch.go": "package watch\n",
    },
    ["specs/a/tasks.md#T1"],
    { withCode: true },
  );
  expect(text).toContain("Eager or lazy.");
  expect(text).not.toContain("One line each.");
});

test("a task gets nothing of another feature's list, however alike their phases are", async () => {
  const list = (feature) =>
    `# Tasks\n\n## Foundational Blocking Prerequisites\n\nFirst for ${feature}.\n\n### Steps\n\n- [ ] T1 Start ${feature}\n`;
  const { text } = await promptFor(
    { "specs/a/tasks.md": list("watching"), "specs/b/tasks.md": list("billing") },
    ["specs/a/tasks.md#T1"],
    {},
    8000,
  );
  expect(text).toContain("First for watching.");
  expect(text).not.toContain("billing");
});
