import { IoriPromptError } from "../contracts/error.js";
import { enforce } from "../contracts/limits.js";
import { asUtf8, decode, reasonOf } from "../files/read.js";

/** Writes to standard output, and resolves once the text has been taken. */
export type Print = (text: string) => Promise<void>;

/**
 * Keeps standard output for the result: whatever else writes there, such as a plugin's `console.log`, goes to
 * standard error.
 */
export function claimStandardOutput(): Print {
  const { stdout } = process;
  const write = stdout.write.bind(stdout);
  stdout.write = ((...args: Parameters<typeof write>) => process.stderr.write(...args)) as typeof write;
  // The callback of each write gets the error.
  stdout.on("error", () => {});
  return (text) =>
    new Promise((resolve, reject) => {
      write(text, (cause) => {
        // A reader such as `head` may have all that it wants.
        if (!cause || (cause as NodeJS.ErrnoException).code === "EPIPE") resolve();
        else
          reject(
            new IoriPromptError("FILE_UNWRITABLE", `cannot write to standard output: ${reasonOf(cause)}`, { cause }),
          );
      });
    });
}

export function tell(message: string): void {
  if (process.stderr.listenerCount("error") === 0) process.stderr.on("error", () => {});
  process.stderr.write(`${message}\n`);
}

export const STANDARD_INPUT = "standard input";
let isTaken = false;

export async function readStandardInput(): Promise<string> {
  if (isTaken) throw new IoriPromptError("USAGE", "two arguments ask for standard input, which can be read only once");
  isTaken = true;
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    size += chunk.length;
    enforce("json", size, STANDARD_INPUT);
    chunks.push(chunk);
  }
  return decode(asUtf8(Buffer.concat(chunks), STANDARD_INPUT));
}
