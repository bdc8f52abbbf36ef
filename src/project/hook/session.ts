// What the hook remembers of one session of an agent. It lies in the temporary folder, and only its user can read it.
import { createHash } from "node:crypto";
import { lstatSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { lock } from "proper-lockfile";
import { IoriPromptError } from "../../core/base/error.js";
import { isInside, pathFrom, statOf, upToGitRoot } from "../../core/files/paths.js";
import { readJson } from "../../core/files/read.js";
import { writeWhole } from "../../core/files/write.js";
import { CODE_CONVENTIONS } from "../../engine/code/conventions.js";
import { submodulesOf } from "../../engine/io/git/changes.js";
import { broughtIn, type HeadMove, headMoves } from "../../engine/io/git/reflog.js";
import { snapshotsOf } from "../../engine/io/git/work-tree.js";

const MS = { lock: 30_000, kept: 14 * 86_400_000 };
/** A larger change to one file is data. Of a larger diff, the smallest files are read. */
const BYTES = { file: 200_000, diff: 1_000_000 };

/** One work tree: a repository, a linked worktree or a submodule. */
interface TreeState {
  /** Git's trees of the files at the start, with all that git has brought in since, and at the last stop. */
  readonly first: string;
  readonly last?: string;
  /** How many moves of HEAD are accounted for. */
  readonly moves: number;
}

interface State {
  /** Where the session began, which is where its config is looked for. */
  readonly cwd: string;
  /** When it began, in seconds. Absent if the hook missed that. */
  readonly began?: number;
  /** By their top folders. */
  readonly trees: Readonly<Record<string, TreeState>>;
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
const folderNameFor = (text: string) => createHash("sha256").update(text).digest("hex").slice(0, 24);

export const repositoryAround = (cwd: string): string | undefined =>
  [...upToGitRoot(cwd)].find((folder) => statOf(join(folder, ".git")));

function folderOfSessions(): string {
  const user = process.getuid?.();
  const folder = join(tmpdir(), `iori-prompt-hook-${user ?? "user"}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (user !== undefined && lstatSync(folder).uid !== user)
    throw new IoriPromptError("FILE_UNWRITABLE", `${folder} belongs to another user`);
  return folder;
}

const withSubmodules = (top: string): string[] => [
  top,
  ...submodulesOf(top).flatMap((path) => withSubmodules(join(top, path))),
];

function withoutData(diffs: readonly Buffer[]): Buffer {
  const files = diffs.flatMap((diff) => diff.toString("latin1").split(/^(?=diff --git )/m));
  let left = BYTES.diff;
  const kept = new Set(
    files
      .toSorted((a, b) => a.length - b.length)
      .filter(({ length }) => {
        left -= length;
        return length <= BYTES.file && left >= 0;
      }),
  );
  return Buffer.from(files.filter((file) => kept.has(file)).join(""), "latin1");
}

export function sessionOf(id: string, cwd: string) {
  const own = repositoryAround(cwd);
  if (!own) throw new IoriPromptError("USAGE", `the hook needs git, and ${cwd} is in no repository`);
  const sessions = folderOfSessions();
  const store = join(sessions, folderNameFor(id));
  const file = join(store, "session.json");
  const save = (state: State) => writeWhole(file, JSON.stringify(state));
  const snapshotsAt = (top: string) => snapshotsOf(top, join(store, folderNameFor(top)), CODE_CONVENTIONS.noText);

  /** A client may run the hook twice at once, from two files of settings. The second does nothing. */
  async function alone<Result>(work: (state: State | undefined) => Promise<Result> | Result) {
    mkdirSync(store, { recursive: true });
    const release = await lock(store, { lockfilePath: join(store, "lock"), stale: MS.lock, onCompromised() {} }).catch(
      () => {},
    );
    if (!release) return undefined;
    try {
      return await work(statOf(file) && (readJson(file, file) as State));
    } finally {
      await release();
    }
  }

  function startedAt(top: string): TreeState {
    const snapshots = snapshotsAt(top);
    snapshots.open();
    const first = snapshots.take();
    return { first, last: first, moves: headMoves(top).length };
  }

  /** In a work tree that the agent entered later, its change starts at the commit that was there when the session began. */
  function enteredAt(top: string, moves: readonly HeadMove[], began = Number.POSITIVE_INFINITY): TreeState {
    const seen = Math.max(moves.findLastIndex(({ time }) => time < began) + 1, Math.min(moves.length, 1));
    snapshotsAt(top).open();
    return { first: snapshotsAt(top).committed(moves[seen - 1]?.commit), moves: seen };
  }

  function lookAt(top: string, { trees, began }: State): TreeState {
    const [snapshots, moves] = [snapshotsAt(top), headMoves(top)];
    const known = trees[top] ?? enteredAt(top, moves, began);
    const first = broughtIn(moves, known.moves).reduce(
      (tree, [from, to]) => snapshots.withChanges(tree, from, to),
      known.first,
    );
    return { first, last: snapshots.take(known.last), moves: moves.length };
  }

  return {
    /** A client also says "start" when it has shortened its context. Only after a break is what changed the user's own. */
    start: (isResumed: boolean) =>
      alone((state) => {
        const unknown = withSubmodules(own).filter((top) => isResumed || !state?.trees[top]);
        const trees = {
          ...(!isResumed && state?.trees),
          ...Object.fromEntries(unknown.map((top) => [top, startedAt(top)])),
        };
        save({
          cwd,
          began: Math.floor(Date.now() / 1000),
          told: [],
          ...state,
          ...(isResumed && { began: Math.floor(Date.now() / 1000) }),
          trees,
        });
        for (const name of readdirSync(sessions))
          if (isOlder(join(sessions, name), MS.kept)) rmSync(join(sessions, name), { recursive: true, force: true });
      }),

    /** If its start was not seen, all that is not committed counts. */
    stop: (tell: Teller) =>
      alone(async (known) => {
        const state = known ?? { cwd, trees: {}, told: [] };
        const outer = repositoryAround(state.cwd);
        const top = outer && isInside(outer, own) && withSubmodules(outer).includes(own) ? outer : own;
        const now = withSubmodules(top).map((each) => [each, lookAt(each, state)] as const);
        if (now.every(([each, { last }]) => last === state.trees[each]?.last)) return undefined;
        const saved = (isDone: boolean, keys: readonly string[] = []) => {
          const trees = Object.fromEntries(
            now.map(([each, tree]) => [each, isDone ? tree : { ...tree, last: undefined }]),
          );
          save({ ...state, trees: { ...state.trees, ...trees }, told: [...state.told, ...keys] });
        };
        // If what follows fails, the next stop tries again.
        saved(false);
        const diff = withoutData(
          now.flatMap(([each, { first, last = first }]) =>
            first === last ? [] : snapshotsAt(each).diff(first, last, pathFrom(top, each)),
          ),
        );
        const said =
          diff.length === 0 ? undefined : await tell(top === outer ? state.cwd : cwd, diff, new Set(state.told));
        saved(true, said?.keys);
        return said?.text;
      }),
  };
}
