import { own } from "../../../core/base/data.js";
import { attempt } from "../../../core/base/error.js";
import { plural } from "../../../core/base/text.js";
import { installedPackOf, LOCK_FILE, lockOf, owedVersion, readLock, writeLock } from "../../../project/checks/lock.js";
import type { Result, Shell } from "../shell.js";

export async function lock({ open, warn }: Shell): Promise<Result> {
  const { config, registry } = await open();
  // A lock file that a merge broke is written anew. That of a later release is not ours to replace.
  const before = attempt(
    () => readLock(config.root),
    (error) => {
      if (error.code !== "PARSE_FAILED") throw error;
      warn(`replacing a broken lock file: ${error.message}`);
    },
  );
  const now = lockOf(registry, config);
  for (const [name, preset] of Object.entries(now.presets)) {
    const earlier = own(before?.presets, name);
    const owed = earlier && !installedPackOf(registry.get(name)) && owedVersion(earlier, preset);
    if (owed) warn(`preset ${name} changed its contract, and its version should be ${owed}`);
  }
  writeLock(config.root, now);
  return { json: now, text: () => `wrote ${plural(Object.keys(now.presets).length, "preset")} to ${LOCK_FILE}\n` };
}
