import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import { ExplorerSync } from "cosmiconfig/dist/ExplorerSync.js";
import { copyData, isMap, mapValues } from "../base/data.js";
import { IoriPromptError, lines, messageOf, type OnWarning } from "../base/error.js";
import { didYouMean } from "../base/near-match.js";
import { importModule } from "../files/import-module.js";
import { statOf } from "../files/paths.js";
import { readData, refuseUnquotedTemplates } from "../files/yaml.js";
import { type Config, validate } from "../generated/config.js";
import { placeOfError } from "../presets/hooks.js";
import { checked } from "../schema/faults.js";
import { withJsonSchemas } from "../schema/standard.js";

interface Search {
  readonly places: string[];
  /** The key of a package.json that holds a config. */
  readonly packageKey: string;
  /** What messages call a config. */
  nameOf(path: string): string;
  readonly warn: OnWarning;
}

/** A config in code as data for the config's schema, and the presets that it holds as objects. */
function splitCode(config: unknown, name: string) {
  const inline = new Map<number, unknown>();
  if (!isMap(config) || !isMap(config.prompt)) return { data: copyData(config, name), inline };
  const prompt = { ...config.prompt };
  if (isMap(prompt.presets)) {
    prompt.presets = mapValues(prompt.presets, (entry, key) =>
      isMap(entry) ? withJsonSchemas(entry, `preset ${key} (${name})`) : entry,
    );
  }
  if (Array.isArray(prompt.plugins)) {
    prompt.plugins = prompt.plugins.map((entry, index) => {
      if (!Array.isArray(entry) && !(isMap(entry) && "name" in entry)) return entry;
      inline.set(index, entry);
      return name;
    });
  }
  return { data: copyData({ ...config, prompt }, name), inline };
}

async function importConfig(path: string, name: string) {
  const module = await importModule(pathToFileURL(path).href).catch((cause) => {
    throw new IoriPromptError(
      "CONFIG_INVALID",
      lines(`cannot load ${name}: ${messageOf(cause)}`, placeOfError(cause)),
      { cause },
    );
  });
  if (module.default === undefined) throw new IoriPromptError("CONFIG_INVALID", `${name} has no default export`);
  return splitCode(module.default, name);
}

const CODE = [".js", ".mjs", ".cjs", ".ts", ".mts", ".cts"];

/**
 * Its loaders wrap a config as `{ data }`, so that it never acts on an `$import`, or give the promise of that. It is the
 * synchronous kind, which is the quicker to start.
 */
function explorerFor({ places, packageKey, nameOf }: Search) {
  const loadData = (path: string) => {
    const data = readData(path, nameOf(path));
    if (basename(path) !== "package.json") return { data };
    if (isMap(data) && packageKey in data) return { [packageKey]: { data: data[packageKey] } };
    throw new IoriPromptError("CONFIG_INVALID", `${nameOf(path)} has no "${packageKey}" key`);
  };
  const loadCode = (path: string) => importConfig(path, nameOf(path));
  return new ExplorerSync({
    moduleName: packageKey,
    searchPlaces: places,
    searchStrategy: "none",
    loaders: { default: loadData, ...Object.fromEntries(CODE.map((extension) => [extension, loadCode])) },
    ignoreEmptySearchPlaces: false,
    cache: false,
    transform: (result) => result,
  });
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

/** The config in a file, or the first of those in a folder. */
export async function readConfig(start: string, search: Search) {
  const explorer = explorerFor(search);
  const found = statOf(start)?.isFile() ? explorer.load(start) : explorer.search(start);
  if (!found) throw new IoriPromptError("FILE_UNREADABLE", `cannot read the config in ${start}`);
  const config = await found.config;
  return {
    path: found.filepath,
    data: checkConfig(config?.data, search.nameOf(found.filepath), search.warn),
    inline: config?.inline as ReadonlyMap<number, unknown> | undefined,
  };
}
