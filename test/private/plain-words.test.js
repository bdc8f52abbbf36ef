import { expect, test } from "vitest";
import { cliText, folder } from "../helpers/index.js";

test("a password of letters alone is masked, though it is spelt as a word is", async () => {
  const cwd = folder({ "a.md": "# A\n\npassword: Xkcdqzvbn for user 2\n" });
  expect(await cliText("prompt a", { cwd })).toContain("password: [REDACTED] for user 2");
});
