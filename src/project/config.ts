import { realpathSync } from "node:fs";
import { basename, resolve, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { copyData, isMap } from "../contracts/data.js";
import { attempt, IoriPromptError, lines, messageOf, type OnWarning } from "../contracts/error.js";
import { checked } from "../contracts/faults.js";
import { type Config, validate } from "../contracts/generated/config.js";
import { didYouMean } from "../contracts/near-match.js";
import { pathFrom, statOf, upToGitRoot } from "../files/paths.js";
import { readData, refuseUnquotedTemplates } from "../files/yaml.js";

export const CONFIG_FILE = "iori_spec_config.yaml";
const PACKAGE_KEY = "iori-prompt";

const SEARCH_PLACES = [
  CONFIG_FILE,
  "iori_spec_config.yml",
  "iori_spec_config.json",
  `reference/${CONFIG_FILE}`,
  `docs/reference/${CONFIG_FILE}`,
  `iori-spec/reference/${CONFIG_FILE}`,
  ".iori-spec/config.yaml",
  "iori-prompt.config.js",
  "iori-prompt.config.mjs",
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

async function importConfig(path: string, name: string): Promise<unknown> {
  const module = await import(pathToFileURL(path).href).catch((cause) => {
    throw new IoriPromptError("CONFIG_INVALID", `cannot load ${name}: ${messageOf(cause)}`, { cause });
  });
  if (module.default === undefined) throw new IoriPromptError("CONFIG_INVALID", `${name} has no default export`);
  return copyData(module.default, name);
}

/** The nearest config, or the one at `file`. Its data is wrapped, so that cosmiconfig never acts on an `$import`. */
async function explore(from: string, file: string | undefined, nameOf: (path: string) => string, warn: OnWarning) {
  // A look with `stat` is far cheaper than loading cosmiconfig, or than the failed reads of its search.
  const folders = [...upToGitRoot(from)].filter((folder) =>
    SEARCH_PLACES.some((place) => statOf(resolve(folder, place))),
  );
  if (!file && folders.length === 0) return null;
  const { Explorer } = await import("cosmiconfig/dist/Explorer.js");
  const loadData = (path: string) => {
    if (basename(path) !== "package.json") return { data: readData(path, nameOf(path)) };
    // A broken package.json on the way up may well not be ours.
    const manifest = attempt(
      () => readData(path, nameOf(path)),
      ({ message }) => warn(message),
    );
    return isMap(manifest) && PACKAGE_KEY in manifest ? { [PACKAGE_KEY]: { data: manifest[PACKAGE_KEY] } } : {};
  };
  const loadCode = async (path: string) => ({ data: await importConfig(path, nameOf(path)) });
  const explorer = new Explorer({
    moduleName: PACKAGE_KEY,
    searchPlaces: SEARCH_PLACES,
    searchStrategy: "none",
    loaders: { default: loadData, ".js": loadCode, ".mjs": loadCode, ".cjs": loadCode },
    ignoreEmptySearchPlaces: false,
    cache: false,
    transform: (result) => result,
  });
  if (file) return explorer.load(file);
  for (const folder of folders) {
    const found = await explorer.search(folder);
    if (found && !(found.isEmpty && basename(found.filepath) === "package.json")) return found;
  }
  return null;
}

function checkConfig(data: unknown, name: string, warn: OnWarning): Config {
  const keys = isMap(data) && !("prompt" in data) ? Object.keys(data) : [];
  const misspelt = keys.find((key) => didYouMean("prompt", [key]));
  const misplaced = keys.find((key) => /^(default_language|default_preset|plugins|presets|select)$/.test(key));
  if (misspelt) warn(lines(`${name}: "${misspelt}" is not read`, 'Did you mean "prompt"?'));
  if (misplaced) warn(`${name}: "${misplaced}" is not read, because it belongs under "prompt"`);
  if (isMap(data)) refuseUnquotedTemplates(data.prompt, name, "/prompt");
  return checked(validate, data ?? {}, "CONFIG_INVALID", `${name} is not valid`);
}

export async function findConfig(
  options: { cwd?: string; config?: string | false; root?: string },
  warn: OnWarning,
): Promise<FoundConfig & { cwd: string }> {
  const cwd = realFolder(resolve(options.cwd ?? "."));
  const given = options.root === undefined ? undefined : realFolder(resolve(cwd, options.root));
  const rootFor = (path: string) => given ?? rootOf(path) ?? cwd;
  const nameOf = (path: string) => pathFrom(rootFor(path), path);
  const file = options.config ? resolve(cwd, options.config) : undefined;
  if (file && !statOf(file)?.isFile())
    throw new IoriPromptError("FILE_UNREADABLE", `the config ${options.config} is not a file`);

  const found = options.config === false ? null : await explore(given ?? cwd, file, nameOf, warn);
  if (!found && file) throw new IoriPromptError("CONFIG_INVALID", `${options.config} has no "${PACKAGE_KEY}" key`);
  if (!found) return { cwd, root: given ?? cwd, name: "no config", data: {} };
  const { filepath: path, config } = found;
  return { cwd, root: rootFor(path), path, name: nameOf(path), data: checkConfig(config?.data, nameOf(path), warn) };
}
