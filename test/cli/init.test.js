import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CONFIG, CONTEXT, cliError, cliText, folder } from "../helpers/index.js";

test("a config works at once", async () => {
  const cwd = folder();
  expect(await cliText("init config", { cwd })).toContain(`wrote ${CONFIG}`);
  expect(await cliText("check", { cwd })).toContain("0 faults");
});

test("a preset works at once, and is never overwritten", async () => {
  const cwd = folder();
  await cliText("init preset team.api", { cwd });
  expect(await cliText("prompt --preset team.api", { cwd, input: CONTEXT })).toMatch(/Look hardest at security.$/);
  expect(await cliText("test", { cwd })).toContain("1 passed");
  expect(await cliText("check", { cwd })).toContain("0 faults");
  expect(await cliError("init preset team.api", { cwd })).toContain("team.api");
});

test.each(["init config", "init preset a"])(
  "%s prints the lines to add to a config, and edits nothing",
  async (args) => {
    const cwd = folder({ [CONFIG]: "# mine\n" });
    expect(await cliText(args, { cwd })).toMatch(/Add these lines.*prompt:/s);
    expect(readFileSync(join(cwd, CONFIG), "utf8")).toBe("# mine\n");
  },
);

test.each(["init preset ../up", "init preset default.mine", "init pack", "init pakc x"])(
  "%s writes nothing",
  async (args) => {
    const cwd = folder();
    await cliError(args, { cwd });
    expect(readdirSync(cwd)).toEqual([".git"]);
  },
);
