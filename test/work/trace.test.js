import { join } from "node:path";
import { loadProject } from "iori-prompt/project";
import { expect, test } from "vitest";
import { cli, cliError, cliJson, cliText, commit, folder, git, repository, write } from "../helpers/index.js";
import { connect } from "../helpers/mcp.js";
import { SHOP, TASKS } from "../helpers/shop.js";

const SPEC = "specs/001-refunds/spec.md";
const ticked = (...labels) => ({
  [TASKS]: labels.reduce((text, label) => text.replace(`[ ] ${label}`, `[x] ${label}`), SHOP[TASKS]),
});
const cwd = commit(repository(SHOP), {
  ...ticked("T002"),
  "src/mailer.js": "// FR-002\n",
  "test/mailer.test.js": "run();\n",
});
commit(cwd, { "src/shelf.py": "# FR-001\n", "src/loose.js": "x();\n// FR-001, and NFR-002\n" });

const rowsOf = ({ requirements }) =>
  requirements.map(({ id, file, links }) => [
    `${file} ${id}`,
    links.map((link) => `${link.kind} ${link.file}:${link.line} ${link.by}${link.ambiguous ? "?" : ""}`),
  ]);
const traced = async (args, root = cwd) => Object.fromEntries(rowsOf(await cliJson(`trace ${args}`, { cwd: root })));

test("each link says how it is known", async () => {
  expect(await traced("FR-002")).toEqual({
    [`${SPEC} FR-002`]: [
      `task ${TASKS}:4 cites`,
      "code src/mailer.js:1 commit",
      "code src/mailer.js:1 cites",
      "test test/mailer.test.js:1 commit",
    ],
  });
  const { trace } = await loadProject({ cwd });
  expect((await trace("FR-002")).requirements[0]).toMatchObject({
    start_line: 6,
    end_line: 6,
    links: [{ done: true }, {}, {}, {}],
  });
  expect(await (await connect(cwd)).call("trace", { target: "FR-002" })).toContain(`which ticked ${TASKS}:4`);
});

test("a mention goes to the feature that its file belongs to, and else is ambiguous", async () => {
  expect(await traced("FR-001")).toEqual({
    [`${SPEC} FR-001`]: [`task ${TASKS}:3 cites`, "code src/orders.js:1 names", "code src/loose.js:2 cites?"],
    "specs/002-stock/spec.md FR-001": [
      "task specs/002-stock/tasks.md:3 cites",
      "code src/shelf.py:1 names",
      "code src/shelf.py:1 cites",
      "code src/loose.js:2 cites?",
    ],
  });
  expect(Object.keys(await traced("002-stock#FR-001"))).toEqual(["specs/002-stock/spec.md FR-001"]);
  expect(await cliError("trace FR-009", { cwd })).toContain("is not a requirement, feature, source file or definition");
});

test("a source file has its tasks and requirements", async () => {
  const result = await cliJson("trace test/mailer.test.js", { cwd });
  expect(result.requirements.map(({ id }) => id)).toEqual(["FR-002"]);
  expect(result.tasks).toMatchObject([{ file: TASKS, line: 4, done: true, by: "commit" }]);
});

test("a commit that ticks many tasks, or changes many files, links nothing", async () => {
  const many = Object.fromEntries(Array.from({ length: 20 }, (_, n) => [`src/m${n}.js`, "m();\n"]));
  const list = Array.from({ length: 6 }, (_, n) => `- [ ] T10${n} Step ${n} (FR-002)\n`).join("");
  const own = commit(repository(SHOP), { ...ticked("T002"), ...many });
  commit(commit(own, { [TASKS]: ticked("T002")[TASKS] + list }), {
    [TASKS]: ticked("T002")[TASKS] + list.replaceAll("[ ]", "[x]"),
    "src/one.js": "one();\n",
  });
  expect(Object.values(await traced("FR-002", own))[0].filter((row) => !row.startsWith("task"))).toEqual([]);
});

test("a feature has its gaps, which --check fails on", async () => {
  const own = folder({ ...SHOP, [TASKS]: `${ticked("T004")[TASKS]}- [ ] T005 Round it (FR-077)\n` });
  const { code, stdout, stderr } = await cli("trace specs/001-refunds --check --format json", { cwd: own });
  expect([code, JSON.parse(stdout).gaps.map(({ kind, file, line }) => `${kind} ${file}:${line}`)]).toEqual([
    3,
    [`no_task ${SPEC}:7`, `missing_file ${TASKS}:6`, `dangling_reference ${TASKS}:7`],
  ]);
  expect(stderr).toContain("There is no git history");
  expect(await cliText("trace 002-stock --check", { cwd: own })).toMatch(
    /\| FR-001 A shelf must .*\| 0\/1 +\| 1 +\| - /,
  );
});

test("where tasks never cite requirements, that is said once", async () => {
  const { gaps, notes } = await cliJson("trace", {
    cwd: repository({ [SPEC]: SHOP[SPEC], [TASKS]: "- [ ] T1 Do it\n" }),
  });
  expect([gaps, notes]).toEqual([[], [expect.stringContaining("never cite")]]);
});

