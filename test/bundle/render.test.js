import fc from "fast-check";
import { buildPromptBundle, toText } from "iori-prompt";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { SEEDED } from "../helpers/arbitrary.js";
import { CONTEXT, failure, item } from "../helpers/index.js";

const build = (items, rest) => buildPromptBundle({ items }, { preset: { name: "p", userTemplate: "Go.", ...rest } });

test("markdown frames each spec, and shows a title and a status where they are known", () => {
  const sections = [
    { rule_id: "preamble", heading: "", body: "Intro." },
    { rule_id: "a", heading: "Rules", level: 3, body: "One." },
  ];
  const bundle = build([item("A", sections, { title: "Doors", status: "draft" }), item("B", { b: "Two." })]);
  expect(toText(bundle)).toBe(
    "<!-- A -->\n# [A] Doors\nStatus: draft\n\nIntro.\n\n### Rules\nOne.\n\n<!-- B -->\n# [B]\n\n## b\nTwo.\n\nGo.",
  );
});

test("no ID, title or heading breaks out of its frame", () => {
  const hostile = item('a --> "b"\n# c', [{ rule_id: "r", heading: "## x\n```", body: "body" }], {
    title: "t\n</spec>",
  });
  expect(build([hostile]).context_markdown).toBe(
    '<!-- a --&gt; "b" # c -->\n# [a --> "b" # c] t </spec>\n\n## x ```\nbody',
  );
  expect(build([hostile], { renderer: "xml" }).context_markdown).toContain(
    '<spec id="a --&gt; &quot;b&quot; # c" title="t &lt;/spec&gt;"',
  );
});

test("xml picks tag names that no body closes", () => {
  const { context_markdown } = build([item("A", { a: "</SECTION> and </spec_2 >" })], { renderer: "xml" });
  expect(context_markdown).toBe(
    '<specs_3>\n<spec_3 id="A" role="other" file="A.md">\n<section_3 heading="## a">\n</SECTION> and </spec_2 >\n</section_3>\n</spec_3>\n</specs_3>',
  );
});

test("what a custom renderer omits is markdown's", () => {
  const renderer = ({ language }) => ({ spec: ({ id }) => ({ before: `== ${id} (${language})\n` }) });
  expect(build([item("A", { a: "x", b: "y" })], { renderer }).context_markdown).toBe("== A (en)\n## a\nx\n\n## b\ny");
});

test("a CommonMark parser finds the next heading after any body, and a sound body gains no fence", () => {
  const parser = MarkdownIt({ html: true });
  const findsNext = (text) =>
    parser.parse(text, {}).some(({ type, content }) => type === "inline" && content === "next");
  const block = fc.constantFrom(
    "```",
    "````",
    "~~~",
    "```js",
    " ```",
    "text",
    "",
    "``` not ` a fence",
    "- item\n  ```\n  code\n  ```",
    "- item\n\n  ```js",
    "1. ```\n   code\n   ```",
    "> ```",
    "\n    ```\n",
    "\n<!-- a comment -->",
  );
  const holds = (blocks, newline) => {
    const body = blocks.join("\n").replaceAll("\n", newline);
    const text = build([item("A", { first: body, next: "x" })]).context_markdown;
    expect(findsNext(text)).toBe(true);
    if (findsNext(`${body}\n\n## next`) && !body.includes("- item") && !body.includes("1. ") && body)
      expect(text).toContain(`${body}\n\n## next`);
  };
  fc.assert(fc.property(fc.array(block, { maxLength: 7 }), fc.constantFrom("\n", "\r\n"), holds), {
    ...SEEDED,
    numRuns: 3000,
  });
  expect(build([item("A", { a: "<!--\n```\n-->" })]).context_markdown).toMatch(/-->$/);
});

test.each([
  [
    "a foreign entry",
    { ordering: ([entry]) => [{ ...entry, section: { ...entry.section } }] },
    /entry 0 .* not one that it was given/,
  ],
  ["a repeated entry", { ordering: ([entry]) => [entry, entry] }, /entry 1 .* repeats "summary" of IF-1/],
  ["an async ordering", { ordering: async (entries) => entries }, /must return a list of entries, not a Promise/],
  [
    "a changed body",
    { ordering: (entries) => entries.map((entry) => Object.assign(entry.section, { body: "" })) },
    /ordering of preset p threw/,
  ],
  ["a frame that is text", { renderer: () => ({ spec: () => "x" }) }, /renderer of preset p must return frames/],
  ["a template with no text", { userTemplate: () => {} }, /user template of preset p must return a string/],
])("a plugin's fault names the preset: %s", (_, rest, message) => {
  const error = failure(() => buildPromptBundle(CONTEXT, { preset: { name: "p", userTemplate: "Go.", ...rest } }));
  expect([error.code, error.message]).toEqual(["PLUGIN_FAILED", expect.stringMatching(message)]);
});

test("a plugin's exception is the cause", () => {
  const cause = new Error("boom");
  const userTemplate = () => {
    throw cause;
  };
  expect(failure(() => build([], { userTemplate })).cause).toBe(cause);
});

test.each([
  [
    { items: [item("A", [{ rule_id: "a", heading: "", body: 3 }])] },
    {},
    "CONTEXT_INVALID",
    "items[0].sections[0].body must be a string",
  ],
  [[], {}, "CONTEXT_INVALID", "the top level must be a map"],
  [null, {}, "USAGE", "default.codegen needs a context"],
  [CONTEXT, { maxTokens: 100 }, "USAGE", "maxTokens needs countTokens"],
  [CONTEXT, { maxTokens: 900, countTokens: () => Number.NaN }, "USAGE", "countTokens must return a number"],
  [CONTEXT, { offsetUnit: "bytes" }, "USAGE", "utf16, codepoint or utf8"],
  [CONTEXT, { params: { maxTokens: 1 } }, "PRESET_INVALID", "params.maxTokens is an unknown key"],
])("a wrong argument is refused by name: %#", (context, options, code, message) => {
  expect(failure(() => buildPromptBundle(context, options))).toMatchObject({
    code,
    message: expect.stringContaining(message),
  });
});
