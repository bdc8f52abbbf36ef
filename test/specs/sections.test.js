import fc from "fast-check";
import { IoriPromptError } from "iori-prompt";
import { expect, test } from "vitest";
import { SEEDED } from "../helpers/arbitrary.js";
import { CONFIG, project, rejection, write } from "../helpers/index.js";

async function read(text, more, options) {
  const { context } = await project({ "a.md": text, ...more });
  return (await context(["a.md"], options)).items[0];
}
const bodies = ({ sections }) => sections.map(({ rule_id, body }) => [rule_id, body]);

test.each([
  ["a heading in a fence", "```\n## No\n```"],
  ["nested fences", "````md\n```\n## No\n```\n## No\n````"],
  ["a heading in a comment", "<!--\n## No\n-->"],
  ["a heading in a quote or in code", "> ## No\n\n    ## No"],
  ["a special token", "<|endoftext|>"],
  ["a deeper heading", "### Inner\ntext"],
])("%s stays in its section", async (_, body) => {
  expect(bodies(await read(`## One\n\n${body}\n\n## Two\nend\n`))).toEqual([
    ["one", body],
    ["two", "end"],
  ]);
});

test.each([
  ["setext headings", "Title\n=====\nintro\n\nOne\n---\ntext\n"],
  ["closed headings", "# Title #\nintro\n## One ##\ntext"],
  ["a BOM and CRLF", "\uFEFF---\r\ntitle: Title\r\n---\r\nintro\r\n## One\r\ntext\r\n"],
  ["CR alone", "---\rtitle: Title\r---\rintro\r## One\rtext\r"],
  ["a blank line and a comment first", "\n---\n# note\ntitle: Title\n--- \nintro\n## One\ntext\n\n---\n".slice(0, -5)],
  ["an ID before the title", "---\nid: A-1\n...\n# [A-1] Title\nintro\n## One\ntext"],
])("reads %s", async (_, text) => {
  expect(await read(text)).toMatchObject({
    title: "Title",
    sections: [
      { rule_id: "preamble", heading: "", body: "intro" },
      { rule_id: "one", heading: "## One", body: "text" },
    ],
  });
});

test("a file with no heading is one section, and a rule that opens it is no front matter", async () => {
  const text = "---\n\nJust some words.\n\n---\n\nMore.";
  expect(await read(text)).toMatchObject({ id: "a", title: "a", sections: [{ body: text }] });
});

test.each([
  ["11. Acceptance Criteria（受け入れ条件）", "acceptance_criteria"],
  ["要件の概要（Summary）", "summary"],
  ["🎯 **User Scenarios** & Testing *(mandatory)*", "user_scenarios_testing"],
  ["２．背景", "背景"],
])("the heading %s is named %s", async (heading, name) => {
  expect(bodies(await read(`## ${heading}\nx`))).toEqual([[name, "x"]]);
});

test("a long section is split at deeper headings and then between items, and loses no text", async () => {
  const list = Array.from({ length: 90 }, (_, n) => `- item ${n} ${"word ".repeat(18)}\n  - nested`).join("\n");
  const { sections } = await read(`## Big\n\n### Small\nx\n\n### List\n${list}\n`);
  expect(sections.map(({ heading }) => heading)).toEqual(["## Big", "### Small", "### List", "", ""]);
  expect(sections.every(({ rule_id, body }) => rule_id === "big" && body.length <= 4096)).toBe(true);
  const parts = sections.slice(2).map(({ body }) => body);
  expect([parts.join("\n"), parts.every((part) => part.startsWith("- item"))]).toEqual([list, true]);
});

test("status comes from front matter, else from a Status section", async () => {
  expect((await read("---\nstatus: draft\n---\n## Status\nOld")).status).toBe("draft");
  expect((await read("# T\n## Status\n\nAccepted\n\nSince May.")).status).toBe("Accepted");
});

test.each([
  [
    "the older",
    {
      [CONFIG]: { paths: { section_schema_path: "s.yaml" } },
      "s.yaml": { rules: [{ id: "brief", heading: { text: "概要" }, tool_source: true }] },
    },
  ],
  [
    "the newer",
    {
      ".iori-spec/config.yaml": "",
      ".iori-spec/sections/spec_sections_registry.yaml": {
        sections: [{ section_id: "brief", heading: "概要", include_in: ["pack"] }],
      },
    },
  ],
])("%s section schema names sections, and filters only when asked", async (_, files) => {
  const names = async (options) =>
    (await read("## 1. 概要\nx\n## Rest\ny", files, options)).sections.map((s) => s.rule_id);
  expect([await names(), await names({ sections: "schema" })]).toEqual([["brief", "rest"], ["brief"]]);
});

