import { join } from "node:path";
import { folderEntries, statOf } from "../../core/files/paths.js";
import { readText } from "../../core/files/read.js";
import { writeWhole } from "../../core/files/write.js";
import type { Backend } from "./backend.js";

/** Escapes all that could leave the folder, and capitals too, which some file systems do not tell apart. */
const fileOf = (key: string) =>
  key.replace(/^\.|[^a-z0-9._\u0080-\uffff-]/g, (char) => `%${char.charCodeAt(0).toString(16).padStart(2, "0")}`);
const storeKeyOfFile = (file: string) =>
  file.replace(/%([0-7][0-9a-f])/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));

/** A file for each key, in one folder. */
export function fileBackend(folder: string): Backend {
  const get = async (key: string) => {
    const path = join(folder, fileOf(key));
    return statOf(path) ? readText(path, `the entry ${key}`, "json") : null;
  };
  return {
    get,
    async swap(key, expected, value) {
      const path = join(folder, fileOf(key));
      if (expected === null) return writeWhole(path, value, "create");
      const { lock } = await import("proper-lockfile");
      // The lock of a process that was killed goes stale. Its name is hidden, as that of a half-written file is.
      const lockfilePath = join(folder, `.${fileOf(key)}.lock`);
      const release = await lock(path, {
        lockfilePath,
        stale: 4000,
        retries: { retries: 160, factor: 1, minTimeout: 50 },
      });
      try {
        return (await get(key)) === expected && writeWhole(path, value);
      } finally {
        await release();
      }
    },
    async keys(prefix) {
      const files = statOf(folder) ? folderEntries(folder, folder).map(({ name }) => name) : [];
      return files
        .filter((file) => !file.startsWith("."))
        .map(storeKeyOfFile)
        .filter((key) => key.startsWith(prefix));
    },
    close() {},
  };
}
