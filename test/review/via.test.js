// `--via`, with a script instead of each client. test/clients/real.js runs the real ones.
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cliError, cliText, folder, repository, write } from "../helpers/index.js";

const changed = () =>
  write(repository({ "spec.md": "# Doors\n\nA door opens.\n", "door.js": "\n" }), { "door.js": "open(door);\n" });

function installed(name) {
  const bin = folder({
    [name]: `#!${process.execPath}
const fs = require("fs"), { argv, env } = process;
fs.writeFileSync(__filename + ".json", JSON.stringify({ args: argv.slice(2), cwd: process.cwd(), files: fs.readdirSync("."),
  attach: env.CLAUDE_CODE_DISABLE_ATTACHMENTS, prompt: fs.readFileSync(0, "utf8") }));
console.log('{"findings":[],"stale_specs":[]}');`,
  });
  chmodSync(join(bin, name), 0o755);
  const env = { PATH: `${bin}:${process.env.PATH}`, CLAUDE_CODE_DISABLE_ATTACHMENTS: "" };
  return { env, seen: () => JSON.parse(readFileSync(join(bin, `${name}.json`), "utf8")) };
}

test.each(["claude", "codex", "gemini", "copilot"])("%s runs in an empty folder, with no shell", async (name) => {
  const [cwd, { env, seen }] = [changed(), installed(name)];
  const args = ["review", "--base", "HEAD", "--via", name, "--model", "big; touch ran"];
  expect(await cliText(args, { cwd, env })).toContain("no findings");
  expect(seen()).toMatchObject({ files: name === "gemini" ? ["deny.toml"] : [], attach: "1" });
  expect(seen().args.at(-1)).toBe("--model=big; touch ran");
  expect(seen().prompt).toContain("+open(door);");
  expect(existsSync(seen().cwd)).toBe(false);
});

test("a command of --run cannot attach files either", async () => {
  const { env, seen } = installed("claude");
  await cliText("review --base HEAD --run claude", { cwd: changed(), env });
  expect(seen().attach).toBe("1");
});

test("a missing client is named with the way to install it", async () => {
  const input = "--- a/door.js\n+++ b/door.js\n@@ -1 +1 @@\n-a\n+open(door);\n";
  const options = { cwd: changed(), env: { PATH: folder() }, input };
  expect(await cliError("review --diff - --via codex", options)).toContain("npm install --global @openai/codex");
  expect(await cliError("review --diff - --via codex --run cat", options)).toContain("not both");
});
