import { chmodSync, linkSync, mkdirSync, realpathSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { IoriPromptError } from "../base/error.js";
import { statOf } from "./paths.js";
import { reasonOf } from "./read.js";

/**
 * Writes a file whole or not at all, even if the process is killed. With `create`, it leaves an existing file alone
 * and returns false; of several writers at once, exactly one gets true.
 */
export function writeWhole(path: string, text: string, mode: "replace" | "create" = "replace"): boolean {
  const existing = mode === "replace" ? statOf(path) : undefined;
  let draft: string | undefined;
  try {
    // A device or a pipe, such as /dev/null, must not be replaced.
    if (existing && !existing.isFile()) {
      writeFileSync(path, text);
      return true;
    }
    const target = existing ? realpathSync(path) : path;
    mkdirSync(dirname(target), { recursive: true });
    draft = join(dirname(target), `.${process.pid}-${Math.random().toString(36).slice(2)}.tmp`);
    writeFileSync(draft, text, { flush: true });
    if (existing) chmodSync(draft, existing.mode);
    (mode === "create" ? linkSync : renameSync)(draft, target);
    return true;
  } catch (cause) {
    const { code, syscall } = cause as NodeJS.ErrnoException;
    if (code === "EEXIST" && syscall === "link") return false;
    throw new IoriPromptError("FILE_UNWRITABLE", `cannot write ${path}: ${reasonOf(cause)}`, { cause });
  } finally {
    if (draft) rmSync(draft, { force: true });
  }
}
