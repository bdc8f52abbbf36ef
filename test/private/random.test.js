// Random literals in code, and private files.
import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { maskSecrets } from "../../src/engine/privacy/secrets.ts";
import { CONFIG, cli, cliText, folder, repository, write } from "../helpers/index.js";
import { noise } from "../helpers/secrets.js";

const masked = (text) => maskSecrets(text, { secretPatterns: [], isCode: true }).text;
const [LOWER, DIGITS] = ["abcdefghijklmnopqrstuvwxyz", "0123456789"];
const MIXED = LOWER + LOWER.toUpperCase() + DIGITS;
const hex = (length) => noise(length, length, `${DIGITS}abcdef`);

test.each([
  ["mixed", 16, MIXED, 0.95],
  ["mixed", 32, MIXED, 0.99],
  ["base64", 43, `${MIXED}+/`, 0.99],
  ["URL-safe base64", 43, `${MIXED}-_`, 0.99],
  ["lower case and digits", 24, LOWER + DIGITS, 0.95],
  ["hexadecimal", 32, `${DIGITS}abcdef`, 0.99],
  ["with punctuation", 20, `${MIXED}!#%*`, 0.9],
])("a literal with no name is masked: %s, %i characters", (_, length, alphabet, least) => {
  const values = Array.from({ length: 500 }, (_, seed) => noise(seed, length, alphabet));
  const hidden = values.filter((value) => !masked(`open(door, "${value}");`).includes(value.slice(2, -2)));
  expect(hidden.length / values.length).toBeGreaterThanOrEqual(least);
});

test.each([
  ["curl -s -u robot:V https://ci.test", "tulip77"],
  ["mysqldump -u root -pV boats", "tulip77"],
  ['open("app:V@tcp(db)/boats")', "tulip77"],
  ["requirepass V", "tulip77"],
  ["kind: Secret\ndata:\n  user: V\n", "dHVsaXA="],
  ['createHmac("sha256", "V")', hex(64)],
  ["git push https://V@git.test/a.git", hex(40)],
  ["post('https://chat.test/hooks/incoming/V')", noise(1, 26)],
])("%s is masked", (form, value) => expect(masked(form.replace("V", value))).toBe(form.replace("V", "[REDACTED]")));

test.each([
  `uses: acme/setup@${hex(40)}`,
  `// Copied from https://git.test/a/b/blob/${hex(40)}/lib/a.c`,
  `checksum = "${hex(64)}"`,
  `"integrity": "sha512-${noise(2, 86, `${MIXED}+/`)}==",`,
  `id = "${[8, 4, 4, 4, 12].map(hex).join("-")}"`,
  `to = "0x${hex(40)}"`,
  `const LETTERS = "${MIXED}";`,
  `ssh-ed25519 ${noise(3, 68)} me@home`,
  "let token: Erc721TokenV3 = new XMLHttpRequest2Adapter();",
  'KeyFactory.getInstance("PBKDF2WithHmacSHA512");',
  'curl -u "$USER:$PASS" https://ci.test',
  'class="px-4 md:w-1/2 -mt-2" at="2031-04-05T06:07:08Z"',
])("%s stays", (text) => expect(masked(text)).toBe(text));

test("in a diff, code is masked and a document is not", async () => {
  const [a, b] = [noise(4, 24), noise(5, 24)];
  const cwd = write(repository({ "spec.md": "# Doors\n\nDoors open.\n", "door.js": "\n" }), {
    "spec.md": `# Doors\n\nDoors open. See the video ${a}.\n`,
    "door.js": `open("${b}");\n`,
  });
  const text = await cliText("prompt --base HEAD", { cwd });
  expect(text).toContain(`+Doors open. See the video ${a}.`);
  expect(text).toContain('+open("[REDACTED]");');
});

const ENCRYPTED = {
  ".gitattributes": "vault/** filter=crypt\n",
  "vault/rates.md": "# Rates\n\nA berth costs HIDDEN.\n",
  "berth.md": "# Berth\n\nA berth has [rates](vault/rates.md).\n",
};

test.each(["prompt berth", "search berth", "prompt vault/rates.md", "prompt berth --attach vault"])(
  "%s skips an encrypted spec, and says so",
  async (args) => {
    const { stdout, stderr } = await cli(args, { cwd: repository(ENCRYPTED) });
    expect(stdout).not.toContain("HIDDEN");
    expect(stderr).toContain("vault/rates.md is private");
  },
);

test("the config can include an encrypted spec", async () => {
  const cwd = repository({ ...ENCRYPTED, [CONFIG]: { prompt: { context: { code: { include: "vault" } } } } });
  expect(await cliText("prompt berth", { cwd })).toContain("HIDDEN");
});

test("the hook copies no private file, and starts no hook of git's", async () => {
  const [cwd, TMPDIR] = [repository({ ...ENCRYPTED, "a.js": "1;\n" }), folder()];
  write(cwd, { ".git/hooks/post-index-change": "#!/bin/sh\ntouch ran\n" });
  chmodSync(join(cwd, ".git/hooks/post-index-change"), 0o755);
  const tell = (hook_event_name) =>
    cliText("hook claude", { cwd, env: { TMPDIR }, input: { session_id: "s", hook_event_name } });
  await tell("SessionStart");
  write(cwd, { ".env": "A=HIDDEN\n", "vault/rates.md": "HIDDEN too\n", "a.js": "copied();\n" });
  await tell("Stop");
  const objects = readdirSync(TMPDIR, { recursive: true }).find((path) => path.endsWith("objects"));
  const env = { ...process.env, GIT_OBJECT_DIRECTORY: join(TMPDIR, objects) };
  write(env.GIT_OBJECT_DIRECTORY, { "info/alternates": "" });
  const kept = execFileSync("git", ["cat-file", "--batch-all-objects", "--batch"], { cwd, env, encoding: "utf8" });
  expect(kept).toContain("copied();");
  expect(kept).not.toContain("HIDDEN");
  expect(existsSync(join(cwd, "ran"))).toBe(false);
});
