import { readFileSync } from "node:fs";
import fc from "fast-check";
import { compileTemplate, IoriPromptError } from "iori-prompt";
import nunjucks from "nunjucks";
import { expect, test } from "vitest";
import { doubtsIn } from "../../src/prompt/templates/doubts.ts";
import { CONFIG, cli, folder, REPO } from "../helpers/index.js";

const inputs = {
  n: 7,
  m: 2,
  zero: 0,
  level: "2",
  s: "ab",
  blank: "",
  text: "a\n\nb",
  wide: "a🚪",
  yes: true,
  list: [3, 1, 2],
  none: [],
  map: { k: 1 },
};
const real = new nunjucks.Environment([], { autoescape: false, trimBlocks: true, lstripBlocks: true });
const one = fc.constantFrom;
const joined = (...parts) =>
  fc.tuple(...parts.map((part) => (typeof part === "string" ? fc.constant(part) : part))).map((all) => all.join(""));
const small = { maxDepth: 3, depthSize: "small" };

const { block } = fc.letrec((tie) => ({
  number: fc.oneof(
    small,
    one("n", "m", "zero", "1", "3", "map.k", "list[0]", "list | length", "x"),
    joined(tie("number"), one(" + ", " - ", " * ", " / ", " // ", " % "), tie("number")),
    joined(tie("number"), one(" + ", " - ", " * ", " / ", " // ", " % "), tie("number")),
    joined(one("(", "-("), tie("number"), ")"),
  ),
  text: fc.oneof(
    small,
    one("s", "blank", "text", "wide", "level", '"q"'),
    joined(tie("text"), " ~ ", fc.oneof(tie("text"), tie("number"))),
    joined(tie("text"), " + ", fc.oneof(tie("text"), one("n", "(n - m)", "9 - 8"))),
    joined(
      "(",
      tie("text"),
      ")",
      one(
        " | upper",
        " | trim",
        " | first",
        " | last",
        " | length",
        " | indent(2)",
        " | indent(1, true)",
        ' | replace("a", "z")',
        ' | default("d", true)',
      ),
    ),
    one('list | join("-")', 'map.gone | default("d")'),
    joined("(", tie("text"), " if ", tie("test"), " else ", tie("text"), ")"),
  ),
  test: fc.oneof(
    small,
    one(
      "yes",
      "zero",
      "blank",
      "s",
      "list",
      "none",
      "map.gone is defined",
      "s is string",
      "m in list",
      '"a" in s',
      '"k" in map',
      "level == 2",
    ),
    joined(tie("number"), one(" == ", " != ", " < ", " >= "), tie("number")),
    joined("not ", tie("test")),
    joined(tie("test"), one(" and ", " or "), tie("test")),
  ),
  block: fc
    .array(
      fc.oneof(
        { maxDepth: 2 },
        one("t", " ", "\n", "  u\n", "{# c #}", "{% raw %}{{ r }}{% endraw %}"),
        joined(one("{{ ", "{{- "), fc.oneof(tie("number"), tie("text"), tie("test")), " }}"),
        joined("{% set x = ", tie("number"), " %}"),
        joined("{% if ", tie("test"), one(" %}", " -%}"), tie("block"), "{% else %}", tie("block"), "{% endif %}"),
        joined(
          one("{% for i in list %}", "{% for i in none %}", "{% for i, v in map %}", "{% for i in map %}"),
          one("{{ i }}", "{{ loop.index }}", "{{ loop.revindex0 }}", "{{ loop.last }}"),
          tie("block"),
          "{% endfor %}",
        ),
      ),
      { minLength: 1, maxLength: 3 },
    )
    .map((parts) => parts.join("")),
}));

const rounded = (text) => text.replace(/(\.\d{12})\d+/g, "$1");

