// The work tree as it is at some moments, whatever is committed in between. The index and the objects for that are kept
// in a folder of their own, so that the repository is never written to.

import { cpSync, existsSync, lstatSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { IoriPromptError } from "../../../core/base/error.js";
import { privateAmong } from "../private-files.js";
import { PLAIN_PATCH, withoutFilters } from "./changes.js";
import { runGit } from "./run.js";

/** A larger file is data, and is not copied. */
const LARGEST = 1024 * 1024;

/** Files whose names match `isData` are not copied either. */
export function snapshotsOf(top: string, store: string, isData: RegExp) {
  // A run that was killed may have left git's own lock behind.
  rmSync(join(store, "index.lock"), { force: true });
  const own = { GIT_INDEX_FILE: join(store, "index"), GIT_OBJECT_DIRECTORY: join(store, "objects") };
  const git = (args: readonly string[], input?: string, variables: object = own) => {
    const result = runGit(top, ["-c", "core.splitIndex=false", ...args], input, { ...variables });
    if (result.failure) throw new IoriPromptError("USAGE", `the hook needs git: ${result.reason}`);
    return result.output;
  };
  /** The entries that differ between two trees, by path: the mode and the hash on each side. */
  const differences = (from: string, to: string) =>
    new Map(
      Array.from(
        `${git(["diff-tree", "-r", "-z", "--no-renames", from, to])}`.matchAll(
          /:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]*)\0/g,
        ),
        (found) => [found[5] as string, { modes: [found[1], found[2]], hashes: [found[3], found[4]] }],
      ),
    );
  /** Merges three versions of a file, given by their hashes. Where they conflict, the last one wins. */
  const merged = (hashes: readonly (string | undefined)[]) => {
    const paths = hashes.map((_, at) => join(store, `merge-${at}`));
    for (const [at, path] of paths.entries()) writeFileSync(path, git(["cat-file", "blob", `${hashes[at]}`]));
    const isMerged = !runGit(top, ["merge-file", "--theirs", ...paths]).failure;
    const hash = isMerged ? `${git(["hash-object", "-w", "--no-filters", paths[0] as string])}`.trim() : hashes[2];
    for (const path of paths) rmSync(path);
    return hash;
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

    /** The tree of a commit, or an empty one if there is none yet. */
    committed: (commit = "HEAD"): string =>
      `${runGit(top, ["rev-parse", "--verify", `${commit}^{tree}`]).output ?? git(["mktree"], "")}`.trim(),

    /** The tree of the files as they are now. That is `last` if none has changed since it was taken. */
    take(last?: string): string {
      const plain = withoutFilters(top);
      const listed = `${git([...plain, "ls-files", "-z", "--modified", "--others", "--exclude-standard"])}`.split("\0");
      const privateFiles = privateAmong(top, listed.filter(Boolean));
      const changed = [...new Set(listed)].filter((file) => {
        if (file === "" || privateFiles.has(file) || isData.test(file) || /\.(?:pem|key|p12|pfx)$/i.test(file))
          return false;
        const stat = lstatSync(join(top, file), { throwIfNoEntry: false });
        return !stat || (stat.isFile() && stat.size <= LARGEST);
      });
      if (changed.length === 0) return last ?? write();
      git([...plain, "update-index", "--add", "--remove", "--replace", "-z", "--stdin"], `${changed.join("\0")}\0`);
      return write();
    },

    /** A tree with the changes between two commits applied to it. */
    withChanges(tree: string, from: string, to: string): string {
      const local = differences(from, tree);
      const rows = Array.from(differences(from, to), ([path, { modes, hashes }]) => {
        const mine = local.get(path);
        const isInBoth = mine && [...modes, mine.modes[1]].every((mode) => mode?.startsWith("100"));
        return `${modes[1]} ${isInBoth ? merged([mine.hashes[1], ...hashes]) : hashes[1]}\t${path}\0`;
      });
      const scratch = { ...own, GIT_INDEX_FILE: join(store, "scratch") };
      git(["read-tree", tree], "", scratch);
      git(["update-index", "--replace", "-z", "--index-info"], rows.join(""), scratch);
      return `${git(["write-tree", "--missing-ok"], "", scratch)}`.trim();
    },

    /** `folder` is put before each path, for a submodule. */
    diff(from: string, to: string, folder: string): Buffer {
      const prefixes = folder ? [`--src-prefix=a/${folder}/`, `--dst-prefix=b/${folder}/`] : [];
      return git(["diff-tree", "-r", ...PLAIN_PATCH, "--ignore-submodules=all", ...prefixes, from, to]);
    },
  };
}
