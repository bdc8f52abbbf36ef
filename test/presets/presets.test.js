import { buildPromptBundle, compileTemplate, createRegistry, definePreset, loadPreset, toText } from "iori-prompt";
import { describe, expect, test } from "vitest";
import { CONTEXT, failure, item, project, rejection } from "../helpers/index.js";

const build = (plugins, options) =>
  buildPromptBundle(CONTEXT, { registry: createRegistry(plugins), preset: plugins.at(-1).name, ...options });

describe("the built-ins", () => {
  const all = ["codegen", "review", "summarize"].flatMap((name) =>
    ["en", "ja"].map((language) => ({ preset: `default.${name}`, language })),
  );

  test("differ in both texts, for each preset and language", () => {
    const bundles = all.map((options) => buildPromptBundle(CONTEXT, options));
    expect([new Set(bundles.map(({ system }) => system)).size, new Set(bundles.map(({ user }) => user)).size]).toEqual([
      6, 6,
    ]);
  });

  test.each(all)("name the seed and its focus: %j", (options) => {
    const { user } = buildPromptBundle(
      { items: [item("T-1", { a: "x" }, { focus: "- [ ] T003 {{ do }} it" })] },
      options,
    );
    expect(user).toMatch(/- .*T-1\.md.*\n\n<focus>\n- \[ \] T003 \{\{ do \}\} it\n<\/focus>/s);
  });

  // A run takes this on trust, so that it need not parse them.
  test.each(["ground-rules.en", "ground-rules.ja", "targets.en", "targets.ja"])(
    "have a partial %s that needs no input, no parent and no other partial",
    (name) => {
      const { partials } = createRegistry().get("default.codegen").layers[0].fields;
      expect(Object.keys(partials)).toHaveLength(4);
      const inputSchema = {
        properties: Object.fromEntries(["seeds", "specs", "work", "lines_shown"].map((key) => [key, {}])),
      };
      expect(() => compileTemplate(partials[name], { inputSchema })).not.toThrow();
      expect(() => compileTemplate(`${partials[name]}{{ parent }}`, { inputSchema })).toThrow(
        /unknown variable "parent"/,
      );
    },
  );

  test("each order neighbours for their own task", () => {
    const items = [item("S", { a: "" }), ...["steer", "req", "if"].map((role) => item(role, { a: "" }, { role }))];
    const second = (name) =>
      buildPromptBundle({ seed_ids: ["S"], items }, { preset: `default.${name}` }).context_items[1].id;
    expect(["codegen", "review", "summarize"].map(second)).toEqual(["if", "req", "steer"]);
  });

  test("review turns to the code where some is attached", () => {
    const items = [...CONTEXT.items, item("stdin", { a: "+x" }, { role: "code", via: "attached" })];
    expect(buildPromptBundle({ ...CONTEXT, items }, { preset: "default.review" }).user).toMatch(
      /^Review the attached code/,
    );
  });
});

describe("extends", () => {
  const base = definePreset({
    name: "base",
    version: "2.0.0",
    description: "Base",
    systemTemplate: "S {% include 'tone' %}",
    userTemplate: { en: "one {{ a }}", ja: "一 {{ a }}" },
    partials: { tone: "calm" },
    ordering: { roles: ["req"] },
    inputSchema: { required: ["a"], properties: { a: { type: "string" } } },
    inputs: { a: "A" },
    params: { temperature: 1, seed: 3 },
  });

  test("merges what merges, replaces the rest, and lets null clear", () => {
    const child = {
      name: "child",
      extends: "base",
      partials: { tone: "loud" },
      ordering: { prefer: ["x"] },
      inputSchema: { required: ["b"], properties: { b: {} } },
      inputs: { b: 1 },
      params: { seed: null, maxOutputTokens: 5 },
    };
    expect(createRegistry([child, base]).get("child")).toMatchObject({
      version: null,
      description: "",
      ordering: { roles: ["req"], prefer: ["x"] },
      inputSchema: { required: ["a", "b"] },
      inputs: { a: "A", b: 1 },
    });
    const { system, user, metadata } = build([base, child]);
    expect([system, user, metadata.params]).toEqual(["S loud", "one A", { temperature: 1, max_output_tokens: 5 }]);
    expect(build([base, { name: "bare", extends: "base", systemTemplate: null }]).system).toBe("");
  });

  test("gives parent through three levels, in the chosen language", () => {
    const plugins = [
      base,
      { name: "b", extends: "base", userTemplate: "{{ parent }} two\n" },
      { name: "c", extends: "b", userTemplate: ({ parent, a }) => `${parent} three ${a}` },
    ];
    expect(build(plugins, { language: "ja" }).user).toBe("一 A two three A");
  });

  test("replaces a template in all languages", () => {
    const plugins = [base, { name: "en-only", extends: "base", language: "ja", userTemplate: { en: "mine" } }];
    expect(build(plugins)).toMatchObject({ language: "en", user: "mine" });
    expect(failure(() => build(plugins, { language: "ja" }))).toMatchObject({
      code: "LANGUAGE_MISSING",
      message: expect.stringContaining("It has: en."),
    });
  });
});

