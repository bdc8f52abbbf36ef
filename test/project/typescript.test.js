import { existsSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { expect, test } from "vitest";
import { CONFIG, CONTEXT, cli, cliError, cliJson, cliText, folder, REPO, write } from "../helpers/index.js";

const PACKAGES = {
  "node_modules/zod": { symlink: join(REPO, "node_modules/zod") },
  "node_modules/iori-prompt": { symlink: REPO },
};

test("a config in TypeScript holds plugins by path and as objects, and Zod schemas", async () => {
  const cwd = folder({
    ...PACKAGES,
    "words.ts": 'export enum Word { Hello = "Hello" }',
    "plugin.ts":
      'import { Word } from "./words.js";\nexport default { name: "a", userTemplate: (): string => Word.Hello };',
    "iori-prompt.config.ts": `import { defineConfig } from "iori-prompt";
      import { z } from "zod";
      const output_schema = z.object({ n: z.number().refine((n: number) => n > 1) });
      export default defineConfig({ prompt: {
        plugins: ["./plugin.ts", { name: "b", extends: "a", userTemplate: "{{ parent }}!" }],
        default_preset: "b",
        presets: { b: { output_schema } },
      } });`,
  });
  expect(await cliJson("prompt", { cwd, input: CONTEXT })).toMatchObject({ preset: "b", user: "Hello!" });
  const codes = ['{"n":2}', '{"n":1}', '{"nonsense":1}'].map(
    async (input) => (await cli("validate --preset b", { cwd, input })).code,
  );
  expect(await Promise.all(codes)).toEqual([0, 3, 3]);
});

test("a fault in TypeScript is named with its line, and --verbose shows the stack", async () => {
  const cwd = folder({
    [CONFIG]: { prompt: { plugins: ["./plugin.ts"] } },
    "plugin.ts":
      'type T = string;\n\nexport default { name: "a", userTemplate(): T {\n  throw new Error("boom");\n} };',
  });
  expect(await cliError("prompt --preset a", { cwd, input: CONTEXT })).toMatch(/threw: boom.*plugin\.ts:4:/s);
  expect((await cli("prompt --preset a --verbose", { cwd, input: CONTEXT })).stderr).toMatch(
    /^\s+at .*userTemplate.*plugin\.ts:4:/m,
  );
  write(cwd, { "plugin.ts": "export default {\n  name: ,\n};" });
  expect(await cliError("presets", { cwd })).toMatch(/plugin\.ts:2:/);
});

const pluginWith = (constant, literal) => `const RULE = "${constant}";
  export default {
    name: "a",
    inputSchema: { properties: { deep: { type: "boolean" } } },
    userTemplate: ({ deep }) => (deep ? RULE : "${literal}"),
    cases: [{ name: "is strict", inputs: { deep: true }, history: [{ role: "user", content: "Hi" }], expect: { contains: ["strict", "Hi"], notContains: "kind" } }],
  };`;

test("a preset in code has cases, and its lock notices new words in a function or beside it", async () => {
  const cwd = folder({ [CONFIG]: { prompt: { plugins: ["./p.mjs"] } }, "p.mjs": pluginWith("Be strict.", "Skim.") });
  expect(await cliText("test", { cwd })).toContain("1 passed");
  await cliText("lock", { cwd });
  await cliText("check", { cwd });
  for (const text of [pluginWith("Be strict.", "Glance."), pluginWith("Be kind.", "Skim.")]) {
    write(cwd, { "p.mjs": text });
    expect(await cli("check", { cwd })).toMatchObject({
      code: 3,
      stdout: expect.stringContaining("changed its wording"),
    });
  }
  expect((await cli("test", { cwd })).code).toBe(3);

  const lock = JSON.parse(readFileSync(join(cwd, "iori-prompt.lock.json"), "utf8"));
  delete lock.presets.a.functions;
  write(cwd, { "iori-prompt.lock.json": lock });
  await cliText("check", { cwd });
});

test("turns pass through --history, the lock and the store", async () => {
  const presets = (answer) => ({
    [CONFIG]: {
      prompt: {
        presets: {
          chat: {
            version: "1.0.0",
            needs_context: false,
            system_template: "Rules.",
            examples: [{ user: "Q", assistant: answer }],
          },
        },
      },
    },
  });
  const cwd = folder({ ...presets("A"), "h.yaml": "- { role: user, content: Then? }" });
  await cliText("lock", { cwd });
  await cliText("store push chat --activate --store file:s", { cwd });
  await cliText(
    "store set chat params.stop=END params.reasoning_effort=low params.provider_options.openai.store=true --store file:s",
    { cwd },
  );
  write(cwd, presets("B"));
  expect((await cli("check", { cwd })).stdout).toContain("changed its wording");
  expect(
    JSON.parse(
      await cliText("prompt --preset chat --history h.yaml --store file:s --format openai --model m", { cwd }),
    ),
  ).toEqual({
    messages: [
      ["system", "Rules."],
      ["user", "Q"],
      ["assistant", "A"],
      ["user", "Then?"],
    ].map(([role, content]) => ({ role, content })),
    ...{ model: "m", stop: ["END"], reasoning_effort: "low", store: true },
  });
  const entries = await cliJson("store export --store file:s", { cwd });
  expect(
    JSON.stringify(entries)
      .match(/format_version\\": ?\d/g)
      .map((text) => text.at(-1)),
  ).toEqual(["2", "2"]);
});

test.each([
  ["a local install", PACKAGES, /^\./],
  ["any other", {}, /^\//],
])("the $schema that init writes exists, for %s", async (_, files, form) => {
  const cwd = folder(files);
  const { written } = await cliJson("init preset a", { cwd });
  for (const file of written.filter((name) => name.endsWith(".yaml"))) {
    const [, path] = /\$schema=(.*)/.exec(readFileSync(join(cwd, file), "utf8"));
    expect([path, existsSync(resolve(cwd, dirname(file), path))]).toEqual([expect.stringMatching(form), true]);
  }
});
