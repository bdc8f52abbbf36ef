#!/usr/bin/env node
import { CommanderError } from "commander";
import { IoriPromptError } from "../contracts/error.js";
import { createProgram } from "./program.js";
import { claimStandardOutput, flushed, tell } from "./streams.js";

function exitCodeOf(error: unknown): number {
  // Commander has printed its own message, or the help.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  if (error instanceof IoriPromptError) {
    tell(`error: ${error.message}`);
    return 2;
  }
  tell(`internal error, which is a fault in iori-prompt: ${error instanceof Error ? error.stack : error}`);
  return 1;
}

/** With nothing left to wait for, Node would end in silence and with success. */
function abandoned(): void {
  tell("error: a plugin or config waits on a promise that never settles");
  process.exitCode = 2;
}

process.once("beforeExit", abandoned);
claimStandardOutput();
createProgram(process.argv[2])
  .parseAsync()
  .catch((error) => {
    process.exitCode = exitCodeOf(error);
  })
  .then(flushed)
  // A plugin may have left a timer or a socket open.
  .then(() => process.exit());
