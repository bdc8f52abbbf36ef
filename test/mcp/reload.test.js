import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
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
])("a broken %s gives its error and keeps the last good presets, until it is fixed", async (file, broken, place) => {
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

test("a tree that has long been still is seen to gain, lose and ignore files", async () => {
  const changes = [
    [(cwd) => write(cwd, { "d/e/new.md": "x" }), ["d/e/b.md", "d/e/new.md"]],
    [(cwd) => rmSync(join(cwd, "d/e/b.md")), []],
    [(cwd) => write(cwd, { "d/.gitignore": "b.md" }), []],
    [(cwd) => write(cwd, { ".gitignore": "b.md" }), ["d/c.md"]],
  ];
  const tree = { ".gitignore": "c.md", "a.md": "x", "d/c.md": "x", "d/e/b.md": "x" };
  const servers = await Promise.all(changes.map(() => folder(tree)).map(async (cwd) => [cwd, await connect(cwd)]));
  // Until then, the times of a folder are not trusted, and each call walks.
  await setTimeout(2600);
  for (const [place, [change, expected]] of changes.entries()) {
    const [cwd, { call }] = servers[place];
    const listed = async () => (await call("list_specs", {})).match(/d\/\S+\.md/g) ?? [];
    expect([await listed(), await listed()]).toEqual([["d/e/b.md"], ["d/e/b.md"]]);
    change(cwd);
    expect(await listed()).toEqual(expected);
  }
});
