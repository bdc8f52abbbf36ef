import { execFileSync } from "node:child_process";
import { resolve } from "node:path";

/** V8 compiles a function when it is first called. So each run starts from the bytecode of the last, and adds its own. */
const RUN_AND_SAVE = `const fs = require("node:fs");
  process.argv.splice(1, 0, "iori-prompt");
  const { CACHE, loaded } = require(${JSON.stringify(resolve("dist/cli.cjs"))});
  process.on("exit", () => {
    fs.mkdirSync(CACHE, { recursive: true });
    for (const [name, { source, script }] of loaded) {
      fs.writeFileSync(CACHE + "/" + name, Buffer.concat([source, script.createCachedData()]));
    }
  });`;

const DIFF =
  "diff --git a/open.ts b/open.ts\n--- a/open.ts\n+++ b/open.ts\n@@ -1 +1 @@\n-lock();\n+openLocker(codeHash);\n";

/** Writes the bytecode that boot.ts reads, by running the commands that are called most on the example. */
export function writeBytecode(): void {
  // Options for Node can change V8's flags, and bytecode holds only for the flags that it was made with.
  const { NODE_OPTIONS: _, ...env } = process.env;
  const run = (args: string[], input = "") =>
    execFileSync(process.execPath, ["-e", RUN_AND_SAVE, "--", ...args, "--quiet"], {
      cwd: "docs/example",
      env,
      input,
      encoding: "utf8",
    });
  run(["prompt"], run(["context", "IF-200", "--format", "json"]));
  run(["prompt", "IF-200", "--max-tokens", "700", "--preset", "team.threats"]);
  run(["prompt", "specs/tasks.md#T002", "--max-tokens", "700"]);
  run(["prompt", "--diff", "-", "--query", "コードの有効期限"], DIFF);
  run(["search", "code"]);
  run(["tasks"]);
}
