import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync } from "node:fs";
import { onTestFinished } from "vitest";
import { CLI, EXAMPLE, folder, write } from "./index.js";

/** A preview of a copy of the example with these files too. It ends with the test. */
export async function startPreview(files = {}, args = []) {
  const cwd = folder();
  cpSync(EXAMPLE, cwd, { recursive: true });
  write(cwd, files);
  const child = spawn(process.execPath, [CLI, "preview", ...args], { cwd, stdio: ["ignore", "pipe", "ignore"] });
  onTestFinished(() => void child.kill());
  const [line] = await once(child.stdout, "data");
  return { cwd, child, url: `${line}`.split("\n")[0] };
}
