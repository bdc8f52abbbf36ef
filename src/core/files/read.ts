import { isUtf8 } from "node:buffer";
import { closeSync, fstatSync, openSync, readFileSync, readSync, statSync } from "node:fs";
import { copyData } from "../base/data.js";
import { IoriPromptError, lines, messageOf } from "../base/error.js";
import { enforce, type Limit } from "../base/limits.js";
import { cleanText, parseJson } from "../base/text.js";
import type { Use } from "./reads.js";
import { noteRead } from "./reads.js";

/** `ENOENT: no such file or directory, open 'x'` → `no such file or directory`. */
export const reasonOf = (error: unknown): string => messageOf(error).replace(/^E[A-Z]+: |, [a-z]+( '.*)?$/g, "");

/** The bytes of a text file. `name` is what messages call it. A pipe has no size, so the limit is kept while reading. */
export const readBytes = (path: string, name: string, limit: Limit, use?: Use): Buffer =>
  asUtf8(readAnyBytes(path, name, limit, use), name);

/** Small files are read one after another into a block of this size. To ask each for its size, and give it memory of its own, takes longer than to read it. */
const BLOCK = 512 * 1024;
let block = Buffer.alloc(0);
let used = 0;

/** A short read of a regular file is its end, which saves one call for each file. A pipe is read until it gives nothing. */
function readToEnd(file: number, name: string, limit: Limit, isRegular: boolean): Buffer {
  for (let start = used; ; ) {
    if (used === block.length) {
      const size = Math.max(fstatSync(file).size, used - start);
      enforce(limit, size, name);
      const next = Buffer.allocUnsafeSlow(Math.max(BLOCK, size + 1, 2 * (used - start)));
      used = block.copy(next, 0, start);
      [block, start] = [next, 0];
    }
    const count = readSync(file, block, used, block.length - used, null);
    used += count;
    enforce(limit, used - start, name);
    if (count === 0 || (isRegular && used < block.length)) return block.subarray(start, used);
  }
}

export function readAnyBytes(path: string, name: string, limit: Limit, use: Use = "input"): Buffer {
  noteRead(path, use);
  let file: number | undefined;
  try {
    file = openSync(path, "r");
    return readToEnd(file, name, limit, use === "spec");
  } catch (cause) {
    if (cause instanceof IoriPromptError) throw cause;
    throw new IoriPromptError("FILE_UNREADABLE", `cannot read ${name}: ${reasonOf(cause)}`, { cause });
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/** Refuses what is not UTF-8 text. A NUL means a binary file, or UTF-16. */
export function asUtf8(bytes: Buffer, name: string): Buffer {
  if (isUtf8(bytes) && !bytes.includes(0)) return bytes;
  const isBad = (row: string) => row.includes("\0") || !isUtf8(Buffer.from(row, "latin1"));
  const place = `${name}:${bytes.toString("latin1").split("\n").findIndex(isBad) + 1}`;
  const hint = "If it is Shift_JIS, UTF-16 or Latin-1, save it again as UTF-8.";
  throw new IoriPromptError("FILE_UNREADABLE", lines(`${name} is not UTF-8 text`, place, hint));
}

/** The text as it is, less a BOM. */
export const decode = (bytes: Buffer): string => bytes.toString().replace(/^\uFEFF/, "");

/** The text with no BOM, and LF. */
export function readText(path: string, name: string, limit: Limit = "file"): string {
  return cleanText(readBytes(path, name, limit).toString());
}

/** Empty if there is no such file. Git takes an ignore file as bytes, so a comment in another encoding must not cost its rules. */
export function textIfAny(path: string): string {
  noteRead(path, "spec");
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ? cleanText(readFileSync(path, "utf8")) : "";
  } catch {
    return "";
  }
}

/** A JSON file, within the limits on size and nesting. */
export function readJson(path: string, name: string): unknown {
  return copyData(parseJson(readText(path, name, "json"), name), name);
}

/** The first bytes of a file of any size. Empty if it cannot be read. */
export function readStart(path: string, count: number): Buffer {
  let file: number | undefined;
  try {
    file = openSync(path, "r");
    const bytes = Buffer.allocUnsafe(count);
    return bytes.subarray(0, readSync(file, bytes));
  } catch {
    return Buffer.alloc(0);
  } finally {
    if (file !== undefined) closeSync(file);
  }
}