test("a shallow clone says what it cannot know", async () => {
  const shallow = join(folder(), "clone");
  git(cwd, "clone", "--quiet", "--depth", "1", `file://${cwd}`, shallow);
  const result = await cliJson("trace FR-002", { cwd: shallow });
  expect(result.notes).toEqual([expect.stringContaining("shallow")]);
  expect(result.requirements[0].links.map(({ by }) => by)).toEqual(["cites", "cites"]);
});

test("a diff gives what rests on an edited or removed requirement and was not touched", async () => {
  const own = commit(repository(SHOP), {
    "src/mailer.js": "// FR-002\n",
    "src/book.js": "// FR-003\n",
    "test/mailer.test.js": "// FR-002\n",
  });
  write(own, {
    [SPEC]: SHOP[SPEC].replace("by mail", "by letter").replace(/.*FR-003.*\n/, ""),
    "src/mailer.js": "// FR-002\npost();\n",
    "src/orders.js": "",
  });
  expect(await traced("--base HEAD", own)).toEqual({
    [`${SPEC} FR-002`]: [`task ${TASKS}:4 cites`, "test test/mailer.test.js:1 cites"],
    [`${SPEC} FR-003`]: ["code src/book.js:1 cites"],
  });
  write(own, { [SPEC]: SHOP[SPEC] });
  expect(await traced("--base HEAD", own)).toEqual({ [`${SPEC} FR-002`]: ["code src/mailer.js:1 cites"] });
});

test.each([
  [
    "Kiro",
    "k/requirements.md",
    "### Requirement 1\n\n#### Acceptance Criteria\n\n1. One\n2. Two\n",
    "Requirements: 1.2",
    "1.2",
  ],
  ["Japanese Kiro", "k/requirements.md", "### 要件 3: 返金\n\n1. 一\n2. 二\n", "要件 3.2", "3.2"],
  [
    "OpenSpec",
    "openspec/specs/pay/spec.md",
    "### Requirement: Quick refund\n\nIt SHALL.\n",
    "Requirement: Quick refund",
    "Quick refund",
  ],
  ["a story", "stories/1-2-pay.md", "# Pay\n\n## Acceptance Criteria\n\n1. One\n2. Two\n", "(AC: 2)", "AC 2"],
  ["a long ID", "k/spec.md", "- **FR-011-202**: One\n- **FR-011-203**: Two\n", "see FR-011-203.", "FR-011-203"],
])("the requirements of %s are traced", async (_, file, text, mention, id) => {
  const rows = await traced(
    "",
    folder({ [file]: text.replaceAll("\n", "\r\n"), "pay.go": `package pay\r\n// ${mention}\r\n` }),
  );
  expect(Object.entries(rows).filter(([, links]) => links.length > 0)).toEqual([
    [`${file} ${id}`, ["code pay.go:2 cites"]],
  ]);
});

test("the page has no script, and a spec's text stays text in it, less its keys", async () => {
  const token = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
  const page = await cliText("trace --format html", {
    cwd: folder({ ...SHOP, [SPEC]: `- **FR-001**: <script>x</script> ${token}` }),
  });
  expect(page).toContain("&lt;script&gt;x&lt;/script&gt; [REDACTED]");
  expect(page).not.toContain("<script");
  expect(page).toContain(`task <code>${TASKS}:3</code> cites it (open)`);
});

test("show finds a definition with no file named, and search puts it first", async () => {
  const features = Array.from({ length: 5 }, (_, n) => [`specs/00${n + 3}-x/spec.md`, "- **FR-002**: Other.\n"]);
  const own = folder({
    ...SHOP,
    ...Object.fromEntries(features),
    "notes.md": "FR-002 and FR-002 and FR-002, of FR-002.",
  });
  expect(await cliText("show FR-003", { cwd: own })).toContain(`${SPEC}:7  Requirements\n- **FR-003**`);
  const { hits } = await cliJson("search FR-002 --limit 6", { cwd: own });
  expect(hits.map(({ text }) => text.slice(0, 12))).toEqual(Array(6).fill("- **FR-002**"));
});

test("the page of a diff shows the links that the diff changes too, and does not call them unknown", async () => {
  const own = write(repository({ "a.txt": "" }), {
    "specs/f/spec.md": "# F\n\n- **FR-009**: Doors shut.\n",
    "specs/f/tasks.md": "- [x] T001 Shut the door in door.js (FR-009)\n",
    "door.js": "shut(); // FR-009\n",
  });
  const [{ links, touched }] = (await cliJson("trace --base main", { cwd: own })).requirements;
  expect([links, touched.map(({ kind }) => kind)]).toEqual([[], expect.arrayContaining(["task", "code"])]);
  expect(await cliText("trace --base main --format html", { cwd: own })).toMatch(
    /task <code>specs\/f\/tasks.md:1<\/code> cites it \(done\), and the diff changes it too/,
  );
});
