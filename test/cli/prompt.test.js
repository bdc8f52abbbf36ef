import { existsSync, readdirSync, readFileSync } from "node:fs";
import nodeModule from "node:module";
import { join } from "node:path";
import { Ajv } from "ajv";
import fc from "fast-check";
import { buildPromptBundle, toText } from "iori-prompt";
import manifest from "iori-prompt/package.json" with { type: "json" };
import contextSchema from "iori-prompt/schemas/context-bundle.schema.json" with { type: "json" };
import promptSchema from "iori-prompt/schemas/prompt-bundle.schema.json" with { type: "json" };
import { countTokens } from "iori-prompt/tokenizer";
import { describe, expect, test } from "vitest";
import { awkwardText, SEEDED } from "../helpers/arbitrary.js";
import { CONFIG, CONTEXT, cli, cliError, cliJson, cliText, EXAMPLE, folder, item } from "../helpers/index.js";

const cwd = EXAMPLE;

test.each(["codegen", "review", "summarize"].flatMap((name) => ["en", "ja"].map((tag) => [`default.${name}`, tag])))(
  "the binary's %s in %s is the library's",
  async (preset, language) => {
    const flags = `prompt --preset ${preset} --language ${language} --max-tokens 5000`;
    const bundle = buildPromptBundle(CONTEXT, {
      preset,
      language,
      offsetUnit: "codepoint",
      maxTokens: 5000,
      countTokens,
    });
    expect(await cliJson(flags, { input: CONTEXT })).toEqual(bundle);
    expect(await cliText(flags, { input: CONTEXT })).toBe(toText(bundle));
  },
);

test("the binary counts any text as the library does", async () => {
  const { default: ranks } = await import("gpt-tokenizer/bpeRanks/o200k_base");
  const vocabulary = ranks.filter((token) => typeof token === "string" && !token.includes("\0"));
  const texts = [
    ...fc.sample(fc.oneof(awkwardText, fc.string({ unit: "grapheme", maxLength: 60 })), SEEDED),
    ...fc.sample(fc.string({ unit: fc.constantFrom(..."\n\r /a.\u0085\u3000あ"), maxLength: 12 }), SEEDED),
    ...Array.from({ length: 40 }, (_, n) => vocabulary.slice(n * 5000, n * 5000 + 5000).join("")),
  ];
  const sections = texts.map((body) => ({ rule_id: "a", heading: "## A", body }));
  const { specs } = await cliJson("explain", { input: { items: [item("S", sections)] } });
  expect(specs[0].sections.map(({ tokens }) => tokens)).toEqual(texts.map((text) => countTokens(`## A\n${text}`)));
});

test("the binary keeps what it compiles where Node can, and gives the same with that or without", async () => {
  const temporary = folder();
  const run = (env) =>
    cliText("prompt", { input: CONTEXT, env: { TMPDIR: temporary, NODE_COMPILE_CACHE: "", ...env } });
  const text = await run({ NODE_DISABLE_COMPILE_CACHE: "1" });
  expect([await run(), await run()]).toEqual([text, text]);
  expect(readdirSync(temporary).includes("node-compile-cache")).toBe("enableCompileCache" in nodeModule);
});

test("both bundles follow their schemas, and a pipe of the two commands gives the same bytes as one", async () => {
  const ajv = new Ajv({ allowUnionTypes: true });
  const input = await cliJson("context tasks#T002 --attach iori_spec_config.yaml", { cwd });
  const piped = await cliJson("prompt --max-tokens 800", { cwd, input });
  expect([ajv.validate(contextSchema, input), ajv.validate(promptSchema, piped)]).toEqual([true, true]);
  expect(piped.metadata.dropped).not.toEqual([]);
  expect(await cliJson("prompt tasks#T002 --attach iori_spec_config.yaml --max-tokens 800", { cwd })).toEqual(piped);
});

test("a diff on standard input is reviewed against its spec", async () => {
  const bundle = await cliJson("prompt IF-200 --preset default.review --attach -", { cwd, input: "--- a\n+++ b\n" });
  expect(bundle.context_markdown).toMatch(/```diff\n--- a\n\+\+\+ b\n```$/);
});

test("a budget says what it cut, and what would hold the seed", async () => {
  const [least] = /\d+(?=\.$)/m.exec(await cliError("prompt IF-200 --max-tokens 10", { cwd }));
  const { stderr } = await cli(`prompt IF-200 --max-tokens ${least}`, { cwd });
  expect(stderr).toMatch(/left out \d+ of 11 sections.*cuts the seed "IF-200"/s);
  const [enough] = /\d+(?= tokens would hold)/.exec(stderr);
  expect((await cli(`prompt IF-200 --max-tokens ${enough}`, { cwd })).stderr).not.toContain("cuts the seed");
  expect((await cli(`prompt IF-200 --max-tokens ${least} --quiet`, { cwd })).stderr).toBe("");
});