/** The rows of the manual's table, with what shows each: a warning of `check`, or the form itself. */
const LISTED = {
  "level == 2": { warning: /has no type/ },
  "not a == b": { warning: /not a == b/ },
  "a * b // c": { warning: /a \* b \/\/ c|a \/\/ b % c/ },
  '"a" ~ 1 + 2': { warning: /"a" ~ b \+ c/ },
  set: { warning: /inside a loop/ },
  '"a" + 9 - 8': { form: /\+ 9 - 8/, result: (ours, theirs) => rounded(ours) === rounded(theirs) },
  indent: { form: /text.*\| indent|blank.*\| indent/s },
  "if list": { form: /(if|not|and|or|\{-?) none/ },
  "for key in map": { form: /for i in map/ },
  length: { form: /wide.*\| (first|last|length)/s },
};

function resultOf(render, Refusal) {
  try {
    return render();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
}

test("every difference from the real Nunjucks is one that the manual lists", () => {
  const manual = readFileSync(`${REPO}/docs/templates.md`, "utf8");
  for (const row of Object.keys(LISTED)) expect(manual).toContain(`\n| \`${row}\``);
  const seen = { alike: 0 };
  const unlisted = [];
  for (const [source, start] of fc.sample(fc.tuple(block, one("{% set x = 5 %}", "")), {
    seed: 16,
    numRuns: Number(process.env.FUZZ_RUNS ?? 2500),
  })) {
    const variables = { ...inputs, x: 4 };
    const ours = resultOf(
      () =>
        compileTemplate(start + source, { inputSchema: { additionalProperties: true } }).render({ inputs: variables }),
      IoriPromptError,
    );
    const theirs = resultOf(() => real.renderString(start + source, variables).trimEnd(), Error);
    // Where either refuses, nothing differs in silence.
    if (ours === undefined || theirs === undefined) continue;
    const warnings = doubtsIn(
      { source: start + source, file: "t" },
      { isInput: (name) => name in variables, isTyped: (name) => name !== "level" },
    ).join();
    const row =
      ours === theirs
        ? "alike"
        : Object.keys(LISTED).find(
            (key) =>
              LISTED[key].warning?.test(warnings) ||
              LISTED[key].form?.test(source) ||
              LISTED[key].result?.(ours, theirs),
          );
    if (row) seen[row] = (seen[row] ?? 0) + 1;
    else unlisted.push({ source: start + source, ours, theirs });
  }
  expect(unlisted.sort((a, b) => a.source.length - b.source.length).slice(0, 8)).toEqual([]);
  expect(Object.keys(seen).sort()).toEqual(["alike", ...Object.keys(LISTED)].sort());
  expect(seen.alike).toBeGreaterThan(1200);
});

test("check warns of the unclear forms and of slips under our names, and passes", async () => {
  const user_template = `{% if scope.writeable %}{% endif %}
{% for seed in seeds %}{% if seed.titel %}{{ loop.index }}{% endif %}{% endfor %}
{% if level == 2 and typed == 2 and not level == "x" %}{% endif %}{{ (6 * 2) // 4 }}`;
  const input_schema = { properties: { level: {}, typed: { type: "number" } } };
  const { code, stderr } = await cli("check", {
    cwd: folder({ [CONFIG]: { prompt: { presets: { a: { user_template, input_schema } } } } }),
  });
  expect(code).toBe(0);
  expect(stderr.match(/^warning: .*/gm)).toEqual(
    ['Did you mean "writable"?', 'Did you mean "title"?', "input level has no type", "not a == b"].map((text) =>
      expect.stringContaining(text),
    ),
  );
  expect(stderr).toMatch(/user_template:2:\d+/);
});

test("scope.summary is made from the lists only where its lack would be an error", () => {
  const render = (source, summary) =>
    compileTemplate(source).render({
      environment: { scope: { readable: ["."], writable: ["src", "test"], ...summary } },
    });
  expect(render("{{ scope.summary }}")).toBe("readable: .; writable: src, test");
  expect(render("{{ scope.summary }}", { summary: "Ours." })).toBe("Ours.");
  expect(render('{{ scope.summary | default("none") }}{% if scope.summary %}!{% endif %}')).toBe("none");
});
