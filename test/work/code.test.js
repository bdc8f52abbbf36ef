import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sectionText, toText } from "iori-prompt";
import { loadProject } from "iori-prompt/project";
import { countTokens } from "iori-prompt/tokenizer";
import { expect, test } from "vitest";
import { cli, cliJson, cliText, commit, folder, git, project, repository, write } from "../helpers/index.js";
import { connect } from "../helpers/mcp.js";
import { REFUND, SHOP, TASKS } from "../helpers/shop.js";

const cwd = repository(SHOP);
const TOKEN = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;

/** The files of code in a prompt, each with why it came. */
async function codeFor(args, root = cwd) {
  const { specs } = await cliJson(`explain ${args} --with-code`, { cwd: root });
  const code = specs.filter(({ via, sections }) => via === "code" && sections.some(({ included }) => included));
  return Object.fromEntries(code.map(({ file, why }) => [file, why]));
}

test("each file says why it came", async () => {
  expect((await codeFor(`${TASKS}#T001`))["src/orders.js"]).toContain(`named by the task at ${TASKS}:3`);
  expect((await codeFor(`${TASKS}#T002`))["src/post.js"]).toContain("defines deliverNotice");
  expect((await codeFor(`${TASKS}#T003`))["test/post.test.js"]).toContain("tests src/post.js");
  expect((await codeFor(`${TASKS}#T004`))["src/routes/basket-route.js"]).toContain("matches route");
  expect((await codeFor("--query transport"))["src/post.js"]).toContain("matches transport");
});

test("a file that was changed with the feature comes, though it has none of its words", async () => {
  const own = repository(SHOP);
  expect(await codeFor(`${TASKS}#T002`, own)).not.toHaveProperty(["src/zed.go"]);
  commit(own, { "src/zed.go": "package zed\n", [TASKS]: SHOP[TASKS].replace("[ ]", "[x]") });
  expect((await codeFor(`${TASKS}#T002`, own))["src/zed.go"]).toContain("changed with this feature");
});

test("a named file comes whole where it fits, and else by its best passages", async () => {
  const sectionsAt = async (budget) =>
    (await cliJson(`prompt ${TASKS}#T001 --with-code --max-tokens ${budget}`, { cwd })).context_items.filter(
      ({ file }) => file === "src/orders.js",
    );
  expect(await sectionsAt(40_000)).toMatchObject([{ rule_id: "attachment", start_line: 1, end_line: 964 }]);
  const text = await cliText(`prompt ${TASKS}#T001 --with-code --max-tokens 1500`, { cwd });
  expect(text).toContain(REFUND.trim());
  expect(text).not.toContain("sweep20");
  expect(text).toContain("copied exactly from the code shown");
  const { stderr } = await cli(`prompt ${TASKS}#T001 --with-code --max-tokens 560`, { cwd });
  expect(stderr).toContain('no room for code that was asked for: "src/orders.js"');
});

test("a long function is cut, and each part says what it is inside", async () => {
  const steps = Array.from({ length: 150 }, (_, n) => `        tally_${n} = shelf.step(${n})\n${n % 5 ? "" : "\n"}`);
  steps[90] = "        nightly = count(shelf)\n";
  const own = folder({ ...SHOP, "src/stock.py": `class Stock:\n    def audit(self):\n${steps.join("")}` });
  const text = await cliText("prompt --query nightly --with-code --max-tokens 1200", { cwd: own });
  expect(text).toMatch(/\[lines \d+-\d+ under class Stock:? > def audit\(self\):?\]\n```py\n[^`]*nightly = /);
});

