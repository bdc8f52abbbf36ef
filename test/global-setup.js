import { spawnSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

function find(...programs) {
  const paths = programs.map((name) =>
    spawnSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).stdout?.trim(),
  );
  const found = paths.find(Boolean);
  if (found) return found;
  if (process.env.REQUIRE_ALL_TESTS) throw new Error(`${programs[0]} is not on the PATH`);
  console.warn(`${programs[0]} is not on the PATH: the tests that need it are skipped.`);
  return null;
}

export default function setup({ provide }) {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "iori-test-")));

  provide("scratch", scratch);

  provide("redis", find("redis-server"));
  provide("chromium", find("chromium", "chromium-browser", "google-chrome"));
  provide("firefox", find("firefox-esr", "firefox"));
  return () => rmSync(scratch, { recursive: true, force: true });
}
