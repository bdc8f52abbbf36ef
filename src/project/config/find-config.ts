import { realpathSync } from "node:fs";
import { resolve, sep } from "node:path";
import { IoriPromptError, type OnWarning } from "../../core/base/error.js";
import { pathFrom, statOf, upToGitRoot } from "../../core/files/paths.js";
import type { Config } from "../../core/generated/config.js";
import { configsIn, SEARCH_PLACES } from "./places.js";

/** One config as it is written: the project's own, or one that it extends. */
export interface ConfigFile {
  readonly path: string;
  /** What messages call it. */
  readonly name: string;
  readonly data: Config;
  /** What a config in code has in `prompt.plugins` instead of a name, by its index there. */
  readonly inline?: ReadonlyMap<number, unknown>;
  /** Where its plugins and the configs that it extends are looked for. */
  readonly base: string;
  /** The installed package that has it, and that package's version. */
  readonly installed?: string;
  readonly version?: string;
}

export interface FoundConfig {
  /** Absolute, with no link in it. */
  readonly root: string;
  /** The config's absolute path, if there is one. */
  readonly path?: string;
  /** What messages call the config: its path from the root. */
  readonly name: string;
  /** Merged with all that it extends. */
  readonly data: Config;
  /** What that is merged from. A later one wins, and the project's own is the last. */
  readonly files: readonly ConfigFile[];
  /** The configs beside it that have specs of their own. One that was named, and not found by a search, has none. */
  others?(): Config[];
}

function realFolder(path: string): string {
  if (statOf(path)?.isDirectory()) return realpathSync(path);
  throw new IoriPromptError("USAGE", `${path} is not a folder`);
}

/** The config's path less the longest of the search places that it ends with. */
function rootOf(path: string): string | undefined {
  const endings = SEARCH_PLACES.filter((place) => path.replaceAll(sep, "/").endsWith(`/${place}`));
  return endings.length > 0 ? realFolder(path.slice(0, -Math.max(...endings.map(({ length }) => length)))) : undefined;
}

function nearestConfigs(start: string, warn: OnWarning): string[] {
  for (const folder of upToGitRoot(start)) {
    const paths = configsIn(folder, warn);
    if (paths.length > 0) return paths;
  }
  return [];
}

export async function findConfig(
  options: { cwd?: string; config?: string | false; root?: string },
  warn: OnWarning,
): Promise<FoundConfig & { cwd: string }> {
  const cwd = realFolder(resolve(options.cwd ?? "."));
  const given = options.root === undefined ? undefined : realFolder(resolve(cwd, options.root));
  const file = options.config ? resolve(cwd, options.config) : undefined;
  if (file && !statOf(file)?.isFile()) {
    throw new IoriPromptError("FILE_UNREADABLE", `the config ${options.config} is not a file`);
  }
  const [path, ...others] = options.config === false ? [] : file ? [file] : nearestConfigs(given ?? cwd, warn);
  if (!path) return { cwd, root: given ?? cwd, name: "no config", data: {}, files: [] };

  const root = given ?? rootOf(path) ?? cwd;
  const name = pathFrom(root, path);
  const { configsWithSpecs, readConfig, warnOfHidden } = await import("./read-config.js");
  const own = { ...(await readConfig(path, name, warn)), path, name, base: root };
  const { data, files } = own.data.prompt?.extends
    ? await (await import("./extend-config.js")).withShared(own, root, warn)
    : { data: own.data, files: [own] };
  for (const other of others)
    if (!files.some((each) => each.path === other)) warnOfHidden(other, pathFrom(root, other), name, warn);
  return {
    cwd,
    root,
    path,
    name,
    data,
    files,
    others: () => (file ? [] : configsWithSpecs(root, path, warn)),
  };
}

/** The name of the last config of which this is true, for a message. */
export const fileThat = (
  { files, name }: FoundConfig,
  has: (prompt: NonNullable<Config["prompt"]>) => unknown,
): string => files.findLast(({ data }) => has(data.prompt ?? {}))?.name ?? name;
