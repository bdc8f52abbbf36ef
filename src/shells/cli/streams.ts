// Node loads its sockets to make `process.stdin` and `process.stdout`, which takes a fifth of our start-up. So files
// and pipes are used directly. The streams serve a terminal, and a pipe that another process has made non-blocking.
import { fstatSync, readSync, writeSync } from "node:fs";
import { IoriPromptError } from "../../core/base/error.js";
import { enforce } from "../../core/base/limits.js";
import { printable } from "../../core/base/text.js";
import { statOf } from "../../core/files/paths.js";
import { asUtf8, decode, reasonOf } from "../../core/files/read.js";

const codeOf = (error: unknown) => (error as NodeJS.ErrnoException).code;

export function isTerminal(descriptor: 0 | 1 | 2): boolean {
  const stat = fstatSync(descriptor);
  if (!stat.isCharacterDevice() || stat.rdev === statOf("/dev/null")?.rdev) return false;
  return process.getBuiltinModule("node:tty").isatty(descriptor);
}

const lastWrites = new Map<number, Promise<unknown>>();

/** Resolves once all that was printed or told has been taken. */
export const flushed = (): Promise<unknown> => Promise.all(lastWrites.values());

/** Gives a function that writes a text, and resolves once it has been taken. */
function writer(descriptor: 1 | 2, name: "stdout" | "stderr"): (text: string) => Promise<void> {
  const open = Object.getOwnPropertyDescriptor(process, name)?.get as () => NodeJS.WriteStream;
  let stream: NodeJS.WriteStream | undefined;
  return async (text) => {
    const bytes = Buffer.from(text);
    let done = 0;
    try {
      if (!stream && !isTerminal(descriptor)) while (done < bytes.length) done += writeSync(descriptor, bytes, done);
    } catch (error) {
      if (codeOf(error) !== "EAGAIN") throw error;
    }
    if (done === bytes.length) return;
    // The callback of each write gets the error.
    stream ??= open().on("error", () => {});
    const writing = new Promise((resolve) => stream?.write(bytes.subarray(done), resolve));
    lastWrites.set(descriptor, writing);
    const error = await writing;
    if (error) throw error;
  };
}

const [writeOutput, writeError] = [writer(1, "stdout"), writer(2, "stderr")];

/** Keeps standard output for `print`: whatever else writes there, such as a plugin, goes to standard error. */
export function claimStandardOutput(): void {
  Object.defineProperty(process, "stdout", { get: () => process.stderr });
}

export async function print(text: string): Promise<void> {
  await writeOutput(text).catch((cause) => {
    // A reader such as `head` may have all that it wants.
    if (codeOf(cause) === "EPIPE") return;
    throw new IoriPromptError("FILE_UNWRITABLE", `cannot write to standard output: ${reasonOf(cause)}`, { cause });
  });
}

export function tell(message: string): void {
  writeError(`${printable(message)}\n`).catch(() => {});
}

export const STANDARD_INPUT = "standard input";
let isTaken = false;

/** Reads as far as can be read directly. False if the stream must give the rest. */
function readDirectly(take: (chunk: Buffer) => void): boolean {
  if (isTerminal(0)) return false;
  const chunk = Buffer.allocUnsafe(65_536);
  for (let count: number; ; take(Buffer.from(chunk.subarray(0, count)))) {
    try {
      count = readSync(0, chunk);
    } catch (cause) {
      // Windows ends a pipe with the error EOF.
      if (codeOf(cause) === "EAGAIN" || codeOf(cause) === "EOF") return codeOf(cause) === "EOF";
      throw new IoriPromptError("FILE_UNREADABLE", `cannot read ${STANDARD_INPUT}: ${reasonOf(cause)}`, { cause });
    }
    if (count === 0) return true;
  }
}

export const readStandardInput = async (): Promise<string> => decode(asUtf8(await readStandardBytes(), STANDARD_INPUT));

export async function readStandardBytes(): Promise<Buffer> {
  if (isTaken) throw new IoriPromptError("USAGE", "two arguments ask for standard input, which can be read only once");
  isTaken = true;
  const chunks: Buffer[] = [];
  let size = 0;
  const take = (chunk: Buffer) => {
    size += chunk.length;
    enforce("json", size, STANDARD_INPUT);
    chunks.push(chunk);
  };
  if (!readDirectly(take)) for await (const chunk of process.stdin) take(chunk);
  return Buffer.concat(chunks);
}

/** Shows what is being waited for, instead of the last such line. It does nothing but on a terminal, and "" clears it. */
export function showProgress(text: string): void {
  if (isTerminal(2)) writeError(`\r\x1b[K${printable(text)}`).catch(() => {});
}
