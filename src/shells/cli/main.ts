import { IoriPromptError } from "../../core/base/error.js";
import { run } from "./program.js";
import { claimStandardOutput, flushed, tell } from "./streams.js";

function exitCodeOf(error: unknown): number {
  if (error instanceof IoriPromptError) {
    tell(`error: ${error.message}`);
    if (error.cause instanceof Error && process.argv.includes("--verbose")) tell(`caused by ${error.cause.stack}`);
    return 2;
  }
  tell(`internal error, which is a fault in iori-prompt: ${error instanceof Error ? error.stack : error}`);
  return 1;
}

// With nothing left to wait for, Node would end in silence and with success.
process.once("beforeExit", () => {
  tell("error: a plugin or config waits on a promise that never settles");
  process.exitCode = 2;
});

claimStandardOutput();
run(process.argv.slice(2))
  .catch(exitCodeOf)
  // A plugin may have left a timer or a socket open.
  .then((code) => flushed().then(() => process.exit(code)));
