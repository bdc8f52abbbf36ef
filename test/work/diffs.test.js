import { beforeAll, expect, test } from "vitest";
import { cli, cliError, cliJson, folder, succeed, write } from "../helpers/index.js";

const cwd = folder({
  "specs/ferry.md": "# Ferry\n\n## Children\n\nA child fare MUST be half.\n\n## Seats\n\nForty of them.\n",
  "fare.js": "const childFare = adultFare / 2;\n",
  "old name.js": "let same;\n",
  "package-lock.json": "{}\n",
});
const git = (line) =>
  succeed("sh", ["-c", `git -c user.name=test -c user.email=test@example.invalid ${line}`], { cwd });

beforeAll(async () => {
  await git("init -q && git add .");
  await git("commit -qm first && git mv 'old name.js' 運賃.js");
  write(cwd, {
    "fare.js": "const childFare = adultFare / 3;\n",
    "package-lock.json": '{"LOCKED":1}\n',
    "logo.png": Buffer.from([0, 1, 2]),
  });
  await git("add .");
  await git("commit -qm 'Lower a fare'");
});

const promptFor = (input) => cliJson("prompt --diff -", { cwd, input });

test("a commit is attached and searched by, less its lock files and binaries, which are named", async () => {
  const { preset, context_markdown: text } = await promptFor(await git("show"));
  expect(preset).toBe("default.review");
  expect(text).toMatch(
    /MUST be half.*Lower a fare.*logo.png \(binary\), package-lock.json \(lock file\).*adultFare \/ 3.*rename from/s,
  );
  expect(text).not.toMatch(/LOCKED|Forty/);
});

test("colours, CRLF and a BOM make no difference", async () => {
  const plain = await git("show");
  const expected = await promptFor(plain);
  for (const input of [await git("show --color=always"), `\uFEFF${plain.replaceAll("\n", "\r\n")}`]) {
    expect(await promptFor(input)).toEqual(expected);
  }
});

test.each([
  ["", "the diff is empty"],
  ["Dear reviewer,\n--- thanks", "the diff changes no file"],
])("%j is an error", async (input, message) => {
  expect(await cliError("prompt --diff -", { cwd, input })).toContain(message);
});

const added = (file, text) => `--- a/${file}\n+++ b/${file}\n@@ -0,0 +1 @@\n${text}\n`;

test("one that finds nothing is a warning", async () => {
  const { code, stderr } = await cli("prompt --diff -", { cwd, input: added("z.c", "+zeppelin();") });
  expect([code, stderr]).toEqual([0, expect.stringContaining("no passage")]);
});

test("a large one needs no flag, and where it cannot fit, its largest files are named", async () => {
  const input = added("small.js", "+a") + added("big.js", "+childFare += 1;\n".repeat(4000));
  expect((await promptFor(input)).context_markdown).toContain("MUST be half");
  expect(await cliError("prompt --diff - --max-tokens 2000", { cwd, input })).toMatch(/big.js \(\d{5}\), small.js/);
});
