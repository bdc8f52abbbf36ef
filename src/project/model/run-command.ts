import { spawn } from "node:child_process";

const MOST_OUTPUT = 8 * 1024 * 1024;
/** A command's helper may hold its streams open after it has ended. What it printed has arrived after so long. */
const DRAIN_MS = 200;
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;

/** Runs a command line in the user's shell, with `input` on its standard input. It never rejects. */
export function runCommand(
  command: string,
  input: string,
  seconds: number,
  signal?: AbortSignal,
): Promise<{ output: string } | { failure: string }> {
  return new Promise((resolve) => {
    // In a group of its own, so that ending it ends what it started.
    const ownGroup = process.platform !== "win32";
    // The command may be an agent that runs us in turn, and that run must not start it again.
    const { IORI_PROMPT_ASSIST: _, ...env } = process.env;
    for (const name of SIGNALS) process.on(name, interrupt);
    const child = spawn(command, { shell: true, detached: ownGroup, env });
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
    signal?.addEventListener("abort", () => stop("the command was given up"));
    child.stdout.on("data", collect(output));
    child.stderr.on("data", collect(errors));
    child.on("error", ({ message }) => finish({ failure: `the command did not start: ${message}` }));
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
