import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { loadProject } from "iori-prompt/project";
import { describe, expect, test } from "vitest";
import { CONFIG, CONTEXT, cli, cliError, cliJson, cliText, folder, item, project, write } from "../helpers/index.js";

const JAPANESE = { prompt: { default_language: "ja" } };
const windows = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;

test.each([
  [CONFIG, JAPANESE],
  ["iori_spec_config.yml", JAPANESE],
  ["iori_spec_config.json", windows(JSON.stringify(JAPANESE, null, 2))],
  [`reference/${CONFIG}`, JAPANESE],
  [`docs/reference/${CONFIG}`, JAPANESE],
  [`iori-spec/reference/${CONFIG}`, JAPANESE],
  [".iori-spec/config.yaml", JAPANESE],
  ["iori-prompt.config.mjs", `export default ${JSON.stringify(JAPANESE)};`],
  ["iori-prompt.config.js", `module.exports = ${JSON.stringify(JAPANESE)};`],
  ["package.json", { "iori-prompt": JAPANESE }],
])("%s gives one root from every folder", async (file, content) => {
  const root = folder({ [file]: content, "iori-spec/interfaces/a.md": "", "docs/app/package.json": {} });
  for (const cwd of [".", "iori-spec/interfaces", "docs", "docs/app"]) {
    const found = await loadProject({ cwd: join(root, cwd) });
    expect([found.root, found.configPath]).toEqual([root, join(root, file)]);
    expect((await found.prompt(CONTEXT)).language).toBe("ja");
  }
  expect((await loadProject({ config: join(root, file) })).root).toBe(root);
});

test("the search stops at the git root", async () => {
  const inner = join(folder({ [CONFIG]: JAPANESE }), "inner");
  mkdirSync(join(inner, ".git"), { recursive: true });
  expect(await loadProject({ cwd: inner })).toMatchObject({ root: inner, configPath: undefined });
});

test.each(["", "# a comment\n", "prompt:\n", "vocab: { kinds: [a] }\nproject: { since: 2030-01-02 }\n"])(
  "the config %j works, with no warning",
  async (text) => {
    const { prompt, warnings } = await project({ [CONFIG]: text });
    expect([(await prompt(CONTEXT)).preset, warnings]).toEqual(["default.codegen", []]);
  },
);

test("keys that were meant for us, and are not read, get a warning", async () => {
  expect((await project({ [CONFIG]: "prompts: {}\ndefault_language: ja" })).warnings).toEqual([
    expect.stringContaining('Did you mean "prompt"?'),
    expect.stringContaining('belongs under "prompt"'),
  ]);
});

test("a BOM and CRLF change no byte", async () => {
  const files = {
    [CONFIG]: "prompt:\n  plugins: [./p]\n  presets:\n    a:\n      system_template: |\n        One\n        Two\n",
    "p/a/preset.yaml": "description: x\nparams:\n  seed: 1\n",
    "p/a/user.njk": '{% if true %}\nFirst\n{% endif %}\n{% include "tail" %}\n',
    "p/a/output_schema.json": '{\n"type": "object"\n}\n',
    "p/partials/tail.njk": "Last\nline\n",
  };
  const saved = Object.fromEntries(Object.entries(files).map(([name, text]) => [name, windows(text)]));
  const run = (content) => cliJson("prompt --preset a", { cwd: folder(content), input: CONTEXT });
  const clean = await run(files);
  expect(clean).toMatchObject({ system: "One\nTwo", user: "First\nLast\nline" });
  expect(await run(saved)).toEqual(clean);
});

test("--no-config runs nothing of the project's, and no config runs what only cosmiconfig would", async () => {
  const mark = 'require("node:fs").writeFileSync("ran", ""); module.exports = [];';
  const cwd = folder({
    [CONFIG]: { $import: "./plugin.cjs", prompt: { discover: false } },
    "package.json": { dependencies: { "iori-preset-x": "1" } },
    "node_modules/iori-preset-x/package.json": { name: "iori-preset-x" },
    "node_modules/iori-preset-x/index.js": mark,
    ".config/config.cjs": mark,
    "plugin.cjs": mark,
  });
  await cliText("presets", { cwd });
  write(cwd, { [CONFIG]: { prompt: { plugins: ["./plugin.cjs"] } } });
  await cliText("presets --no-config", { cwd });
  expect(existsSync(join(cwd, "ran"))).toBe(false);
  await cliText("presets", { cwd });
  expect(existsSync(join(cwd, "ran"))).toBe(true);
});

test("--preset wins, then the first select rule, then default_preset", async () => {
  const select = [
    { when: { role: ["req", "test"], id: "T-*" }, preset: "default.review" },
    { when: { file: "T-*.md" }, preset: "default.codegen" },
  ];
  const cwd = folder({ [CONFIG]: { prompt: { select, default_preset: "default.summarize" } } });
  const decided = async (id, role, flags = "") => {
    const input = { items: [item(id, { a: "x" }, { role })] };
    return (await cli(`prompt --verbose ${flags}`, { cwd, input })).stderr;
  };
  expect(await decided("T-1", "test")).toContain(`config: ${join(cwd, CONFIG)}`);
  expect(await decided("T-1", "test")).toContain(`preset: default.review (${CONFIG}, prompt.select[0]`);
  expect(await decided("T-1", "if")).toContain("default.codegen (iori_spec_config.yaml, prompt.select[1]");
  expect(await decided("U-1", "test")).toContain("default.summarize (iori_spec_config.yaml, prompt.default_preset");
  expect(await decided("T-1", "test", "--preset default.codegen")).toContain("default.codegen (asked for");
});