test.each([
  ["prompt", '{"items": [', /standard input is not valid JSON.*:1:12/s],
  [
    "prompt",
    { items: [{ ...CONTEXT.items[0], sections: [{ rule_id: "a", heading: "", body: 1 }] }] },
    "items[0].sections[0].body must be a string",
  ],
  ["prompt", "", "standard input is empty"],
  ["prompt", "# Markdown", "context SEED --format json"],
  ["prompt", Buffer.from("\uFEFF{}", "utf16le"), "not UTF-8"],
  ["prompt --preset default.reveiw", CONTEXT, 'Did you mean "default.review"?'],
  ["prompt --language fr", CONTEXT, "It has: en, ja"],
  ["prompt --max-tokens 8k", CONTEXT, "whole number"],
  ["prompt --max-token 5", CONTEXT, "--max-tokens"],
  ["prompt --format jsno", CONTEXT, 'Did you mean "json"?'],
  ["prompt --format openai", CONTEXT, "needs a model"],
  ["prompt --depth 2", CONTEXT, "--depth needs a seed"],
  ["prompt --context gone.json", "", "cannot read gone.json"],
  ["prompt --now yesterday", CONTEXT, "ISO 8601"],
  ["prompt --preset", CONTEXT, "--preset needs a value"],
  ["prompt --quiet=no", CONTEXT, "--quiet takes no value"],
  ["prompt -x", CONTEXT, "has no option -x"],
  ["prompt --constructor", CONTEXT, "has no option --constructor"],
  ["check --depth 2", "", "check has no option --depth"],
  ["check now", "", 'does not take "now"'],
  ["context", "", "context needs SEED"],
  ["validate", "{}", "needs --preset"],
  ["store pus a", "", 'Did you mean "store push"?'],
  ["store", "", "store activate  choose the version"],
  ["promt", "", 'Did you mean "prompt"?'],
  ["", "", "Usage:"],
])("%s with bad input exits 2: %#", async (args, input, message) => {
  expect(await cliError(args, { input })).toMatch(message);
});

test("options stand anywhere, and a value may start with a dash", async () => {
  const args = [
    "--root",
    cwd,
    "--roles=req",
    "prompt",
    "--extra-instruction",
    "- Be brief.",
    "--roles",
    "data, if",
    "--",
    "IF-200",
  ];
  const text = await cliText(args);
  expect([text.match(/(?<=^# File: \S+\/)[^/.]+(?=\.md)/gm), text.endsWith("\n\n- Be brief.")]).toEqual([
    ["IF-200", "DATA-300", "REQ-100"],
    true,
  ]);
});

test("each command has a help with examples, and the version is the package's", async () => {
  const help = await cliText("--help");
  expect(help).toMatch(/^Get a prompt:\n {2}prompt .*^Check code against the specs:\n {2}review /ms);
  const commands = help.split("Options of")[0].match(/(?<=^ {2})[a-z]+( [a-z]+)?/gm);
  expect(commands).toHaveLength(28);
  expect(await cliText("prompt --help")).not.toContain("--radius");
  expect(await cliText("lock --help")).not.toMatch(/seed/i);
  for (const name of commands)
    expect(await cliText(`${name} -h`)).toMatch(new RegExp(`^Usage: iori-prompt ${name} .*Examples:.*${name}`, "s"));
  expect(await cliText("--version")).toBe(`${manifest.version}\n`);
});

test("--output writes the result whole, or not at all", async () => {
  const home = folder();
  await cliError("prompt --output out/p.md", { cwd: home, input: "{" });
  expect(existsSync(join(home, "out/p.md"))).toBe(false);
  expect(await cliText("prompt --output out/p.md", { cwd: home, input: `\uFEFF${JSON.stringify(CONTEXT)}` })).toBe("");
  expect(readFileSync(join(home, "out/p.md"), "utf8")).toBe(toText(buildPromptBundle(CONTEXT)));
});

describe("inputs", () => {
  const properties = {
    text: { type: "string" },
    count: { type: "integer" },
    tags: { type: "array" },
    on: { type: "boolean" },
  };
  const presets = {
    echo: { needs_context: false, input_schema: { properties, required: ["text"] }, user_template: "<{{ text }}>" },
    typed: { extends: "echo", user_template: "{{ [text, count, tags, on] | json }}" },
    clock: { needs_context: false, user_template: "{{ date }} {{ time }}" },
  };
  const big = `${'{{ x }} = "q" $&\r\n'.repeat(60_000)}\n`;
  const run = (args, options) =>
    cliText(args, {
      cwd: folder({ [CONFIG]: { prompt: { presets } }, "big.txt": big, "in.yaml": "count: 1\non: false" }),
      input: null,
      ...options,
    });

  test.each([
    ['text=a=b "c" {% d %}', 'a=b "c" {% d %}'],
    ["text=@big.txt", big],
    ["text=@@home", "@home"],
  ])("%s arrives unchanged", async (pair, text) => {
    expect((await run(["prompt", "--preset", "echo", "--input", pair])) === `<${text}>`).toBe(true);
  });

  test("take their schema's type, and win over a file's", async () => {
    const args = 'prompt --preset typed --inputs in.yaml --input text=007 --input count=3 --input tags=["a"]';
    expect(await run(args)).toBe('["007",3,["a"],false]');
  });

  test("that are missing, unknown or ill-typed are named", async () => {
    const home = folder({ [CONFIG]: { prompt: { presets } } });
    const message = await cliError("prompt --preset echo --input txet=a --input count=many", { cwd: home });
    expect(message).toMatch(
      /txet is an unknown input. Did you mean "text"\?\s+text is missing\s+count must be an integer/,
    );
  });

  test("the time is --now, else SOURCE_DATE_EPOCH, in any zone", async () => {
    const env = { TZ: "Asia/Tokyo", LC_ALL: "tr_TR.UTF-8", SOURCE_DATE_EPOCH: "86400" };
    expect(await run("prompt --preset clock --now 2030-01-31T23:30", { env })).toBe("2030-01-31 23:30:00");
    expect(await run("prompt --preset clock", { env })).toBe("1970-01-02 00:00:00");
  });
});
