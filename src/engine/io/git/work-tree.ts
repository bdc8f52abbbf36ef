// The work tree as it is at some moments, whatever is committed in between. The index and the objects for that are kept
// in a folder of their own, so that the repository is never written to.

import { cpSync, existsSync, lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { IoriPromptError } from "../../../core/base/error.js";
import { privateAmong } from "../private-files.js";
import { PLAIN_PATCH, withoutFilters } from "./changes.js";
import { runGit } from "./run.js";

/** A larger file is data, and is not copied. */
const LARGEST = 1024 * 1024;

export function snapshotsOf(top: string, store: string) {
  const own = { GIT_INDEX_FILE: join(store, "index"), GIT_OBJECT_DIRECTORY: join(store, "objects") };
  const git = (args: readonly string[], input?: string, variables: object = own) => {
    const result = runGit(top, ["-c", "core.splitIndex=false", ...args], input, { ...variables });
    if (result.failure) throw new IoriPromptError("USAGE", `the hook needs git: ${result.reason}`);
    return result.output;
  };
  const write = () => `${git(["write-tree", "--missing-ok"])}`.trim();
  return {
    /** Starts from the repository's own index, which knows the files that need not be read. */
    open(): void {
      const [index = "", objects = ""] = `${git(["rev-parse", "--git-path", "index", "--git-path", "objects"], "", {})}`
        .split("\n")
        .map((path) => resolve(top, path));
      mkdirSync(join(own.GIT_OBJECT_DIRECTORY, "info"), { recursive: true });
      writeFileSync(join(own.GIT_OBJECT_DIRECTORY, "info/alternates"), `${objects}\n`);
      // Git tells by the index's own time which files may have changed within the same tick.
      if (existsSync(index)) cpSync(index, own.GIT_INDEX_FILE, { preserveTimestamps: true });
      // After a checkout those are all files. Written anew, the index spares each later look from reading them.
      git([...withoutFilters(top), "update-index", "-q", "--unmerged", "--refresh", "--force-write-index"]);
    },

    /** The tree of the last commit, or an empty one. */
    committed: (): string =>
      `${runGit(top, ["rev-parse", "--verify", "HEAD^{tree}"]).output ?? git(["mktree"], "")}`.trim(),

    /** The tree of the files as they are now. That is `last` if none has changed since it was taken. */
    take(last?: string): string {
      const plain = withoutFilters(top);
      const listed = `${git([...plain, "ls-files", "-z", "--modified", "--others", "--exclude-standard"])}`.split("\0");
      const privateFiles = privateAmong(top, listed.filter(Boolean));
      const changed = [...new Set(listed)].filter((file) => {
        if (file === "" || privateFiles.has(file) || /\.(?:pem|key|p12|pfx)$/i.test(file)) return false;
        const stat = lstatSync(join(top, file), { throwIfNoEntry: false });
        return !stat || (stat.isFile() && stat.size <= LARGEST);
      });
      if (changed.length === 0) return last ?? write();
      git([...plain, "update-index", "--add", "--remove", "--replace", "-z", "--stdin"], `${changed.join("\0")}\0`);
      return write();
    },

    diff: (from: string, to: string): Buffer => git(["diff-tree", "-r", ...PLAIN_PATCH, from, to]),
  };
}
