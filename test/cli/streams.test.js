import { buildPromptBundle, toText } from "iori-prompt";
import { expect, test } from "vitest";
import { CLI, cliOnTerminal, EXAMPLE, exec, folder, hasTerminal, item } from "../helpers/index.js";

const context = { items: [item("S", { a: "十メガバイト 😀\n".repeat(450_000) })] };
const expected = toText(buildPromptBundle(context));

function shell(line) {
  const cwd = folder({ "context.json": context });
  return exec("bash", ["-c", `set -o pipefail; ${line}`], { cwd, env: { NODE: process.execPath, CLI } });
}

// A Node that opens a pipe as a stream makes it non-blocking for every process that shares it.
const nonBlocking = '--import "data:text/javascript,process.stdin;process.stdout"';

test.each(["", nonBlocking])("10 MB passes whole through slow pipes %s", async (flags) => {
  const { code, stdout, stderr } = await shell(
    `(sleep 0.5; cat context.json) | "$NODE" ${flags} "$CLI" prompt | (sleep 1; cat)`,
  );
  expect({ code, stderr, whole: stdout === expected }).toEqual({ code: 0, stderr: "", whole: true });
});

test.each(["", nonBlocking])("a reader that leaves early ends it quietly %s", async (flags) => {
  expect(await shell(`"$NODE" ${flags} "$CLI" prompt < context.json | head -1`)).toEqual({
    code: 0,
    stdout: `${expected.split("\n", 1)}\n`,
    stderr: "",
  });
});

test.runIf(process.platform === "linux")("a full disk is an error", async () => {
  expect(await shell('"$NODE" "$CLI" prompt < context.json > /dev/full')).toMatchObject({
    code: 2,
    stderr: "error: cannot write to standard output: no space left on device\n",
  });
});

test.runIf(hasTerminal)("with a terminal for its input, prompt shows its usage and does not wait", async () => {
  const { code, stdout } = await cliOnTerminal("prompt");
  expect([code, stdout]).toEqual([2, expect.stringMatching(/^Usage: iori-prompt prompt.*Examples:/s)]);
});

test.runIf(hasTerminal)("a run of cases shows its progress on a terminal", async () => {
  expect((await cliOnTerminal("test", { cwd: EXAMPLE })).stdout).toMatch(/case 1 of 1: team.threats.*1 passed/s);
});
