// What the hook remembers of one session of an agent. It lies in the temporary folder, and only its user can read it.

import { createHash } from "node:crypto";
import { lstatSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { lock } from "proper-lockfile";
import { IoriPromptError } from "../../core/base/error.js";
import { statOf, upToGitRoot } from "../../core/files/paths.js";
import { readJson } from "../../core/files/read.js";
import { writeWhole } from "../../core/files/write.js";
import { snapshotsOf } from "../../engine/io/git/work-tree.js";

const MS = { lock: 30_000, kept: 14 * 86_400_000 };

interface State {
  /** Where the session began, which is where its config is looked for. */
  readonly cwd: string;
  /** Git's trees of the files at the start, and at the last stop. */
  readonly first: string;
  readonly last?: string;
  /** What the agent has been told of. */
  readonly told: readonly string[];
}

/** Gives what to say of a change, less what was told before, with the keys of what it tells. */
export type Teller = (
  cwd: string,
  diff: Buffer,
  told: ReadonlySet<string>,
) => Promise<{ text: string; keys: string[] } | undefined>;

const isOlder = (path: string, age: number) => Date.now() - (statOf(path)?.mtimeMs ?? Date.now()) > age;

function homeOfSessions(): string {
  const user = process.getuid?.();
  const home = join(tmpdir(), `iori-prompt-hook-${user ?? "user"}`);
  mkdirSync(home, { recursive: true, mode: 0o700 });
  if (user !== undefined && lstatSync(home).uid !== user)
    throw new IoriPromptError("FILE_UNWRITABLE", `${home} belongs to another user`);
  return home;
}

export function sessionOf(id: string, cwd: string) {
  const top = [...upToGitRoot(cwd)].find((folder) => statOf(join(folder, ".git")));
  if (!top) throw new IoriPromptError("USAGE", `the hook needs git, and ${cwd} is in no repository`);
  const home = homeOfSessions();
  const store = join(home, createHash("sha256").update(`${top}\0${id}`).digest("hex").slice(0, 24));
  const [file, snapshots] = [join(store, "state.json"), snapshotsOf(top, store)];
  const save = (state: State) => writeWhole(file, JSON.stringify(state));

  /** A client may run the hook twice at once, from two files of settings. The second does nothing. */
  async function alone<Result>(work: (state: State | undefined) => Promise<Result> | Result) {
    mkdirSync(store, { recursive: true });
    const release = await lock(store, { lockfilePath: join(store, "lock"), stale: MS.lock, onCompromised() {} }).catch(
      () => {},
    );
    if (!release) return undefined;
    // A run that was killed may have left git's own lock behind.
    rmSync(join(store, "index.lock"), { force: true });
    try {
      return await work(statOf(file) && (readJson(file, file) as State));
    } finally {
      await release();
    }
  }

  return {
    /** A client also says "start" when it has shortened its context. Only after a break is what changed the user's own. */
    start: (isResumed: boolean) =>
      alone((state) => {
        if (state && !isResumed) return;
        snapshots.open();
        const first = snapshots.take();
        save({ cwd, first, last: first, told: state?.told ?? [] });
        for (const name of readdirSync(home))
          if (isOlder(join(home, name), MS.kept)) rmSync(join(home, name), { recursive: true, force: true });
      }),

    /** If its start was not seen, all that is not committed counts. */
    stop: (tell: Teller) =>
      alone(async (known) => {
        if (!known) snapshots.open();
        const state = known ?? { cwd, first: snapshots.committed(), told: [] };
        const last = snapshots.take(state.last);
        if (last === state.last) return undefined;
        // If what follows fails, the next stop tries again.
        save({ ...state, last: undefined });
        const said =
          last === state.first
            ? undefined
            : await tell(state.cwd, snapshots.diff(state.first, last), new Set(state.told));
        save({ ...state, last, told: [...state.told, ...(said?.keys ?? [])] });
        return said?.text;
      }),
  };
}
