import { expect, test } from "vitest";
import { CONFIG, folder, write } from "../helpers/index.js";
import { connect } from "../helpers/mcp.js";

const FILES = {
  [CONFIG]: { prompt: { plugins: ["./presets", "./p.mjs", "./c.cjs"] } },
  "presets/t/preset.yaml": "",
  "presets/t/user.njk": "Old.",
  "p.mjs": 'import text from "./text.mjs"; export default { name: "p", userTemplate: () => text };',
  "text.mjs": 'export default "Old.";',
  "c.cjs": 'module.exports = { name: "c", userTemplate: require("./text.cjs") };',
  "text.cjs": 'module.exports = "Old.";',
  "a.md": "x",
};

test("edits of a template, of what a plugin imports and of the config are seen with no restart", async () => {
  const cwd = folder(FILES);
  const { get } = await connect(cwd);
  const endings = (...names) => Promise.all(names.map(async (name) => (await get(name, { seeds: "a" }))[0].slice(-4)));
  expect(await endings("t", "p", "c")).toEqual(["Old.", "Old.", "Old."]);
  write(cwd, {
    "presets/t/user.njk": "New.",
    "text.mjs": 'export default "New.";',
    "text.cjs": 'module.exports = "New.";',
  });
  expect(await endings("t", "p", "c")).toEqual(["New.", "New.", "New."]);
  write(cwd, { "presets/u/preset.yaml": "user_template: Add." });
  expect(await endings("u")).toEqual(["Add."]);
});

test.each(["legacy", "auto"])("with %s versioning, the client is told when the prompts change", async (mode) => {
  const cwd = folder({ "a.md": "x" });
  const names = [];
  const onChanged = (_, prompts) => names.push(...prompts.map(({ name }) => name));
  await connect(cwd, { versionNegotiation: { mode }, listChanged: { prompts: { onChanged } } });
  write(cwd, { [CONFIG]: { prompt: { presets: { mine: { user_template: "x" } } } } });
  await expect.poll(() => names, { timeout: 20_000 }).toContain("mine");
});

test.each([
  ["presets/t/user.njk", "{% if %}", "user.njk:1"],
  ["text.mjs", "export default {", "p.mjs"],
  [CONFIG, "prompt: [", CONFIG],
])("a broken %s gives its error and keeps the last good presets, until it is mended", async (file, broken, place) => {
  const cwd = folder(FILES);
  const { client } = await connect(cwd);
  const texts = async () =>
    (await client.callTool({ name: "get_prompt", arguments: { preset: "t", seeds: ["a"] } })).content.map(
      ({ text }) => text,
    );
  write(cwd, { [file]: broken });
  expect(await texts()).toEqual([expect.stringMatching(/Old.$/), expect.stringContaining(place)]);
  write(cwd, { [file]: FILES[file] });
  expect(await texts()).toEqual([expect.stringMatching(/Old.$/)]);
});
