import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CONFIG, cli, cliError, cliText, folder, write } from "../helpers/index.js";

const LOCK = "iori-prompt.lock.json";
const manifest = (version, values) => `version: "${version}"\noutput_schema:\n  type: string\n  enum: [${values}]\n`;
const FILES = {
  [CONFIG]: { prompt: { plugins: ["./p"], presets: { child: { extends: "a" } } } },
  "p/a/preset.yaml": manifest("1.0.0", "x, y"),
  "p/a/user.njk": 'Review it.\n{% include "tone" %}\n',
  "p/partials/tone.njk": "Be brief.",
};

async function findings(cwd) {
  const { code, stdout } = await cli("check --format json", { cwd });
  const found = JSON.parse(stdout).findings;
  expect(code).toBe(found.length > 0 ? 3 : 0);
  return found.map(({ kind, preset }) => `${kind} ${preset}`);
}

async function locked(files = FILES) {
  const cwd = folder(files);
  await cliText("lock", { cwd });
  return cwd;
}

test("tells a change of wording from a change of contract, in the presets that inherit it too", async () => {
  const cwd = await locked();
  expect(await findings(write(cwd, { "p/partials/tone.njk": "Be terse." }))).toEqual(["wording a", "wording child"]);
  await cliText("lock", { cwd });
  expect(await findings(write(cwd, { "p/a/preset.yaml": manifest("1.1.0", "x, z") }))).toEqual([
    "contract a",
    "contract child",
  ]);
  expect((await cli("check", { cwd })).stdout).toMatch(/^contract: preset a .*\s+Give it a new major version, 2.0.0/s);
  expect((await cli("lock", { cwd })).stderr).toContain("should be 2.0.0");
  expect(await findings(cwd)).toEqual([]);
});

test("CRLF, key order and a moved checkout change no hash", async () => {
  const [cwd, moved] = [await locked(), folder()];
  cpSync(cwd, moved, { recursive: true });
  const lock = readFileSync(join(cwd, LOCK), "utf8");
  write(moved, {
    "p/a/preset.yaml": 'output_schema: { enum: [x, y], type: string }\r\nversion: "1.0.0"\r\n',
    "p/a/user.njk": `\uFEFF${FILES["p/a/user.njk"].replaceAll("\n", "\r\n")}`,
    [LOCK]: lock.replaceAll("\n", "\r\n"),
  });
  expect(await findings(moved)).toEqual([]);
  await cliText("lock", { cwd: moved });
  expect(readFileSync(join(moved, LOCK), "utf8")).toBe(lock);
});

test("a preset that comes or goes is drift", async () => {
  const cwd = write(await locked(), {
    [CONFIG]: { prompt: { plugins: ["./p"], presets: { other: { extends: "a" } } } },
  });
  expect(await findings(cwd)).toEqual(["lock child", "lock other"]);
});

test("a preset with functions is opaque, and its pack's version and options stand for it", async () => {
  const config = (word) => ({ [CONFIG]: { prompt: { plugins: [{ use: "x", options: { word } }] } } });
  const cwd = await locked({
    ...config("one"),
    "node_modules/x/package.json": { name: "x", version: "1.2.3" },
    "node_modules/x/index.js": 'module.exports = ({ word }) => ({ name: "f", userTemplate: () => word });',
  });
  expect(JSON.parse(readFileSync(join(cwd, LOCK), "utf8"))).toMatchObject({
    format_version: 1,
    presets: { f: { opaque: true, packs: [{ name: "x", version: "1.2.3", options: { word: "one" } }] } },
  });
  expect(await findings(write(cwd, config("two")))).toEqual(["lock f"]);
});

test("the lock file of a later release is neither read nor replaced", async () => {
  const cwd = folder({ ...FILES, [LOCK]: { format_version: 2 } });
  for (const command of ["check", "lock"])
    expect(await cliError(command, { cwd })).toContain("needs a newer iori-prompt");
});

test("reports all faults at once", async () => {
  const input_schema = { properties: { x: { type: "string" } } };
  const presets = {
    syntax: { user_template: { en: "fine", ja: "{% if" } },
    undeclared: { user_template: "{{ y }}" },
    unused: { input_schema, user_template: "Go." },
    uneven: { input_schema, user_template: { en: "{{ x }}", ja: "なし" } },
    schema: { user_template: "Go.", output_schema: { type: "text" } },
    own: { input_schema, inputs: { x: 1 }, user_template: "{{ x }}" },
  };
  const rule = (when) => ({ when, preset: "default.review" });
  const select = [
    rule({ id: "IF-*" }),
    rule({ id: "IF-9*", role: "if" }),
    rule({ role: "tset" }),
    rule({ id: "REQ-1" }),
  ];
  expect((await findings(folder({ [CONFIG]: { prompt: { presets, select } } }))).sort()).toEqual([
    "input own",
    "input unused",
    "language uneven",
    "schema schema",
    "select null",
    "select null",
    "syntax syntax",
    "variable undeclared",
  ]);
});

test("a fault in a schema is named by its path", async () => {
  const presets = { a: { user_template: "Go.", output_schema: { properties: { b: { type: "String" } } } } };
  expect((await cli("check", { cwd: folder({ [CONFIG]: { prompt: { presets } } }) })).stdout).toMatch(
    /properties.b.type must be one of .*"string", not "String"/,
  );
});