test.each(["\n", "\r\n"])("the promises hold with code, where lines end in %j", async (end) => {
  const files = Object.entries(SHOP).map(([file, text]) => [file, `\uFEFF${text.replaceAll("\n", end)}`]);
  const root = folder(Object.fromEntries(files));
  const { context, prompt } = await loadProject({ cwd: root });
  const gathered = await context([`${TASKS}#T001`], { withCode: true });
  for (const preset of ["default.codegen", { name: "x", extends: "default.codegen", renderer: "xml" }]) {
    for (const maxTokens of [1000, 3000, 9000]) {
      const bundle = await prompt(gathered, { preset, maxTokens });
      const code = bundle.context_items.filter(({ rule_id }) => rule_id === "code");
      expect(code).not.toEqual([]);
      for (const each of code) {
        const rows = SHOP[each.file].split("\n").slice(each.start_line - 1, each.end_line);
        expect(sectionText(bundle, each)).toBe(rows.join("\n"));
      }
      expect(countTokens(toText(bundle))).toBeLessThanOrEqual(maxTokens);
      expect(bundle.context_items.length + bundle.metadata.dropped.length).toBe(
        gathered.items.flatMap(({ sections }) => sections).length,
      );
      expect(await prompt(gathered, { preset, maxTokens })).toEqual(bundle);
    }
  }
});

test("the map says where the code is, in the CLI and to an agent", async () => {
  const row = "src/post.js:1-3  export function deliverNotice(address, text)";
  const text = await cliText(`prompt ${TASKS}#T002 --code-map --preset default.agent`, { cwd });
  expect(text).toContain(row);
  expect(text).not.toContain("transport.send");
  const { call } = await connect(cwd);
  expect(await call("get_context", { seeds: [`${TASKS}#T002`], code_map: true })).toContain(row);
  expect(await call("get_context", { seeds: [`${TASKS}#T002`], with_code: true })).toContain("transport.send");
  expect(await call("search_specs", { query: "transport", with_code: true })).toContain("src/post.js:1-3");
});

test("a diff gets what stands around its hunks, and the definitions of its names", async () => {
  const own = write(repository(SHOP), {
    "src/orders.js": SHOP["src/orders.js"].replace("\treturn pay", "\tdeliverNotice(order.buyer);\n\treturn pay"),
  });
  const { items } = await cliJson("context --diff - --with-code", { cwd: own, input: git(own, "diff", "-U0") });
  expect(items.filter(({ via }) => via === "code").map(({ file, reasons }) => [file, reasons[0]])).toEqual([
    ["src/orders.js", "changed by the diff"],
    ["src/post.js", "defines deliverNotice"],
  ]);
});

test("a search takes in code only where it is asked to", async () => {
  const filesFor = async (args) => (await cliJson(`search ${args}`, { cwd })).hits.map(({ file }) => file);
  expect(await filesFor("deliverNotice")).not.toContain("src/post.js");
  expect(await filesFor("deliverNotice --with-code")).toEqual(expect.arrayContaining(["src/post.js", TASKS]));
  expect(await filesFor("deliverNotice --with-code --in src")).toEqual(["src/post.js"]);
});

test("with no budget, a task has its standing rules", async () => {
  expect(await cliText(`prompt ${TASKS}#T002`, { cwd })).toContain("Keep money in whole cents.");
});

test("what is ignored, generated or unreadable does not come, and the unreadable is named", async () => {
  const use = "deliverNotice(buyer, refund, mail);";
  const own = write(repository(), {
    ...SHOP,
    ".gitignore": "local.js",
    ...Object.fromEntries(["local.js", "vendor/a.js", "a.min.js", ".env", "yarn.lock"].map((file) => [file, use])),
    "made.js": `// @generated\n${use}`,
    "packed.js": use.repeat(200),
    "long.js": use.repeat(150_000),
    "latin.js": Buffer.from(`// caf\xe9\n${use}`, "latin1"),
    "core.dump": Buffer.from([0, 1, 2]),
  });
  const { stdout, stderr } = await cli(`prompt ${TASKS}#T002 --with-code`, { cwd: own });
  expect(stdout).toContain("transport.send");
  expect(stdout).not.toContain(use);
  expect(stderr).toMatch(/did not search these files.*"core.dump", "latin.js", "long.js"/);
});

