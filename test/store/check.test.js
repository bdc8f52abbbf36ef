import { once } from "node:events";
import { createServer } from "node:tls";
import { expect, test } from "vitest";
import { CONFIG, cli, cliError, cliJson, cliText, folder, write } from "../helpers/index.js";

const preset = (version, text) => ({ version, needs_context: false, user_template: text });
const config = (presets) => ({ [CONFIG]: { prompt: { store: { url: "file:store" }, presets } } });
const BOTH = { a: preset("1.0.0", "One"), b: preset("1.0.0", "Two") };

async function deployed() {
  const cwd = folder(config(BOTH));
  for (const command of [
    "store push --all --activate",
    "presets --export fallback.json",
    "store export --output kv.json",
  ])
    await cliText(command, { cwd });
  return cwd;
}

async function findings(cwd, flags = "--export fallback.json") {
  const { code, stdout } = await cli(`store check ${flags} --format json`, { cwd });
  const found = JSON.parse(stdout).findings.map(({ kind, preset: name, place }) => `${name} ${kind} ${place}`);
  expect(code).toBe(found.length > 0 ? 3 : 0);
  return found;
}

test("a prompt that is edited and locked fails until both the store and the export have it", async () => {
  const cwd = await deployed();
  expect(await findings(cwd)).toEqual([]);
  await cliText("lock", { cwd: write(cwd, config({ ...BOTH, a: preset("1.0.0", "Edited") })) });
  expect(await findings(cwd)).toEqual(["a text store", "a text fallback.json"]);
  expect((await cli("store check", { cwd })).stdout).toContain(
    'preset a has another text in the store than in the files: "user_template"',
  );
  expect(await findings(cwd, "b")).toEqual([]);

  await cliText("store push a --activate", { cwd: write(cwd, config({ ...BOTH, a: preset("1.1.0", "Edited") })) });
  expect(await findings(cwd)).toEqual(["a version fallback.json"]);
  expect(await findings(cwd, "--export kv.json")).toEqual(["a version kv.json"]);
  await cliText("presets --export fallback.json", { cwd });
  expect(await findings(cwd)).toEqual([]);
});

test("it finds what is missing, what is corrupt, and what has no fallback", async () => {
  const cwd = write(await deployed(), { ...config({ a: BOTH.a, c: BOTH.b }), "store/iori%3aprompts%3aa%3a1.0.0": "{" });
  expect(await findings(cwd)).toEqual([
    "a corrupt store",
    "c missing store",
    "b extra store",
    "c missing fallback.json",
    "b extra fallback.json",
  ]);
});

test("push --all activates nothing if one preset is refused, and says which it skips", async () => {
  const cwd = write(
    await deployed(),
    config({ a: preset("2.0.0", "New"), b: preset("1.0.0", "Edited"), c: { user_template: "x" } }),
  );
  expect(await cliError("store push --all --activate", { cwd })).toMatch(
    /not pushed: preset c has no version.*another text as b@1.0.0/s,
  );
  expect((await cliJson("store list", { cwd })).presets.map(({ active }) => active)).toEqual(["1.0.0", "1.0.0"]);
  expect(await cliError("store push", { cwd })).toContain("needs NAME or --all");
});

test("an export has each key with its text, and the active versions last", async () => {
  const entries = JSON.parse(await cliText("store export --format kv-bulk", { cwd: await deployed() }));
  expect(entries.map(({ key }) => key.replace("iori:prompts:", ""))).toEqual([
    "a:1.0.0",
    "b:1.0.0",
    "a:active",
    "b:active",
  ]);
  expect(entries[2].value).toBe("1.0.0");
});

test("rediss:// sends its server name", async () => {
  const names = [];
  const SNICallback = (name, done) => done(new Error(`no certificate for name ${names.push(name)}`));
  const server = createServer({ SNICallback });
  await once(server.listen(0, "localhost"), "listening");
  await cliError(`store list --store rediss://localhost:${server.address().port}`).finally(() => server.close());
  expect(names).toEqual(["localhost"]);
});
