import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { realPathOf, upward } from "../../../core/files/paths.js";

/** A repository's config can name programs, and we may be run in a stranger's. No call starts one, locks or fetches. */
const SETTINGS = [
  "core.fsmonitor=",
  "core.hooksPath=/dev/null",
  "core.safecrlf=false",
  "log.showSignature=false",
  "protocol.allow=never",
  "core.quotePath=false",
];
const VARIABLES = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "none", GIT_TERMINAL_PROMPT: "0", LC_ALL: "C" };

/** A hook of git's sets these, and they would lead each call to its repository, wherever that is made. The last would reshape a diff. */
const OF_A_HOOK = /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|DIFF_OPTS)$/;

/** A work tree that has no `.git`, because the environment says where its repository is. */
export function detachedWorkTree(): string | undefined {
  const { GIT_DIR, GIT_WORK_TREE } = process.env;
  return GIT_DIR && GIT_WORK_TREE && !existsSync(join(GIT_WORK_TREE, ".git")) ? resolve(GIT_WORK_TREE) : undefined;
}

function environmentFor(folder: string): NodeJS.ProcessEnv {
  const own = Object.entries(process.env).filter(([name]) => !OF_A_HOOK.test(name));
  const top = detachedWorkTree();
  const isDetached = top !== undefined && folder.startsWith(top) && !existsSync(join(folder, ".git"));
  const place = isDetached && { GIT_DIR: resolve(`${process.env.GIT_DIR}`), GIT_WORK_TREE: top };
  return { ...Object.fromEntries(own), ...place, ...VARIABLES };
}

export type GitResult =
  | { readonly output: Buffer; readonly failure?: undefined }
  | {
      readonly output?: undefined;
      /** `absent` is no git, or no repository. */
      readonly failure: "absent" | "refused";
      /** The first line of what git said, which is empty where its exit code is all of its answer. */
      readonly reason: string;
    };

const TIMEOUT = 60_000;

const argumentsOf = (folder: string, args: readonly string[]) => [
  "-C",
  folder,
  "--no-pager",
  "--no-optional-locks",
  ...SETTINGS.flatMap((setting) => ["-c", setting]),
  ...args,
];

/** To start git takes far longer than to see that it has nothing to work on. */
const mayBeInRepository = (folder: string) =>
  detachedWorkTree() !== undefined ||
  [...upward(realPathOf(folder) ?? folder)].some((each) => existsSync(join(each, ".git")));

export function runGit(
  folder: string,
  args: readonly string[],
  input?: string,
  variables?: NodeJS.ProcessEnv,
): GitResult {
  if (!mayBeInRepository(folder))
    return { failure: "absent", reason: "not a git repository (or any of the parent directories): .git" };
  const { error, status, stdout, stderr } = spawnSync("git", argumentsOf(folder, args), {
    env: { ...environmentFor(folder), ...variables },
    input,
    maxBuffer: 1 << 28,
    timeout: TIMEOUT,
    windowsHide: true,
  });
  if ((error as NodeJS.ErrnoException)?.code === "ENOENT") return { failure: "absent", reason: "git is not installed" };
  if (!error && status === 0) return { output: stdout };
  const said = error?.message ?? `${stderr}`;
  const reason = /^fatal: (.*)/m.exec(said)?.[1] ?? (said.split("\n", 1)[0] as string);
  return { failure: reason.startsWith("not a git repository (") ? "absent" : "refused", reason };
}