test("a shallow clone gives the same code as a folder with no git", async () => {
  const shallow = join(folder(), "clone");
  git(cwd, "clone", "--quiet", "--depth", "1", `file://${commit(repository(SHOP), { "a.txt": "x" })}`, shallow);
  expect(await codeFor(`${TASKS}#T002`, shallow)).toEqual(
    await codeFor(`${TASKS}#T002`, folder({ ...SHOP, "a.txt": "x" })),
  );
  expect(readFileSync(join(shallow, ".git/shallow"), "utf8")).not.toBe("");
});

test("a key in found code is masked, or with secrets: fail keeps its file out", async () => {
  const { context, warnings } = await project({ ...SHOP, "src/post.js": `${SHOP["src/post.js"]}login("${TOKEN}");\n` });
  const gather = async (secrets) => JSON.stringify(await context([`${TASKS}#T002`], { withCode: true, secrets }));
  expect(await gather()).toContain('login(\\"[REDACTED]');
  expect(await gather("fail")).not.toContain("transport.send");
  expect(warnings).toContain("left out src/post.js, which holds a key or a password");
});

test("our own config and presets are no code of the project's", async () => {
  const { context } = await project({
    "tasks.md": "- [ ] T1 Lock the keypad",
    "keypad.js": "export function lockKeypad() {}\n",
    "prompts/a/preset.yaml": "description: lock the keypad",
    "prompts/a/user.njk": "Lock the keypad.",
    "iori_spec_config.yaml": "project: { name: lock the keypad }",
  });
  const { items } = await context(["tasks.md#T1"], { withCode: true });
  expect(items.map(({ file }) => file)).toEqual(["tasks.md", "keypad.js"]);
});

test("a task that names a long file of tests gets its top, its best test and the code under test, and no other tests", async () => {
  const check = (name) =>
    `test("${name}", () => {\n${"  expect(open(shelf).count).toBe(shelf.count);\n".repeat(10)}});\n`;
  const checks = Array.from({ length: 40 }, (_, n) =>
    check(n === 20 ? "an empty crate is refused" : `shelf ${n} opens`),
  );
  const own = repository({
    "specs/001-depot/tasks.md": "- [ ] T001 Add a test for an empty crate in test/depot.test.js\n",
    "test/depot.test.js": `import { open } from "../src/depot.js";\n\n${checks.join("\n")}`,
    "src/depot.js": "export function open(shelf) {\n  return shelf;\n}\n",
    "src/crate.js": "export const isEmpty = (crate) => crate.length === 0;\n",
    "test/crate.test.js": check("an empty crate"),
  });
  const code = await codeFor("specs/001-depot/tasks.md#T001", own);
  expect(code["src/depot.js"]).toContain("is tested by test/depot.test.js");
  const text = await cliText("prompt specs/001-depot/tasks.md#T001 --with-code --max-tokens 16000", { cwd: own });
  for (const part of ["import { open }", "an empty crate is refused"]) expect(text).toContain(part);
  expect(text).not.toContain("shelf 30 opens");
  expect(code["test/crate.test.js"] ?? "").not.toMatch(/tests src|test to go by/);
});

test("git's history is read with no trace in the temporary folder, even by a run that fails, and with no such folder", async () => {
  const own = repository(SHOP);
  commit(own, { "src/zed.go": "package zed\n", [TASKS]: SHOP[TASKS].replace("[ ]", "[x]") });
  const TMPDIR = folder();
  const failed = await cli("prompt nowhere#T001 --with-code", { cwd: own, env: { TMPDIR } });
  expect([failed.code, readdirSync(TMPDIR).filter((name) => name.startsWith("iori"))]).toEqual([2, []]);
  const text = await cliText(`explain ${TASKS}#T002 --with-code`, { cwd: own, env: { TMPDIR: "/dev/null/none" } });
  expect(text).toMatch(/src\/zed\.go.*changed with this feature/);
});
