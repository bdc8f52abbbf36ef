import { join } from "node:path";
import { expect, test } from "vitest";
import { CONFIG, cli, cliError, cliJson, folder, project, REPO, rejection, succeed } from "../helpers/index.js";

const preset = (name) => JSON.stringify({ name, userTemplate: `From ${name}.` });

/** The files of a package in `parent`. */
function pack(parent, name, manifest, files) {
  const all = { "package.json": { name, version: "2.1.0", ...manifest }, ...files };
  return Object.fromEntries(Object.entries(all).map(([file, text]) => [`${parent}/${name}/${file}`, text]));
}

const FORMS = {
  "@acme/iori-preset-scoped": [{ type: "module", main: "a.js" }, { "a.js": `export default [${preset("scoped")}];` }],
  "iori-preset-esm": [
    { exports: { import: "./a.mjs" } },
    { "a.mjs": `export default async () => (${preset("esm")});` },
  ],
  "iori-preset-cjs": [{}, { "index.js": `module.exports = ${preset("cjs")};` }],
  "iori-preset-transpiled": [
    {},
    { "index.js": `exports.__esModule = true; exports.default = ${preset("transpiled")};` },
  ],
  "iori-preset-data": [
    { "iori-prompt-presets": "./presets", exports: {} },
    { "index.js": "throw new Error();", "presets/data/preset.yaml": "", "presets/data/user.njk": "From data." },
  ],
};
const allIn = (parent) =>
  Object.assign({}, ...Object.entries(FORMS).map(([name, form]) => pack(parent, name, ...form)));
const needing = (range) => ({
  devDependencies: Object.fromEntries(Object.keys(FORMS).map((name) => [name, range(name)])),
});

async function expectAllForms(cwd) {
  const { presets } = await cliJson("presets", { cwd });
  expect(presets.filter(({ version }) => version === "2.1.0").map(({ name }) => name)).toEqual([
    "cjs",
    "data",
    "esm",
    "scoped",
    "transpiled",
  ]);
}

test("every form of pack is discovered", () =>
  expectAllForms(folder({ "package.json": needing(() => "*"), ...allIn("node_modules") })));

test("also where a workspace has hoisted it", () =>
  expectAllForms(join(folder({ "apps/a/package.json": needing(() => "*"), ...allIn("node_modules") }), "apps/a")));

test("also under pnpm", async () => {
  const cwd = folder({ "package.json": needing((name) => `file:vendor/${name}`), ...allIn("vendor") });
  const pnpm = join(REPO, "node_modules/pnpm/bin/pnpm.cjs");
  await succeed(process.execPath, [pnpm, "install", "--offline", "--store-dir", ".store"], { cwd });
  await expectAllForms(cwd);
});

const one = (manifest, code, prompt) => ({
  "package.json": { dependencies: { "iori-preset-a": "*" } },
  [CONFIG]: { prompt },
  ...pack("node_modules", "iori-preset-a", manifest, { "index.js": code }),
});

test("a pack that is listed and discovered loads once, with its options", async () => {
  const code = 'module.exports = ({ word }) => ({ name: "a", needsContext: false, userTemplate: word });';
  const { prompt } = await project(one({}, code, { plugins: [{ use: "iori-preset-a", options: { word: "Hi." } }] }));
  expect((await prompt(null, { preset: "a" })).user).toBe("Hi.");
});

test("discover: false loads none", async () => {
  const { registry } = await project(one({}, `module.exports = ${preset("a")};`, { discover: false }));
  expect(registry.list().filter(({ origin }) => origin !== "built-in")).toEqual([]);
});

test.each([
  [{}, 'throw new Error("boom");', "boom"],
  [{}, 'module.exports = { name: "a", userTemplate: "{% if" };', "syntax error"],
  [{ peerDependencies: { "iori-prompt": ">=99" } }, "", "needs iori-prompt >=99"],
])("a broken pack is a warning if discovered, and an error if listed: %#", async (manifest, code, reason) => {
  expect((await project(one(manifest, code))).warnings).toEqual([expect.stringContaining(reason)]);
  expect((await rejection(project(one(manifest, code, { plugins: ["iori-preset-a"] })))).message).toContain(reason);
});

test("two packs with one preset name are an error that names both", async () => {
  const code = { "index.js": `module.exports = ${preset("same")};` };
  const cwd = folder({
    "package.json": { dependencies: { "iori-preset-a": "*", "iori-preset-b": "*" } },
    ...pack("node_modules", "iori-preset-a", {}, code),
    ...pack("node_modules", "iori-preset-b", {}, code),
  });
  expect(await cliError("presets", { cwd })).toMatch(/named same\s+iori-preset-a\s+iori-preset-b/);
});

test("what a plugin prints stays out of the result, and its timer does not keep the binary alive", async () => {
  const code = `console.log("noise"); process.stdout.write("more\\n"); setInterval(() => {}, 1000);
    module.exports = { name: "a", needsContext: false, userTemplate: "Go." };`;
  expect(await cli("prompt --preset a", { cwd: folder(one({}, code)), input: null })).toEqual({
    code: 0,
    stdout: "Go.",
    stderr: "noise\nmore\n",
  });
});

test("a plugin that imports us, where we are installed only globally, says how to fix that", async () => {
  const cwd = folder({
    [CONFIG]: { prompt: { plugins: ["./p.mjs"] } },
    "p.mjs":
      'import { definePreset } from "iori-prompt";\nexport default definePreset({ name: "a", userTemplate: "x" });',
  });
  expect(await cliError("presets", { cwd })).toContain('Run "npm link iori-prompt" in the project');
});
