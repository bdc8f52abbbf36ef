import { realpathSync } from "node:fs";
import { resolve, sep } from "node:path";
import { isMap } from "../base/data.js";
import { attempt, IoriPromptError, type OnWarning } from "../base/error.js";
import { pathFrom, statOf, upToGitRoot } from "../files/paths.js";
import { readJson } from "../files/read.js";
import type { Config } from "../generated/config.js";

export const CONFIG_FILE = "iori_spec_config.yaml";
const PACKAGE_KEY = "iori-prompt";

export const SEARCH_PLACES = [
  CONFIG_FILE,
  "iori_spec_config.yml",
  "iori_spec_config.json",
  `reference/${CONFIG_FILE}`,
  `docs/reference/${CONFIG_FILE}`,
  `iori-spec/reference/${CONFIG_FILE}`,
  ".iori-spec/config.yaml",
  "iori-prompt.config.js",
  "iori-prompt.config.mjs",
  "iori-prompt.config.ts",
  "iori-prompt.config.mts",
  "package.json",
];

export interface FoundConfig {
  /** Absolute, with no link in it. */
  readonly root: string;
  /** The config's absolute path, if there is one. */
  readonly path?: string;
  /** What messages call the config: its path from the root. */
  readonly name: string;
  readonly data: Config;
  /** What a config in code has in `prompt.plugins` in the place of a name, by its index there. */
  readonly inline?: ReadonlyMap<number, unknown>;
  /** It was named, and not found by a search. */
  readonly isNamed?: boolean;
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

/** Whether a folder has a config. This look costs far less than loading cosmiconfig to hear that there is none. */
function hasConfig(folder: string, warn: OnWarning): boolean {
  return SEARCH_PLACES.some((place) => {
    const path = resolve(folder, place);
    if (!statOf(path)?.isFile()) return false;
    if (place !== "package.json") return true;
    // A broken package.json on the way up may well not be ours.
    const manifest = attempt(
      () => readJson(path, pathFrom(".", path)),
      ({ message }) => warn(message),
    );
    return isMap(manifest) && PACKAGE_KEY in manifest;
  });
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
  const nearest = () => [...upToGitRoot(given ?? cwd)].find((folder) => hasConfig(folder, warn));
  const start = options.config === false ? undefined : (file ?? nearest());
  if (!start) return { cwd, root: given ?? cwd, name: "no config", data: {} };

  const rootFor = (path: string) => given ?? rootOf(path) ?? cwd;
  const nameOf = (path: string) => pathFrom(rootFor(path), path);
  const { readConfig } = await import("./read-config.js");
  const { path, ...read } = await readConfig(start, { places: SEARCH_PLACES, packageKey: PACKAGE_KEY, nameOf, warn });
  return { cwd, root: rootFor(path), path, name: nameOf(path), ...read, isNamed: file !== undefined };
}
