import { expect, test } from "vitest";
import { CONFIG, project, rejection } from "../helpers/index.js";

const spec = (front, text = "") => `---\n${front}\n---\n## Summary\nBrief.\n## More\n${text}`;
const plain = (id) => spec(`id: ${id}`, "Detail.");

async function reasons(files, seed, options) {
  const { context, warnings } = await project(files);
  const { items } = await context([seed], options);
  return {
    warnings,
    found: items.map(({ id, via, distance, sections }) => `${id} ${via} ${distance} ${sections.length}`),
  };
}

test("strong links bring the whole neighbour, and weak ones its lead", async () => {
  const front = "id: S-1\ntrace:\n  req: [T-1, { id: T-2 }]\ndoc: { read_next: [sub/n.md], see_also: [W-1] }";
  const prose =
    "[a](<sub/my file.md#top>) [b](%E4%BB%95%E6%A7%98.md)、W-2を参照。`sub/w.md`\n```\nNO-1\n```\n[l](LICENSE.md)";
  const { found, warnings } = await reasons(
    {
      "s.md": spec(front, prose),
      ...Object.fromEntries(["T-1", "T-2", "W-1", "W-2", "NO-1"].map((id) => [`${id}.md`, plain(id)])),
      ...{ "sub/n.md": plain("N"), "sub/my file.md": plain("L"), "仕様.md": plain("J"), "sub/w.md": plain("W") },
      ...{ "b.md": spec("id: B", "[s](s.md)"), "README.md": "[s](s.md)", "LICENSE.md": "x" },
    },
    "S-1",
  );
  expect(found).toEqual([
    "S-1 seed 0 2",
    ...["T-1 trace 1 2", "T-2 trace 1 2", "N trace 1 2", "L link 1 2", "J link 1 2"],
    ...["W-1 mention 1 1", "W-2 mention 1 1", "W mention 1 1", "B backlink 1 1"],
  ]);
  expect(warnings).toEqual([]);
});

const CYCLE = { "req/a.md": "[b](../if/b.md)", "if/b.md": "[c](c) [a](a.md)", "tests/c.md": "[a](/req/a.md)" };

test.each([
  [{ depth: 0 }, []],
  [{}, ["b link 1 1", "c backlink 1 1"]],
  [{ depth: 9 }, ["b link 1 1", "c link 2 1"]],
  [{ roles: ["test"] }, ["c backlink 1 1"]],
])("a cycle of links with %j", async (options, neighbours) => {
  expect((await reasons(CYCLE, "a", options)).found).toEqual(["a seed 0 1", ...neighbours]);
});

test("numbers in front matter name files of the same folder, and one that dangles is a warning", async () => {
  const files = { "p/rfc-9.md": spec("requires: 1, 0020, 77"), "p/rfc-1.md": "x", "p/rfc-20.md": "x", "q/q-1.md": "x" };
  expect(await reasons(files, "9")).toEqual({
    found: ["rfc-9 seed 0 2", "rfc-1 trace 1 1", "rfc-20 trace 1 1"],
    warnings: ['p/rfc-9.md links to "77", which cannot be found'],
  });
});

test("a feature's folder is a relation, and the root is none", async () => {
  const files = {
    "f/tasks.md": "x",
    "f/api/calls.md": "x",
    "f/plan.md": "x",
    "f/spec.md": "x",
    "design.md": "x",
    "z.md": "x",
  };
  expect((await reasons(files, "tasks")).found).toEqual([
    "tasks seed 0 1",
    "spec sibling 1 1",
    "plan sibling 1 1",
    "calls sibling 1 1",
  ]);
  expect((await reasons(files, "design")).found).toEqual(["design seed 0 1"]);
});

test("only the ten specs that link most to the seed come back", async () => {
  const files = Object.fromEntries(Array.from({ length: 12 }, (_, n) => [`n${n}.md`, "[s](s.md) ".repeat(n + 1)]));
  const { found } = await reasons({ "s.md": "x", ...files }, "s");
  expect([found.length, found[1], found[10]]).toEqual([11, "n11 backlink 1 1", "n2 backlink 1 1"]);
});

