// Each folder of cases/ is a small project with a `command`, and what that command prints in `expected.txt`.
// After a change that is meant, `npx vitest run test/select --update` writes them again: read the difference.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI, succeed } from "../helpers/index.js";

const CASES = join(import.meta.dirname, "cases");

test.each(readdirSync(CASES))("%s", async (name) => {
  const cwd = join(CASES, name);
  const command = readFileSync(join(cwd, "command"), "utf8").trim();
  const printed = await succeed("sh", ["-c", `"${process.execPath}" "${CLI}" ${command} 2>&1`], { cwd });
  await expect(printed).toMatchFileSnapshot(join(cwd, "expected.txt"));
});