describe("an adjustment", () => {
  const plugins = [
    { name: "a", userTemplate: { en: "A", ja: "あ" }, params: { seed: 1 } },
    { name: "b", extends: "a", userTemplate: "{{ parent }} B" },
  ];

  test("is one more layer, which those that extend the preset see", async () => {
    const presets = {
      a: { user_template: { en: "{{ parent }}+" }, params: { temperature: 1 } },
      c: { extends: "b", user_template: "{{ parent }} C" },
    };
    const { prompt } = await project({ [CONFIG]: { prompt: { presets } } }, { plugins });
    expect(await prompt(CONTEXT, { preset: "c" })).toMatchObject({
      user: "A+ B C",
      metadata: { params: { seed: 1, temperature: 1 } },
    });
    expect((await prompt(CONTEXT, { preset: "c", language: "ja" })).user).toBe("あ B C");
  });

  test("adds French to a built-in, and keeps the other two", async () => {
    const french = { system_template: { fr: "Relis." }, user_template: { fr: "Va." } };
    const { prompt, registry } = await project({ [CONFIG]: { prompt: { presets: { "default.review": french } } } });
    const plain = await project({});
    expect(registry.get("default.review").languages).toEqual(["en", "fr", "ja"]);
    expect((await prompt(CONTEXT, { preset: "default.review", language: "fr-CA" })).user).toBe("Va.");
    const options = { preset: "default.review", language: "ja" };
    expect((await prompt(CONTEXT, options)).user).toBe((await plain.prompt(CONTEXT, options)).user);
  });
});

test("an English-only preset keeps its instruction where the default is Japanese", async () => {
  const plugins = [{ name: "x", extends: "default.review", userTemplate: { en: "Audit it." } }];
  const { prompt } = await project({ [CONFIG]: JAPANESE }, { plugins });
  expect(await prompt(CONTEXT, { preset: "x" })).toMatchObject({ language: "en", user: "Audit it." });
});

test("presets NAME says where each field came from", async () => {
  const cwd = folder({
    [CONFIG]: { prompt: { plugins: ["./p"], presets: { mine: { params: { seed: 7 } } } } },
    "p/mine/preset.yaml": "extends: default.review",
    "p/mine/user.en.njk": "Go.",
  });
  const { fields } = await cliJson("presets mine", { cwd });
  expect(Object.fromEntries(fields.map(({ key, origin }) => [key, origin]))).toMatchObject({
    "params.seed": `${CONFIG}, prompt.presets.mine`,
    "system_template.ja": "built-in",
    "user_template.en": "p/mine/user.en.njk",
  });
  expect(await cliText("presets", { cwd })).toMatch(/\| mine +\| +\| en +\| p\/mine\/preset.yaml/);
});

const withPlugin = (code) => ({ [CONFIG]: { prompt: { plugins: ["./x.mjs"] } }, "x.mjs": code });
const withPreset = (files) => ({ [CONFIG]: { prompt: { plugins: ["./p"] } }, "p/a/preset.yaml": "", ...files });

test.each([
  ["bad YAML", { [CONFIG]: "prompt:\n  a: 1\n b: 1" }, `${CONFIG}:3:`],
  ["a tab", { [CONFIG]: "prompt:\n\tdiscover: true" }, /:2:.*plain spaces/s],
  ["a repeated key", { [CONFIG]: "prompt: {}\nprompt: {}" }, /duplicated.*:2:1/s],
  ["a mistyped key", { [CONFIG]: "prompt: { default_langauge: ja }" }, /prompt.default_langauge.*"default_language"/],
  [
    "an unquoted template",
    { [CONFIG]: "prompt:\n presets:\n  a:\n   user_template: {{ x }}" },
    /presets.a.user_template.*quotes/s,
  ],
  ["one with text after it", { [CONFIG]: "prompt:\n presets:\n  a:\n   user_template: {{ x }} y" }, /:4:.*quotes/s],
  ["a version as a number", withPreset({ "p/a/preset.yaml": "version: 1.10" }), /p\/a\/preset.yaml.*version.*quotes/s],
  ["a missing pack", { [CONFIG]: { prompt: { plugins: ["@a/b"] } } }, /plugins\[0\].*npm install --save-dev @a\/b/s],
  ["a pack that throws", withPlugin('throw new Error("boom");'), /x.mjs failed to load: boom.*plugins\[0\]/s],
  ["a wrong export", withPlugin("export default 42;"), "x.mjs exports 42"],
  ["no default export", withPlugin("export const a = 1;"), "x.mjs exports no preset"],
  ["a pack that never loads", withPlugin("export default () => new Promise(() => {});"), "never settles"],
  [
    "a rule with no preset",
    { [CONFIG]: { prompt: { select: [{ when: {}, preset: "default.reveiw" }] } } },
    /select\[0\].preset.*"default.review"/s,
  ],
  [
    "a mistyped adjustment",
    { [CONFIG]: { prompt: { presets: { "default.reveiw": { params: {} } } } } },
    /default.reveiw.*"default.review"/s,
  ],
  ["a cycle", { [CONFIG]: { prompt: { presets: { a: { extends: "b" }, b: { extends: "a" } } } } }, "a → b → a"],
  ["a broken template", withPreset({ "p/a/user.njk": "ok\n{% if a %}" }), "p/a/user.njk:2:1"],
  ["a template that runs code", withPreset({ "p/a/user.njk": '{{ "".constructor("x")() }}' }), "not allowed"],
  ["a misnamed template", withPreset({ "p/a/user.md": "x" }), "p/a/user.md would not be read"],
  ["UTF-16", { [CONFIG]: Buffer.from("\uFEFFprompt: {}", "utf16le") }, `${CONFIG} is not UTF-8`],
])("%s is an error that names its place", async (_, files, message) => {
  expect(await cliError("presets", { cwd: folder(files) })).toMatch(message);
});