test("always files and attachments have distance 0, and a fence longer than any inside", async () => {
  const { context } = await project({
    [CONFIG]: { prompt: { context: { always: ["guide/*.md"] } } },
    ...{ "s.md": "x", "guide/g.md": "x", "h.md": "x", "src/[id].ts": "````\r\ncode\r\n", "empty.ts": "" },
  });
  const { items } = await context(["s"], {
    always: ["h.md"],
    attach: ["src/[id].ts", { name: "diff", text: "--- a" }],
  });
  expect(items.map(({ id, via, distance }) => `${id} ${via} ${distance}`)).toEqual([
    "s seed 0",
    "g always 0",
    "h always 0",
    "src/[id].ts attached 0",
    "diff attached 0",
  ]);
  expect(items[3]).toMatchObject({ role: "code", sections: [{ body: "`````ts\n````\ncode\n`````" }] });
  expect((await rejection(context(["s"], { attach: ["empty.ts"] }))).message).toContain("empty.ts is empty");
  expect((await rejection(context(["s"], { attach: ["*.py"] }))).message).toContain('no file matches "*.py"');
});

test("maxTokens bounds the sum of the estimates", async () => {
  const { context } = await project({ "s.md": spec("trace: [N]", "word ".repeat(50)), "n.md": plain("N") });
  const { items, approx_tokens_total, max_tokens } = await context(["s"], { maxTokens: 10 });
  expect([items.map(({ sections }) => sections.length), approx_tokens_total, max_tokens]).toEqual([[1, 1], 8, 10]);
});

const DOC = "Text.";

test.each([
  ["a wiki link", "[[Drone Comb#Cells|the drones]]", { "hive/Drone Comb.md": DOC }, "hive/Drone Comb.md"],
  ["a link to a folder", "[it](smoker/)", { "smoker/README.md": DOC, "smoker/z.md": DOC }, "smoker/README.md"],
  ["a percent-encoded link", "[it](Q%26A.md)", { "Q&A.md": DOC }, "Q&A.md"],
  ["a link in another letter case", "[it](sub/Notes.MD)", { "sub/notes.md": DOC }, "sub/notes.md"],
  [
    "a link through a symbolic one",
    "[it](alias.md)",
    { "real.md": DOC, "alias.md": { symlink: "real.md" } },
    "real.md",
  ],
  ["a link in an HTML block", '<details>\n<a href="more.md">it</a>\n</details>', { "more.md": DOC }, "more.md"],
  ["an include of any type", "#[[file:src/units.ts]]", { "src/units.ts": DOC }, "src/units.ts"],
  ["a link to a contract", "[it](api.yaml)", { "api.yaml": "a: 1" }, "api.yaml"],
  ["a name in its own folder", "[it](guide.md)", { "guide.md": DOC, "x/guide.md": DOC }, "guide.md"],
  ["BMAD's context", "---\ncontext: ['{project-root}/docs/c.md']\n---\nx", { "docs/c.md": DOC }, "docs/c.md"],
])("%s is followed", async (_, text, files, file) => {
  const { context, warnings } = await project({ "s.md": text, ...files });
  expect([(await context(["s.md"])).items.map((each) => each.file), warnings]).toEqual([["s.md", file], []]);
});

test.each([
  ["[it](old/security.md)", "cannot be found"],
  ["[[Nowhere]]", "cannot be found"],
  ["[it](mine.md)", "is ignored by git"],
  ["#[[file:.env]]", "is ignored by git"],
  ["[it](../security.md)", "is outside the project root"],
  ["[it](draft.md)", "the config leaves it out"],
  ["https://example.com/?f=security.md `[[security]]` [code](main.ts)", undefined],
])("%s is not followed, and takes no namesake", async (text, cause) => {
  const { context, warnings } = await project({
    [CONFIG]: { prompt: { context: { exclude: "draft.md" } } },
    ...{ "s.md": text, "legacy/old/security.md": DOC, "mine.md": DOC, "draft.md": DOC, ".env": DOC },
    ".gitignore": "mine.md\n.env",
  });
  expect((await context(["s"])).items).toHaveLength(1);
  expect(warnings).toEqual(cause ? [expect.stringContaining(cause)] : []);
});