test.each([
  ["JA", "ja"],
  ["ja_JP", "ja"],
  ["pt-br", "pt-BR"],
  [undefined, "de"],
])("the language %s finds %s", (language, found) => {
  expect(build([{ name: "p", userTemplate: { ja: "ja", pt_BR: "pt-BR", de: "de" } }], { language })).toMatchObject({
    language: found,
    user: found,
  });
});

test.each([
  [
    [
      { name: "a", extends: "b" },
      { name: "b", extends: "a" },
    ],
    "EXTENDS_CYCLE",
    "a → b → a",
  ],
  [[{ name: "a", extends: "default.reveiw" }], "PRESET_NOT_FOUND", 'Did you mean "default.review"?'],
  [[{ name: "a" }], "PRESET_INVALID", "has no user template"],
  [
    [{ name: "a", user_template: "x" }],
    "PRESET_INVALID",
    'user_template is an unknown key. Did you mean "userTemplate"?',
  ],
  [[{ name: "a", userTemplate: "x", version: "1.0" }], "PRESET_INVALID", "version must be a semantic version"],
  [[{ name: "../a", userTemplate: "x" }], "PRESET_INVALID", "name must be a name of letters"],
  [[{ name: "default.mine", userTemplate: "x" }], "PRESET_INVALID", "kept for the built-ins"],
  [
    [
      { name: "a", userTemplate: "x" },
      { name: "a", userTemplate: "y" },
    ],
    "PRESET_DUPLICATE",
    "two presets are named a",
  ],
  [
    [{ name: "a", userTemplate: { ja: "ok", en: "\n{% if %}" } }],
    "TEMPLATE_SYNTAX",
    "in preset a\n  program, user_template.en:2",
  ],
  [
    [{ name: "a", systemTemplate: { en: "x" }, userTemplate: { ja: "y" } }],
    "PRESET_INVALID",
    "no language that both templates serve",
  ],
  [["a"], "PRESET_INVALID", "expected a preset"],
])("a broken preset fails as it loads: %#", (plugins, code, message) => {
  expect(failure(() => createRegistry(plugins))).toMatchObject({ code, message: expect.stringContaining(message) });
});

test("a registry is immutable", () => {
  const plugin = { name: "a", userTemplate: "x", outputSchema: { type: "object" } };
  const registry = createRegistry([plugin]);
  plugin.outputSchema.type = "changed";
  buildPromptBundle(CONTEXT, { registry, preset: "a" }).metadata.output_schema.type = "changed";
  expect(registry.with([{ name: "b", extends: "a" }]).get("b").outputSchema).toEqual({ type: "object" });
  expect(registry.list().map(({ name }) => name)).toEqual([
    "a",
    "default.agent",
    "default.amend",
    "default.answer",
    "default.audit",
    "default.codegen",
    "default.conflicts",
    "default.findings",
    "default.fix",
    "default.hook",
    "default.pick",
    "default.review",
    "default.summarize",
    "default.terms",
  ]);
});

test("the hash follows the layers, not their line ends or key order, and is null with a function", () => {
  const hash = (...plugins) => build(plugins).metadata.preset_hash;
  expect(hash({ name: "a", userTemplate: "x\r\ny", renderer: "xml" })).toBe(
    hash({ renderer: "xml", userTemplate: "x\ny", name: "a" }),
  );
  expect(hash({ name: "a", userTemplate: "x" }, { name: "b", extends: "a" })).not.toBe(
    hash({ name: "a", userTemplate: "y" }, { name: "b", extends: "a" }),
  );
  expect(hash({ name: "a", userTemplate: () => "x" }, { name: "b", extends: "a" })).toBeNull();
});

