import fc from "fast-check";
import { buildPromptBundle } from "iori-prompt";
import { expect, test } from "vitest";
import { markdownText, SEEDED } from "../helpers/arbitrary.js";
import { CONTEXT, item, project, write } from "../helpers/index.js";

const saved = fc.record({ text: markdownText, front: fc.constantFrom("", "---\nkind: x\n---\n"), crlf: fc.boolean() });

test("each line with text is in exactly one section or is the title, and each line number is true", async () => {
  const { root, context } = await project({});
  const holds = async ({ text, front, crlf }, query) => {
    const whole = `${front}${text}\n\nboat\n`;
    write(root, { "a.md": crlf ? `\uFEFF${whole.replaceAll("\n", "\r\n")}` : whole });
    const [{ sections, title }] = (await context(["a"], { query })).items;
    const rest = whole.split("\n").fill("", 0, front.split("\n").length - 1);
    for (const { heading, body, start_line, end_line } of sections) {
      const own = rest.slice(start_line - 1, end_line).join("\n");
      expect(own.endsWith(body)).toBe(true);
      // What is left is the heading, which may be written with marks or with a line under it.
      expect(own.slice(0, own.length - body.length).replace(/[#=\s-]/g, "")).toBe(heading.replace(/[#=\s-]/g, ""));
      rest.fill("", start_line - 1, end_line);
    }
    expect(["", title.replace(/[#=\s-]/g, "")]).toContain(rest.join("").replace(/[#=\s-]/g, ""));
  };
  await fc.assert(fc.asyncProperty(saved, fc.constantFrom(undefined, "boat"), holds), { ...SEEDED, numRuns: 200 });
});

const FILE = `---
id: P-1
---
# Pier

## Rules

### Mooring

Tie up at the cleat.

#### Storms

Double the lines.

### Fishing

Not at night.

### Diving

Never.
`;

test("the cited renderer gives each run's lines and trail, and each hole's lines and headings", async () => {
  const { context, prompt } = await project({ "pier.md": FILE });
  const preset = { name: "a", extends: "default.answer", renderer: "cited" };
  expect((await prompt(await context([], { query: "storms" }), { preset })).context_markdown).toBe(
    "<!-- P-1 -->\n# [P-1] Pier\nFile: pier.md\n\n[lines 6-14]\n## Rules\n\n### Mooring\n\nTie up at the cleat.\n\n" +
      "#### Storms\n\nDouble the lines.\n\n[… 16-22 omitted: Fishing, Diving]",
  );
  expect((await prompt(await context([], { query: "diving" }))).context_markdown).toContain(
    "[lines 20-22 under Rules]\n### Diving",
  );
});

test("a renderer's gap may be a function of the hole", async () => {
  const { context, prompt } = await project({ "pier.md": FILE });
  const gap = ({ item, start_line, end_line, headings }) => `(${item.id} ${start_line}-${end_line} ${headings})`;
  const preset = { name: "p", userTemplate: "x", renderer: () => ({ gap }) };
  expect((await prompt(await context([], { query: "storms" }), { preset })).context_markdown).toMatch(
    /\(P-1 16-22 Fishing,Diving\)$/,
  );
});

test("with no line numbers, cited is markdown, and no preset asks for file:line", () => {
  const [cited, markdown] = ["cited", "markdown"].map((renderer) =>
    buildPromptBundle(CONTEXT, { preset: { name: "p", extends: "default.review", renderer } }),
  );
  expect([cited.context_markdown, cited.system]).toEqual([markdown.context_markdown, markdown.system]);
  expect(cited.system).not.toContain("file:line");
});

test("another tool's fields of the same names stay unknown fields", () => {
  const sections = [{ rule_id: "a", heading: "A", body: "x", score: "high", trail: "a/b" }];
  expect(buildPromptBundle({ work: "mine", items: [item("S", sections)] }).context_items).toHaveLength(1);
});