test("a section schema that is gone is a warning", async () => {
  const { context, warnings } = await project({ [CONFIG]: { paths: { section_schema_path: "s.yaml" } }, "a.md": "x" });
  await context(["a"]);
  expect(warnings).toEqual([expect.stringContaining("s.yaml does not exist")]);
});

test("a file that is not UTF-8 is a warning with its line, and an error only if it is asked for", async () => {
  const { context, warnings } = await project({ "a.md": "x", "bad.md": Buffer.from([0x41, 0x0a, 0x8e, 0x64]) });
  expect((await context(["a"])).seed_ids).toEqual(["a"]);
  expect(warnings).toEqual([expect.stringMatching(/not UTF-8.*bad.md:2/s)]);
  expect((await rejection(context(["bad"]))).message).toContain("not UTF-8");
});

test.each([
  ["broken front matter", "---\nid: [\n---\nKEPT", "bad.md:3"],
  ["a colon in a value", "---\ntitle: Step 1: dig\n---\nKEPT", "needs quotes"],
  ["open front matter", "---\nid: x\n\nKEPT", "never closed"],
  ["JavaScript for front matter", "---\nid: !!js/function 'f'\n---\nKEPT", "not valid YAML"],
  ["broken TOML", "+++\ntitle = \n+++\nKEPT", "not valid TOML"],
])("a file with %s loses its fields, with a warning, and keeps its text", async (_, content, reason) => {
  const { context, warnings } = await project({ "bad.md": content });
  expect((await context(["bad"])).items[0].sections[0].body).toContain("KEPT");
  expect(warnings).toEqual([expect.stringContaining(reason)]);
});

test("TOML front matter is read", async () => {
  expect(await read('+++\nid = "T-1"\ntitle = "Tides"\nstatus = "draft"\n+++\nText.')).toMatchObject({
    ...{ id: "T-1", title: "Tides", status: "draft" },
    sections: [{ body: "Text.", start_line: 6 }],
  });
});

test.each([
  ["text between two rules", "---\n\n# Pay\n\nLimit: 500\n\n---\n", "Limit: 500"],
  ["an H1 that says more than the title", "---\ntitle: Pay\n---\n# Pay (withdrawn)\nx", "# Pay (withdrawn)"],
  ["a description", "---\ntitle: Pay\ndescription: >\n  Settles bills\nkind: x\n---\nx", "Settles bills"],
])("%s is not lost", async (_, text, kept) => {
  expect((await read(text)).sections.map(({ heading, body }) => heading + body).join()).toContain(kept);
});

test("any front matter and links give a context or an IoriPromptError", async () => {
  const pieces = [
    ...["---\n", "...\n", "\n", "  ", "- ", ": ", "[", "]", "{", "}", '"', "&a ", "*a", "? ", "<<", "~", "\r", "\t"],
    ...[
      "id",
      "title",
      "trace",
      "requires",
      "doc",
      "read_next",
      "status",
      "kind",
      "__proto__",
      "constructor",
      "15",
      "b",
    ],
    ...["## ", "# ", "[x](", ")", "b.md", "../", "/", "%", "%00", "%E3", "\\", "#", "<", ">", "```", "仕様", "😀"],
  ];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 14 }).map((some) => some.join(""));
  const key = fc.constantFrom("id", "title", "trace", "requires", "doc", "status");
  const { root, context, prompt } = await project({ "b.md": "[a](a.md)" });
  let built = 0;
  const holds = async (name, value, body, hasFrontMatter) => {
    write(root, { "a.md": hasFrontMatter ? `---\n${name}: ${value}\n---\n${body}` : `${body}\n[x](${value})` });
    try {
      built += Number((await prompt(await context(["a.md", "b.md"]))).user !== "");
    } catch (error) {
      if (!(error instanceof IoriPromptError)) throw error;
    }
  };
  const numRuns = Number(process.env.FUZZ_RUNS ?? 600);
  await fc.assert(fc.asyncProperty(key, text, text, fc.boolean(), holds), { ...SEEDED, numRuns });
  expect(built).toBeGreaterThan(numRuns / 2);
});
