import { linkSync } from "node:fs";
import { join } from "node:path";
import { countTokens as plainCount } from "gpt-tokenizer/encoding/o200k_base";
import { countTokens } from "iori-prompt/tokenizer";
import { expect, test } from "vitest";
import { CONFIG, cliError, cliJson, folder, item } from "../helpers/index.js";

const MIB = 1024 * 1024;
const env = { NODE_OPTIONS: "--max-old-space-size=400" };
const many = (text, count) => Array(count).fill(text).join(",");
const BOMB = Array.from({ length: 12 }, (_, n) => `a${n}: &a${n} [${many(n ? `*a${n - 1}` : "x", 9)}]\n`).join("");
const template = (text) => ({
  [CONFIG]: "prompt: { plugins: [./p] }",
  "p/a/preset.yaml": "",
  "p/a/user.njk": text,
  "a.md": "x",
});

test.each([
  ["a large spec", { "a.md": "x".repeat(9 * MIB) }, "8 MiB"],
  ["a spec of many lines", { "a.md": "- a\n".repeat(MIB) }, "100,000 lines"],
  [
    "a list nested thousands deep",
    { "a.md": Array.from({ length: 2500 }, (_, n) => `${"  ".repeat(n)}- a\n`).join("") },
    "indent",
  ],
  ["a large template", template("x".repeat(2 * MIB)), "1 MiB"],
  ["an alias bomb in the config", { [CONFIG]: BOMB }, "1,000,000 values"],
  ["one in front matter", { ...template("x"), "a.md": `---\n${BOMB}---\n` }, "1,000,000 values"],
  ["one of text", { [CONFIG]: `a: &a ${"x".repeat(MIB)}\nb: [${many("*a", 999)}]` }, "64 MiB of text"],
  ["an alias of itself", { [CONFIG]: "a: &a [*a]" }, "100 levels"],
  ["deep YAML", { [CONFIG]: "[".repeat(MIB) }, "nesting"],
  ["a deep template", template("{% if true %}".repeat(30_000)), "nests too deeply"],
  [
    "a huge loop",
    template(`{% set l = [${many(1, 999)}] %}${"{% for a in l %}".repeat(4)}${"{% endfor %}".repeat(4)}`),
    "work",
  ],
  ["a text that doubles", template(`{% set s = "x" %}${"{% set s = s ~ s %}".repeat(60)}`), "work"],
  [
    "a long glob",
    { ...template("x"), [CONFIG]: { prompt: { plugins: ["./p"], context: { exclude: "a*".repeat(40_000) } } } },
    "glob",
  ],
])("%s is refused by name", async (_, files, limit) => {
  const cwd = folder({ ...template("x"), ...files });
  expect(await cliError("prompt a --preset a", { cwd, env })).toContain(limit);
});

test("so is a large input, and a context of millions of faults is refused for the first", async () => {
  expect(await cliError("prompt", { input: " ".repeat(65 * MIB), env })).toContain("64 MiB");
  expect(await cliError("prompt", { input: `{"items": [${many("{}", 2_000_000)}]}`, env })).toContain(
    "items[0].id is missing",
  );
});

test("so is a tree of too many files", async () => {
  const cwd = folder({ 0: "x", 1: "x" });
  for (let n = 0; n <= 100_000; n++) linkSync(join(cwd, `${n % 2}`), join(cwd, `${n}.md`));
  expect(await cliError("context 5.md", { cwd, env })).toContain("100,000 files");
});

test.each(["a", "[", "[a](b.md)"])("a line of megabytes of %s is a section that does not fit", async (text) => {
  const cwd = folder({ "a.md": `## Summary\nShort.\n## Long\n${text.repeat((6 * MIB) / text.length)}]` });
  expect((await cliJson("prompt a --max-tokens 800", { cwd, env })).metadata.dropped).toMatchObject([
    { rule_id: "long" },
  ]);
});

test("a spec of very many sections is fitted", async () => {
  const sections = Array.from({ length: 60_000 }, (_, n) => ({ rule_id: `r${n}`, heading: "## H", body: "Text." }));
  const { metadata } = await cliJson("prompt --max-tokens 2000", { input: { items: [item("S", sections)] }, env });
  expect(Math.round(metadata.tokens.total / 100)).toBe(20);
});

test.each(["Words, and  more. ", "日本語の行。\n\n  /path\n", "iVBORw0KGgo4AAA+Su/"])(
  "a long text of %j is counted exactly",
  (text) => {
    expect(countTokens(text.repeat(20_000))).toBe(plainCount(text.repeat(20_000)));
  },
);