describe("inputs", () => {
  const preset = {
    name: "p",
    needsContext: false,
    userTemplate: "{{ a }} {{ b }} {{ count }}",
    inputSchema: {
      $schema: "https://json-schema.org/draft/2020-12/schema",
      $id: "same",
      "x-note": 1,
      required: ["count"],
      properties: { a: { default: "schema" }, b: { default: "schema" }, count: { type: "integer" } },
    },
    inputs: { b: "preset" },
  };

  test("are the caller's, then the preset's, then the schema's", () => {
    const inputs = { count: 1 };
    expect(toText(buildPromptBundle(null, { preset, inputs }))).toBe("schema preset 1");
    expect(inputs).toEqual({ count: 1 });
    expect(toText(buildPromptBundle(null, { preset, inputs: { count: 1, b: "caller" } }))).toBe("schema caller 1");
  });

  test.each([
    [{}, "count is missing"],
    [{ count: "1" }, 'count must be an integer, not "1"'],
    [{ cuont: 1 }, 'cuont is an unknown input. Did you mean "count"?'],
  ])("%j is refused", (inputs, message) => {
    expect(failure(() => buildPromptBundle(null, { preset, inputs }))).toMatchObject({
      code: "INPUT_INVALID",
      message: expect.stringContaining(message),
    });
  });

  test("need a valid schema", () => {
    const broken = { name: "p", userTemplate: "x", inputSchema: { type: "strnig" } };
    expect(failure(() => build([broken])).code).toBe("SCHEMA_INVALID");
  });
});

test("metadata.now is set only if a template uses the time", () => {
  const now = (userTemplate) => build([{ name: "p", userTemplate }], { environment: { now: 0 } }).metadata.now;
  expect([now("x"), now(() => "x"), now("{{ date }}"), now(({ time }) => time)]).toEqual([
    undefined,
    undefined,
    "1970-01-01T00:00:00Z",
    "1970-01-01T00:00:00Z",
  ]);
});

describe("a resolved preset that a program changes", () => {
  const resolved = createRegistry().get("default.review");
  const hashOf = (preset) => buildPromptBundle(CONTEXT, { preset }).metadata.preset_hash;

  test("has a hash of its own, or none if it now holds a function", () => {
    const changes = [{ renderer: "xml" }, { params: { seed: 1 } }, { ordering: {} }, { name: "other" }];
    const hashes = changes.map((change) => hashOf({ ...resolved, ...change }));
    expect(new Set([resolved.hash, ...hashes]).size).toBe(5);
    expect(hashOf({ ...resolved, renderer: "xml" })).toBe(hashes[0]);
    expect(hashOf({ ...resolved, ordering: (entries) => entries })).toBeNull();
  });

  test("keeps its hash where the copy is equal", () => {
    expect(hashOf({ ...resolved, ordering: structuredClone(resolved.ordering) })).toBe(resolved.hash);
  });
});

test("a registry of the program's own making can be extended from, and be a fallback", async () => {
  const { get, list, with: more } = createRegistry();
  const registry = { get: (name) => ({ ...get(name), renderer: "xml" }), list, with: more };
  const build = (parent) => buildPromptBundle(CONTEXT, { preset: { name: "mine", extends: parent }, registry });
  expect(build("default.review").context_markdown).toMatch(/^<specs>/);
  expect(failure(() => build("default.reveiw")).message).toMatch(/extends the unknown preset.*"default.review"/s);
  expect((await loadPreset("default.review", { store: new Map(), fallback: registry })).source).toBe("files");
});

test.each([
  ["max_tokens", "maxTokens", (options) => buildPromptBundle(CONTEXT, options)],
  ["extra_instruction", "extraInstruction", (options) => buildPromptBundle(CONTEXT, options)],
  ["offset_unit", "offsetUnit", async (options) => (await project({})).prompt(CONTEXT, options)],
  ["max_tokens", "maxTokens", async (options) => (await project({ "a.md": "x" })).context(["a"], options)],
  ["on_warning", "onWarning", (options) => project({}, options)],
  ["on_warning", "onWarning", (options) => loadPreset("a", options)],
  ["input_schema", "inputSchema", (options) => compileTemplate("x", options)],
])("the option %s is refused, and %s is named (%#)", async (wrong, right, call) => {
  const { code, message } = await rejection((async () => call({ [wrong]: 1 }))());
  expect([code, message]).toEqual(["USAGE", expect.stringContaining(`spelled "${right}"`)]);
});

test("the built-ins pass the checks that no run spends time on", () => {
  const builtIns = createRegistry().list();
  expect(builtIns.length).toBeGreaterThan(4);
  for (const { name, layers } of builtIns) {
    const stored = { format_version: 2, name, layers: layers.map(({ fields }) => fields) };
    const checked = createRegistry([stored]).get(name);
    expect([checked.origin, checked.languages]).toEqual(["export", ["en", "ja"]]);
  }
});
