import { spawn } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** A program that is started with no shell, in a new folder that holds only `files`. */
export interface ClientProgram {
  readonly name: string;
  readonly args: readonly string[];
  readonly files?: Readonly<Record<string, string>>;
  /** Where to get it, if it is missing. */
  readonly npmPackage: string;
}

/** A command line for the user's shell, or a program. */
export type Command = string | ClientProgram;

const MOST_OUTPUT = 8 * 1024 * 1024;
/** A command's helper may hold its streams open after it has ended. What it printed has arrived after so long. */
const DRAIN_MS = 200;
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;

function start(command: Command, detached: boolean) {
  // The command may be an agent that runs us in turn, and that run must not start it again.
  const { IORI_PROMPT_ASSIST: _, ...inherited } = process.env;
  // Without this variable, Claude Code attaches every file that a prompt mentions as `@path`.
  const env = { ...inherited, CLAUDE_CODE_DISABLE_ATTACHMENTS: "1" };
  if (typeof command === "string") return { child: spawn(command, { shell: true, detached, env }) };
  const folder = mkdtempSync(join(tmpdir(), "iori-prompt-via-"));
  for (const [name, text] of Object.entries(command.files ?? {})) writeFileSync(join(folder, name), text);
  return { folder, child: spawn(command.name, command.args, { cwd: folder, detached, env: { ...env, PWD: folder } }) };
}

function whyNotStarted(command: Command, { code, message }: NodeJS.ErrnoException): string {
  return typeof command !== "string" && code === "ENOENT"
    ? `${command.name} is not on the PATH. Install it with "npm install --global ${command.npmPackage}", and sign in`
    : `the command did not start: ${message}`;
}

/** Runs a command with `input` on its standard input. A failure of the command is a result, and no rejection. */
export function runCommand(
  command: Command,
  input: string,
  seconds: number,
  signal?: AbortSignal,
): Promise<{ output: string } | { failure: string }> {
  return new Promise((resolve) => {
    // In a group of its own, so that ending it ends what it started.
    const ownGroup = process.platform !== "win32";
    for (const name of SIGNALS) process.on(name, interrupt);
    const { child, folder } = start(command, ownGroup);
    const [output, errors]: [Buffer[], Buffer[]] = [[], []];
    let size = 0;

    /** Even a command that ends well may have left a process behind. */
    const finish = (result: { output: string } | { failure: string }) => {
      clearTimeout(timer);
      for (const name of SIGNALS) process.off(name, interrupt);
      try {
        if (child.pid) process.kill(ownGroup ? -child.pid : child.pid, "SIGKILL");
      } catch {
        // All have ended by themselves.
      }
      child.stdout.destroy();
      child.stderr.destroy();
      if (folder) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
      resolve(result);
    };
    const stop = (failure: string) => finish({ failure });
    function interrupt(name: NodeJS.Signals) {
      stop("interrupted");
      process.kill(process.pid, name);
    }
    const collect = (chunks: Buffer[]) => (chunk: Buffer) => {
      size += chunk.length;
      if (size > MOST_OUTPUT) stop("the command printed over 8 MiB");
      else chunks.push(chunk);
    };

    let timer = setTimeout(stop, Math.min(seconds, 86_400) * 1000, `the command timed out after ${seconds} s`);
    signal?.addEventListener("abort", () => stop("the command was cancelled"));
    child.stdout.on("data", collect(output));
    child.stderr.on("data", collect(errors));
    child.on("error", (error) => stop(whyNotStarted(command, error)));
    const ended = (code: number | null, endedBy: string | null) => {
      const [printed = "", complained = ""] = [output, errors].map((chunks) => Buffer.concat(chunks).toString());
      const said = (complained.trim() || printed.trim()).slice(-500);
      const end = endedBy ? `was ended by ${endedBy}` : `exited with ${code}`;
      finish(code === 0 ? { output: printed } : { failure: `the command ${end}${said && `: ${said}`}` });
    };
    child.on("close", ended).on("exit", (code, endedBy) => {
      clearTimeout(timer);
      // The pipes are read once more after the wait, however busy this process was.
      timer = setTimeout(() => setImmediate(ended, code, endedBy), DRAIN_MS);
    });
    // A command need not read its input.
    child.stdin.on("error", () => {}).end(input);
  });
}
