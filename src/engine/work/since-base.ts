// All that has changed since a base, as git would show it once it is committed.

import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { attempt, IoriPromptError } from "../../core/base/error.js";
import { diffPath } from "../../core/diff/diff.js";
import { noteRead } from "../../core/files/reads.js";
import { LARGEST_SOURCE } from "../code/source-files.js";
import { editedSubmodules, mergeBaseWith, trackedChanges } from "../io/git/changes.js";
import { newFiles, prefixOf } from "../io/git/files.js";
import type { SpecSettings } from "../tree/settings.js";

/** A file that git does not track yet. */
function additionOf(folder: string, file: string): Buffer[] {
  const stat = lstatSync(join(folder, file), { throwIfNoEntry: false });
  if (!stat?.isFile() || stat.size === 0) return [];
  const [old, now] = ["a", "b"].map((side) => diffPath(`${side}/${file}`));
  const head = `diff --git ${old} ${now}\nnew file mode 100644\n`;
  const bytes = stat.size > LARGEST_SOURCE ? undefined : readFileSync(join(folder, file));
  if (!bytes || bytes.includes(0)) return [Buffer.from(`${head}Binary files /dev/null and ${now} differ\n`)];
  const rows = bytes.toString("latin1").replace(/\n$/, "").split("\n");
  return [
    Buffer.from(`${head}--- /dev/null\n+++ ${now}\n@@ -0,0 +1,${rows.length} @@\n`),
    Buffer.from(rows.map((row) => `+${row}\n`).join(""), "latin1"),
  ];
}

const markOfSubmodule = (path: string) =>
  Buffer.from(`diff --git ${diffPath(`a/${path}`)} ${diffPath(`b/${path}`)}\nindex 0..0 160000\n`);

/** A server shows nothing from outside the project root. Else the diff is of the whole repository, as git's own is. */
function diffSince(base: string, { root, confined = false }: SpecSettings): Buffer {
  const tracked = trackedChanges(root, mergeBaseWith(root, base), confined);
  const folder = confined ? root : join(root, prefixOf(root).replace(/[^/]+/g, ".."));
  const added = newFiles(folder).flatMap((file) => additionOf(folder, file));
  return Buffer.concat([tracked, ...added, ...editedSubmodules(folder).map(markOfSubmodule)]);
}

/** Any file may change the diff, so the one way to see that is to ask git again. A watcher does so no oftener than this. */
const WATCH_MS = 700;

export function changesSince(base: string, settings: SpecSettings): Buffer {
  const all = diffSince(base, settings);
  let asked = Date.now();
  const hasChanged = () => {
    if (Date.now() - asked < WATCH_MS) return false;
    const now = attempt(
      () => diffSince(base, settings),
      () => {},
    );
    asked = Date.now();
    return !now?.equals(all);
  };
  noteRead(join(settings.root, ".git", `* since ${base}`), "spec", { hasChanged });
  if (all.length === 0) throw new IoriPromptError("NOTHING_FOUND", `nothing has changed since "${base}"`);
  return all;
}
