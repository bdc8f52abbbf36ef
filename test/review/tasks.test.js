import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadProject } from "iori-prompt/project";
import { expect, test } from "vitest";
import { cli, cliError, cliJson, cliText, commit, folder, git, repository, write } from "../helpers/index.js";
import { connect } from "../helpers/mcp.js";
import { CAPPED, SHOP, TASKS } from "../helpers/shop.js";

const SPEC = "specs/001-refunds/spec.md";
const onBranch = (files, start = repository(SHOP)) => {
  git(start, "switch", "--quiet", "--create", "work");
  return write(start, files);
};
const contextOf = (cwd, args = "") => cliJson(`context --base main ${args}`, { cwd });
const citedIn = ({ items }) =>
  items.flatMap(({ file, sections }) =>
    sections.flatMap((each) => (each.cited_by ? `${file}:${each.start_line} ${each.cited_by}` : [])),
  );

test("a diff that ticks a task does that task, and what the task cites is cited", async () => {
  const cwd = onBranch({ [TASKS]: SHOP[TASKS].replace("[ ] T002", "[x] T002"), "src/other.js": "other();\n" });
  const bundle = await contextOf(cwd);
  expect(bundle.work).toEqual({ kind: "diff", tasks: [{ seed: `${TASKS}#T002`, by: "ticked" }] });
  expect(bundle.seed_ids).toEqual([]);
  expect(citedIn(bundle)).toContain(`${SPEC}:6 FR-002`);
});

test("to reword a task that was done ticks nothing", async () => {
  const done = SHOP[TASKS].replace("[ ] T002", "[x] T002");
  const cwd = onBranch({ [TASKS]: done.replace("Announce", "Report") }, repository({ ...SHOP, [TASKS]: done }));
  expect((await contextOf(cwd)).work.tasks).toEqual([]);
});

test("else its task is guessed, and is shown as a guess", async () => {
  const cwd = onBranch(CAPPED, commit(repository({ "a.txt": "a" }), SHOP));
  expect((await contextOf(cwd)).work.tasks[0]).toEqual({ seed: `${TASKS}#T001`, by: "guessed" });
  const { stdout, stderr } = await cli("prompt --base main", { cwd });
  expect(stderr).toContain(`as a guess, the diff does "${TASKS}#T001"`);
  expect(stdout).toMatch(/never be larger than.*only a guess/s);
});

test("a fix that does no task gets none, and a task beside a diff stays a task", async () => {
  const cwd = onBranch({ "src/colour.css": "body { margin: 0 }\n" }, commit(repository({ "a.txt": "a" }), SHOP));
  expect((await contextOf(cwd)).work.tasks).toEqual([]);
  expect((await contextOf(cwd, `${TASKS}#T001`)).work).toEqual({ kind: "task" });
});

test("a diff that edits a requirement gets what cites it, in its own feature alone", async () => {
  const cited = citedIn(await contextOf(onBranch({ [SPEC]: SHOP[SPEC].replace("larger than", "over half") })));
  expect(cited).toContain(`${TASKS}:3 the diff's edit of FR-001`);
  expect(cited.filter((row) => row.includes("002-stock") && row.includes("edit"))).toEqual([]);
});

test("a base takes in what is committed, changed or new since the merge base, and nothing else", async () => {
  const cwd = commit(onBranch({}, repository({ ...SHOP, ".gitignore": "*.tmp" })), { "committed.js": "one();\n" });
  git(cwd, "switch", "--quiet", "main");
  commit(cwd, { "later.js": "later();\n" });
  git(cwd, "switch", "--quiet", "work");
  git(cwd, "config", "diff.noprefix", "true");
  write(cwd, {
    ...CAPPED,
    "新しい file.js": "refund();",
    "skip.tmp": "x",
    "latin.js": Buffer.from("caf\xe9\n", "latin1"),
  });
  const { stdout, stderr } = await cli("prompt --base main", { cwd });
  expect(stdout.match(/(?<=^\+\+\+ b\/).*/gm)).toEqual(["committed.js", "src/orders.js", "新しい file.js"]);
  expect(stderr).toContain('left out of the diff: "latin.js (not UTF-8)"');
  const { context, prompt } = await loadProject({ cwd });
  expect((await prompt(await context([], { base: "main" }))).context_markdown).toContain("+refund();");
  expect(await (await connect(cwd)).call("get_context", { base: "main" })).toContain("never be larger");
});

test("one file of a given diff that is not UTF-8 is left out", async () => {
  const change = (file, row) => `--- a/${file}\n+++ b/${file}\n@@ -1 +1 @@\n-old\n+${row}\n`;
  const input = Buffer.concat([
    Buffer.from(change("a.js", "caf\xe9"), "latin1"),
    Buffer.from(change("b.js", "refund('返金')")),
  ]);
  const { stdout, stderr } = await cli("prompt --diff -", { cwd: folder(SHOP), input });
  expect(stdout).toContain("+refund('返金')");
  expect(stderr).toContain("a.js (not UTF-8)");
});

test("each fault of a base has a clear error", async () => {
  const cwd = repository(SHOP);
  expect(await cliError("prompt --base mian", { cwd })).toMatch(/no branch or commit "mian"\n.*"main"/);
  expect(await cliError("prompt --base main", { cwd })).toContain('nothing has changed since "main"');
  expect(await cliError("prompt --base=--output=x", { cwd })).toContain("begins with a dash");
  expect(await cliError("prompt --base main", { cwd: folder(SHOP) })).toContain("a base needs git");
  expect(await cliError("prompt --base main", { cwd, env: { PATH: "" } })).toContain("git is not installed");
  git(cwd, "switch", "--quiet", "--orphan", "apart");
  expect(await cliError("prompt --base main", { cwd: commit(cwd, SHOP, "Apart") })).toContain("no commit in common");
});

test("to make the diff starts no program that the repository names", async () => {
  const cwd = onBranch(
    CAPPED,
    repository({ ...SHOP, ".gitattributes": "*.js diff=d\n*.txt filter=f", "safe.txt": "a" }),
  );
  writeFileSync(join(cwd, "safe.txt"), "b");
  writeFileSync(join(cwd, ".git/ran"), "");
  for (const key of ["filter.f.clean", "diff.d.textconv", "diff.d.command", "diff.external"])
    git(cwd, "config", key, `echo ${key} > ran.txt; cat`);
  git(cwd, "config", "filter.f.required", "true");
  expect(await cliText("prompt --base main", { cwd })).toContain("Math.min");
  expect(git(cwd, "ls-files", "--others")).toBe("");
});
