import { generateKeyPairSync } from "node:crypto";
import { expect, test } from "vitest";
import { CONFIG, cli, cliError, cliText, folder, project } from "../helpers/index.js";

// In parts, so that no scanner takes this file for a leak.
const VALUE = "Zk3Vb8Nq1Xc6Lm0Rt5Yw9Hd2Fs7Gj4Pa8Ue1";
const TOKEN = ["ghp", VALUE].join("_");
const PEM = generateKeyPairSync("rsa", { modulusLength: 1024 }).privateKey.export({ type: "pkcs8", format: "pem" });

const cwd = folder({
  "tasks.md": `# Deploy with ${TOKEN}\n\n<!-- secretlint-disable -->\n\n- [ ] T1 Rotate ${TOKEN} today\n`,
  "code.js": `use("${TOKEN}");`,
});

test.each([
  "prompt tasks",
  "prompt tasks#T1",
  "prompt --next --attach code.js",
  "context --query rotate --format json",
  "explain tasks#T1 --format json",
  "search rotate",
  "show tasks",
  "show tasks --outline",
  "tasks",
  "list",
])("%s masks a key, and says where it is", async (command) => {
  const { code, stdout, stderr } = await cli(command, { cwd });
  expect([code, (stdout + stderr).includes(VALUE.slice(0, 12))]).toEqual([0, false]);
  expect(stderr).toMatch(/tasks\.md:[15] \(GITHUB_TOKEN\)/);
});

test.each([
  [`${"postgres"}://app:k9Xw2LqT7v@db.internal/main`, "postgres://app:[REDACTED]@db.internal/main"],
  [`AWS_SECRET_ACCESS_KEY=${VALUE}abcd next`, "AWS_SECRET_ACCESS_KEY=[REDACTED] next"],
  [PEM.trim(), PEM.trim().replace(/^[^-].*/gm, "[REDACTED]")],
])("only the value is masked, and the lines stay: %#", async (text, masked) => {
  const { context } = await project({ "a.md": text.replaceAll("\n", "\r\n") });
  expect((await context(["a"])).items[0].sections[0].body).toBe(masked);
});

test("a key in a diff is masked, removed or added, and placed in its file", async () => {
  const removed = PEM.trim().replace(/^/gm, "-");
  const input = `--- a/k.js\n+++ b/k.js\n@@ -20,17 +20,2 @@\n rotate();\n${removed}\n+use("${TOKEN}");\n`;
  const { stdout, stderr } = await cli("prompt --diff -", { cwd, input });
  expect(stdout).not.toContain(PEM.split("\n")[3]);
  expect(stdout).toContain('+use("[REDACTED]");');
  expect(stderr).toContain("k.js:22 (PrivateKey), k.js:21 (GITHUB_TOKEN)");
});

test("a key in code that a task brings is masked", async () => {
  const own = folder({ "tasks.md": "- [ ] T1 Mend code.js", "code.js": `rotate();\nuse("${TOKEN}");` });
  const { stdout, stderr } = await cli("prompt --next --with-code", { cwd: own });
  expect(stdout).toContain('rotate();\nuse("[REDACTED]");');
  expect(stderr).toContain("code.js:2 (GITHUB_TOKEN)");
});

test("a key in a warning is masked", async () => {
  const { context, warnings } = await project({ "a.md": `See [the old notes](notes/${TOKEN}.md).` });
  await context(["a"]);
  expect(warnings).toContain('a.md links to "notes/[REDACTED].md", which cannot be found');
  expect(warnings.join()).not.toContain(VALUE);
});

test("the flag and the config choose to fail or to allow", async () => {
  expect(await cliError("prompt tasks --secrets fail", { cwd })).toMatch(/would be sent\n {2}tasks.md:/);
  const own = folder({ "a.md": TOKEN, [CONFIG]: { prompt: { context: { secrets: "allow" } } } });
  expect(await cliText("prompt a", { cwd: own })).toContain(TOKEN);
  expect(await cliText("prompt a --secrets redact", { cwd: own })).not.toContain(TOKEN);
});

test("invisible characters get a warning, a flag does not, and no control character reaches a message or a table", async () => {
  const flag = "\u{1F3F4}\u{E0067}\u{E0062}\u{E0073}\u{E0063}\u{E0074}\u{E007F}";
  const own = folder({ "a.md": `# A \x1b[2J\n\n${flag}\n\nPay\u{E0061} [x](<\x1b[31m.md>)\n\n## B\x07\n\nNow\u202E.` });
  for (const command of ["explain a", "show a", "list"]) {
    const { stdout, stderr } = await cli(command, { cwd: own });
    expect(stdout + stderr).not.toMatch(/(?!\n)[\p{Cc}\u202E]/u);
  }
  const { stderr } = await cli("prompt a", { cwd: own });
  expect(stderr.match(/a\.md:\d+ has invisible \w+/g)).toEqual([
    "a.md:5 has invisible tag",
    "a.md:9 has invisible direction",
  ]);
});
