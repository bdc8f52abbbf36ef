import { execFileSync, spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { placesInFiles, splitDiff } from "../../src/core/diff/diff.ts";
import { referencesIn } from "../../src/engine/documents/references.ts";
import { COMMON_WORDS as CONVENTIONS } from "../../src/engine/toolkits/conventions.ts";
import { SEEDED } from "../helpers/arbitrary.js";
import { cliError, folder, project, rejection, write } from "../helpers/index.js";

const runs = (usual) => ({ ...SEEDED, numRuns: Number(process.env.FUZZ_RUNS ?? usual) });
const oneOf = (...pieces) => fc.constantFrom(...pieces);
const joined = (piece, maxLength, between = "") => fc.array(piece, { maxLength }).map((all) => all.join(between));

const taskLine = fc
  .tuple(
    oneOf("", "", "  ", "    ", "\t", "> "),
    oneOf("- ", "- ", "* ", "1. ", "2) ", "- 1. ", "- - ", "## ", "### ", "", "| ", "-\u3000"),
    oneOf("[ ] ", "[ ] ", "[x] ", "\\[ \\] ", "[ ]* ", "[-] ", "[]", "☐ ", "✅ ", "**[ ] ", "［ ］", ""),
    oneOf("T1 ", "T001 ", "T1: ", "1. ", "1.1 ", "1.10 ", "Task 2 ", "タスク１ ", "L2 ", "**T2** ", "", ""),
    joined(
      oneOf("Oil", " it", "#", ",", "`x`", "😀", "𠮷", "(", "\\", "|", "*", "[a](b.md)", "'", "-", "İ", ".", "ﬃ"),
      4,
    ),
  )
  .map((parts) => parts.join(""));
const taskFile = joined(
  fc.oneof({ arbitrary: taskLine, weight: 5 }, oneOf("", "| a | b |\n|---|---|", "```", "---", "## Notes")),
  8,
  "\n",
);

test("each task that is listed, in any text, is the one that its seed gives", async () => {
  const { root, tasks, context } = await project({});
  let listed = 0;
  const holds = async (text) => {
    const rows = `# Plan\n\n${text}\n`.split("\n");
    write(root, { "tasks.md": rows.join("\n") });
    const all = (await tasks()).tasks;
    expect(new Set(all.map(({ seed }) => seed)).size).toBe(all.length);
    for (const { seed, line } of all) {
      const { focus } = (await context([seed])).items[0];
      expect(focus.split("\n"), seed).toContain(rows[line - 1]);
      listed++;
    }
  };
  await fc.assert(fc.asyncProperty(taskFile, holds), runs(150));
  expect(listed).toBeGreaterThan(100);
});

const CITED = [
  ["FR-012", ["FR-012"]],
  ["ＦＲ－１２", ["FR-12"]],
  ["FR-001〜FR-003", ["FR-001", "FR-002", "FR-003"]],
  ["_Requirements: 1.2, 3.1-3.3_", ["1.2", "3.1", "3.2", "3.3"]],
  ["要件 4.1", ["4.1"]],
  ["[US3]", ["3"]],
  ["`docs/設計.md`", ["docs/設計.md"]],
  ["[x](a.md#the-end)", ["the-end"]],
  ["[[Pier#Rules]]", ["Rules"]],
  ["§7.2", ["7.2"]],
  ["Section 6 of b.md", ["6"]],
];
const noise = joined(
  oneOf("see", " ", "(", ")", "[", "]", "#", "%", "%E3", "\\", "*", "😀", "の", "\n", ":", "http://a.test/", "-", "`"),
  6,
);

test("a reference is found in any company", () => {
  const holds = (parts) => {
    const found = referencesIn(parts.map(([before, [text]]) => `${before}\n\n${text}\n\n`).join("and "), CONVENTIONS);
    const names = found.map(({ id, anchor, number, target }) => id ?? anchor ?? number ?? target);
    expect(names).toEqual(expect.arrayContaining(parts.flatMap(([, [, meant]]) => meant)));
  };
  fc.assert(fc.property(fc.array(fc.tuple(noise, oneOf(...CITED)), { maxLength: 4 }), holds), runs(1000));
});

test("a task of broken references still gives a context", async () => {
  const spec = "# S\n\n## 1. Rules\n\n### Requirement 1\n\n1. Moor.\n\n- **FR-001**: Tie up.\n";
  const { root, context } = await project({ "f/spec.md": spec });
  const piece = oneOf(
    ...[
      "FR-",
      "001",
      "99999999999999999999",
      "1.",
      "0",
      "-",
      " to ",
      "..",
      "Requirement ",
      "US",
      "/AC",
      "§",
      "Section ",
      " of ",
    ],
    ...[
      "spec.md",
      "../",
      "/",
      "#",
      "%",
      "%00",
      "[Source: ",
      "[[",
      "]]",
      "](",
      ")",
      "Principle ",
      "IV",
      "_Boundary: ",
      "_",
      ", ",
      "\\",
    ],
  );
  const holds = async (text) => {
    write(root, { "f/tasks.md": `- [ ] T1 Do ${text}\n` });
    const { items } = await context(["f/tasks.md#T1"], { query: `moor ${text}` });
    expect(items.map(({ file }) => file)).toEqual(["f/tasks.md", "f/spec.md"]);
  };
  await fc.assert(fc.asyncProperty(joined(piece, 10), holds), runs(200));
});

const name = fc
  .array(oneOf("a", "b", "b/c", " b/c", " ", '"', "\\", "設計", "é", "\t", "-", ".ts", "@@", "\x07"), {
    minLength: 1,
    maxLength: 4,
  })
  .map((parts) => `${parts.join("")}x`);
const content = joined(
  oneOf("one\n", "-- a/old\n", "++ b/new\n", "@@ -1 +1 @@\n", "diff --git a/x b/x\n", "\n", "\\ end", "\0"),
  6,
);
const changes = fc.uniqueArray(fc.tuple(name, fc.option(content), fc.option(content)), {
  minLength: 1,
  maxLength: 6,
  selector: ([file]) => file,
});

test("the files of a diff are those that git says, whatever their names and lines", () => {
  const cwd = folder();
  const git = (...args) => execFileSync("git", args, { cwd, encoding: "utf8" });
  git("init", "-q");
  const treeOf = (files) => {
    write(cwd, Object.fromEntries(files));
    git("add", "-A");
    for (const [file] of files) rmSync(join(cwd, file));
    return git("write-tree").trim();
  };
  const holds = (files, flags) => {
    const trees = [1, 2].map((side) =>
      treeOf(files.flatMap((each) => (each[side] === null ? [] : [[each[0], each[side]]]))),
    );
    const diff = git(...flags, ...trees);
    const { files: found } = splitDiff(diff);
    expect(found.map(({ file }) => file)).toEqual(
      git(...flags, "--name-only", "-z", ...trees)
        .split("\0")
        .slice(0, -1),
    );
    expect(found.map(({ text }) => `${text}\n`).join("")).toBe(diff);
  };
  const flags = oneOf(["diff"], ["diff", "--no-prefix"], ["diff", "-U0"], ["-c", "core.quotePath=false", "diff"]);
  fc.assert(fc.property(changes, flags, holds), runs(30));
});

test("a line of a plain diff is placed in its own file, though the lines look like a diff's", () => {
  const cwd = folder();
  const text = content.map((lines) => `${lines.replaceAll("\0", "")}\n`);
  const holds = (old, now, context) => {
    write(cwd, { "a/f.sql": old, "b/f.sql": `${now}last\n` });
    const { stdout } = spawnSync("diff", [`-rU${context}`, "a", "b"], { cwd, encoding: "utf8" });
    expect(splitDiff(stdout).files.map(({ file }) => file)).toEqual(["f.sql"]);
    const rows = stdout.split("\n");
    expect(placesInFiles(stdout)[rows.indexOf("+last")]).toEqual({ file: "f.sql", line: now.split("\n").length });
  };
  fc.assert(fc.property(text, text, oneOf(0, 3), holds), runs(150));
});

test.each([
  ['diff --git "a/a\\tb" "b/a\\tb"\nnew file mode 100644', "a\tb"],
  ["diff --git a/a b/c.png b/a b/c.png\nBinary files differ", "a b/c.png"],
  ["diff --git b/c.ts b/c.ts\n--- b/c.ts\n+++ b/c.ts\n@@ -1 +1 @@\n-a\n+b", "b/c.ts"],
  ["--- a.sql\n+++ a.sql\n@@ -1 +1 @@\n--- old\n+++ new\n@@ -9 +9 @@\n-a\n+b", "a.sql"],
])("the diff %j is of one file", (diff, file) => {
  expect(splitDiff(diff).files.map((change) => change.file)).toEqual([file]);
});

test("what is repeated without end is still read", async () => {
  const { tasks, context } = await project({ "tasks.md": `# Plan\n\n${"- [ ] T1 Moor\n".repeat(1000)}` });
  expect((await tasks()).tasks.at(-1).seed).toBe("tasks.md#L1002");
  const diff = `Moor${"\n".repeat(300_000)}_Boundary:${"\t".repeat(300_000)}\n--- a\n+++ a\n@@ -1 +1 @@\n-a\n+b\n`;
  expect((await context([], { diff })).items.map(({ file }) => file)).toContain("tasks.md");
});

test("a query or a diff that is over its limit is refused", async () => {
  const { root, context, search } = await project({ "a.md": "# A\n\nMoor.\n" });
  const query = ["moor ".repeat(10_000), "moor ".repeat(10_001)];
  const added = `+${"舟".repeat(100)}\n`.repeat(300);
  const diff = Array.from({ length: 100 }, (_, n) => `--- a${n}.js\n+++ a${n}.js\n@@ -0,0 +1,300 @@\n${added}`).join(
    "",
  );
  expect(await rejection(search(query))).toMatchObject({
    code: "LIMIT_EXCEEDED",
    message: "the query is over the limit of 100,000 characters for a query",
  });
  expect((await rejection(context([], { diff }))).code).toBe("LIMIT_EXCEEDED");
  expect(await cliError("prompt --diff -", { cwd: root, input: diff })).toContain("8 MiB for a diff");
});
