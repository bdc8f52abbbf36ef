import { expect, test } from "vitest";
import { CONFIG, cli, cliText, folder, write } from "../helpers/index.js";

const pack = (user_template, type) => ({
  "package.json": { devDependencies: { "iori-preset-x": "1" } },
  "node_modules/iori-preset-x/package.json": {
    name: "iori-preset-x",
    version: "1.0.0",
    "iori-prompt-presets": "presets",
  },
  "node_modules/iori-preset-x/presets/x.a/preset.yaml": { user_template, output_schema: { type } },
});

async function driftAfter(before, after) {
  const cwd = folder(before);
  await cliText("lock", { cwd });
  await cliText("check --require-lock", { cwd });
  const { code, stdout } = await cli("check", { cwd: write(cwd, after) });
  expect(code).toBe(3);
  return stdout;
}

test("check shows what an upgrade changed, and does not ask a pack's user for a new version", async () => {
  const text = await driftAfter(pack("Be kind.\nBe brief.", "string"), pack("Be kind.\nBe thorough.", "number"));
  expect(text).toContain("x.a user_template:\n     Be kind.\n    -Be brief.\n    +Be thorough.");
  expect(text).toMatch(/- +"type": "string"\n +\+ +"type": "number"/);
  expect(text).toContain("It comes from iori-preset-x");
  expect(text).not.toContain("major version");
});

test("a change of the rules or of the secrets policy is drift", async () => {
  const text = await driftAfter(
    { [CONFIG]: { prompt: { context: { secrets: "fail" } } } },
    { [CONFIG]: { prompt: {} } },
  );
  expect(text).toMatch(/config: the config changed\n {2}secrets:.*- +"policy": "fail"/s);
});

test.each([
  ["renderer: () => ({ spec: (item) => ({ before: helper(item.id) }) })", "(id) => id", "(id) => id.toLowerCase()"],
  ["ordering: (entries) => helper(entries)", "(all) => all", "(all) => all.toReversed()"],
])("a change to a helper is drift: %s", async (hook, before, after) => {
  const files = (helper) => ({
    [CONFIG]: { prompt: { plugins: ["./p.mjs"] } },
    "p.mjs": `const helper = ${helper};\nexport default { name: "a", userTemplate: "A", ${hook} };`,
  });
  expect(await driftAfter(files(before), files(after))).toContain("something that they use has changed");
});

test("--require-lock fails with no lock file", async () => {
  expect(await cli("check --require-lock", { cwd: folder() })).toMatchObject({
    code: 3,
    stdout: expect.stringContaining("there is no"),
  });
});
