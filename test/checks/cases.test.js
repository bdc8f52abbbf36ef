import { expect, test } from "vitest";
import { CONFIG, cli, cliError, cliText, folder, write } from "../helpers/index.js";

const withCases = (cases, more) =>
  folder({
    [CONFIG]: { prompt: { plugins: ["./p"] } },
    "p/a/preset.yaml": { output_schema: { required: ["ok"], properties: { ok: { type: "boolean" } } } },
    "p/a/user.njk": "Do\n{{ what }}",
    "p/a/cases.yaml": cases,
    ...more,
  });
const one = (what, expected, rest) => ({ name: what, inputs: { what }, expect: expected, ...rest });

test("a golden file is written by --update, and a difference is shown", async () => {
  const cwd = withCases([one("this", { golden: "g/this.md" }, { seeds: "s" })], { "s.md": "A spec." });
  expect(await cli("test", { cwd })).toMatchObject({ code: 3, stdout: expect.stringContaining("--update") });
  await cliText("test --update", { cwd });
  expect(await cliText("test a", { cwd })).toBe("ok   a: this\n1 passed, 0 failed\n");
  expect((await cli("test", { cwd: write(cwd, { "s.md": "A change." }) })).stdout).toMatch(/-A spec.\s+\+A change./);
});

test("only a blocking failure fails the run", async () => {
  const cases = (blocking) => [
    one("x", { contains: "Do\nx" }),
    one("y", { not_contains: "y" }, { blocking }),
    one("z", { reply: { ok: true } }),
  ];
  expect(await cliText("test", { cwd: withCases(cases(false)) })).toContain(
    "1 passed, 0 failed, 1 failed and not blocking, 1 skipped",
  );
  expect((await cli("test", { cwd: withCases(cases(true)) })).code).toBe(3);
});

test("a command that hangs, crashes, prints prose or is wrong fails that case alone", async () => {
  const model = `const { user } = JSON.parse(require("node:fs").readFileSync(0));
    const what = user.split("\\n")[1];
    if (what === "hang") setInterval(() => {}, 1000);
    else if (what === "crash") process.exitCode = (console.error("no key"), 7);
    else console.log({ prose: "Hm.", wrong: '{"ok": false}', invalid: '{"ok": 1}', right: 'So: {"ok": true}' }[what]);`;
  const cases = ["hang", "crash", "prose", "wrong", "invalid", "right"].map((what) =>
    one(what, { reply: { ok: true } }),
  );
  const args = ["test", "--run", `"${process.execPath}" model.cjs`, "--timeout", "4", "--format", "json"];
  const { code, stdout } = await cli(args, { cwd: withCases(cases, { "model.cjs": model }) });
  expect([code, ...JSON.parse(stdout).cases.map(({ failures }) => failures.join())]).toEqual([
    3,
    "the command timed out after 4 s",
    "the command exited with 7: no key",
    "the reply holds no JSON",
    "/ok is false, and true was expected",
    "/ok must be true or false, not 1",
    "",
  ]);
});

test("a case writes nothing outside its folder, and a mistyped key is an error", async () => {
  expect((await cli("test --update", { cwd: withCases([one("x", { golden: "../../x.md" })]) })).stdout).toContain(
    "outside",
  );
  expect(await cliError("test", { cwd: withCases([one("x", { contain: "x" })]) })).toMatch(
    /cases.yaml.*Did you mean "contains"/s,
  );
});

test("--send chooses what the command reads", async () => {
  const model = `const { model, messages } = JSON.parse(require("node:fs").readFileSync(0));
    console.log(JSON.stringify({ ok: model === "m" && messages.at(-1).content.includes("right") }));`;
  const cwd = withCases([one("right", { reply: { ok: true } })], { "model.cjs": model });
  const args = ["test", "--run", `"${process.execPath}" model.cjs`];
  expect(await cliText([...args, "--send", "ollama", "--model", "m"], { cwd })).toContain("1 passed");
  expect((await cli(args, { cwd })).code).toBe(3);
});
