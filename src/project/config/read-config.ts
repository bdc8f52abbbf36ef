import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { ExplorerSync } from "cosmiconfig/dist/ExplorerSync.js";
import { copyData, isMap, mapValues } from "../../core/base/data.js";
import { attempt, IoriPromptError, lines, type OnWarning } from "../../core/base/error.js";
import { didYouMean } from "../../core/base/near-match.js";
import { importModule } from "../../core/files/import-module.js";
import { statOf } from "../../core/files/paths.js";
import { readData, refuseUnquotedTemplates } from "../../core/files/yaml.js";
import { type Config, validate } from "../../core/generated/config.js";
import { checked } from "../../core/schema/faults.js";
import { withJsonSchemas } from "../../core/schema/standard.js";
import { whyNotLoaded } from "./load-failure.js";
import { PACKAGE_KEY, SEARCH_PLACES } from "./places.js";

/** A config in code as data for the config's schema, and the plugins that it holds as objects or functions. */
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
      if (
        typeof entry !== "function" &&
        !Array.isArray(entry) &&
        !(isMap(entry) && ("name" in entry || "kind" in entry))
      )
        return entry;
      inline.set(index, entry);
      return name;
    });
  }
  return { data: copyData({ ...config, prompt }, name), inline };
}

async function importConfig(path: string, name: string) {
  const module = await importModule(pathToFileURL(path).href).catch((cause) => {
    const [reason, hint] = whyNotLoaded(cause);
    throw new IoriPromptError("CONFIG_INVALID", lines(`cannot load ${name}: ${reason}`, hint), { cause });
  });
  if (module.default === undefined) throw new IoriPromptError("CONFIG_INVALID", `${name} has no default export`);
  return splitCode(module.default, name);
}

const CODE = [".js", ".mjs", ".cjs", ".ts", ".mts", ".cts"];

/**
 * Its loaders wrap a config as `{ data }`, so that it never acts on an `$import`, or give the promise of that. It is the
 * synchronous kind, which is the quicker to start.
 */
function explorerFor(name: string) {
  const loadData = (path: string) => {
    const data = readData(path, name);
    if (basename(path) !== "package.json") return { data };
    if (isMap(data) && PACKAGE_KEY in data) return { [PACKAGE_KEY]: { data: data[PACKAGE_KEY] } };
    throw new IoriPromptError("CONFIG_INVALID", `${name} has no "${PACKAGE_KEY}" key`);
  };
  const loadCode = (path: string) => importConfig(path, name);
  return new ExplorerSync({
    moduleName: PACKAGE_KEY,
    searchPlaces: [],
    searchStrategy: "none",
    loaders: { default: loadData, ...Object.fromEntries(CODE.map((extension) => [extension, loadCode])) },
    ignoreEmptySearchPlaces: false,
    cache: false,
    transform: (result) => result,
  });
}

function checkConfig(data: unknown, name: string, warn: OnWarning): Config {
  if (isMap(data) && data.kind === "pack")
    throw new IoriPromptError(
      "CONFIG_INVALID",
      lines(`${name} is a pack, and no config`, "List a pack under prompt.plugins."),
    );
  const keys = isMap(data) && !("prompt" in data) ? Object.keys(data) : [];
  const misspelt = keys.find((key) => didYouMean("prompt", [key]));
  const misplaced = Object.keys(isMap(data) ? data : {}).find((key) =>
    /^(default_language|default_preset|plugins|presets|select|context|extends|max_tokens|tokenizer|secrets|secret_patterns)$/.test(
      key,
    ),
  );
  if (misspelt) warn(lines(`${name}: "${misspelt}" is not read`, 'Did you mean "prompt"?'));
  if (misplaced) warn(`${name}: "${misplaced}" is not read, because it belongs under "prompt"`);
  if (isMap(data)) refuseUnquotedTemplates(data.prompt, name, "/prompt");
  const config = checked(validate, data ?? {}, "CONFIG_INVALID", `${name} is not valid`);
  const language = config.prompt?.default_language;
  if (language && !/^[a-z]{2,3}(?:[-_][a-z\d]{1,8})*$/i.test(language.trim()))
    warn(`${name}: prompt.default_language is "${language}", which is not a language tag such as en or ja`);
  return config;
}

/** `name` is what messages call it. */
export async function readConfig(path: string, name: string, warn: OnWarning) {
  const config = await explorerFor(name).load(path)?.config;
  return {
    data: checkConfig(config?.data, name, warn),
    inline: config?.inline as ReadonlyMap<number, unknown> | undefined,
  };
}

/** A second config that only says where specs are is read for that, and so is not hidden. */
export function warnOfHidden(path: string, name: string, hider: string, warn: OnWarning): void {
  const data =
    /config\.(?:ya?ml|json)$/.test(path) &&
    attempt(
      () => readData(path, name),
      () => {},
    );
  if (data === null || (isMap(data) && !data.prompt)) return;
  const hint = `Move its keys there, or list ./${name} under prompt.extends.`;
  warn(lines(`the config ${name} is not used, because ${hider} comes first`, hint));
}

/** A project may have a config of each generation, each with specs of its own. These are those beside the one at `path`. */
export function configsWithSpecs(root: string, path: string, warn: OnWarning): Config[] {
  return SEARCH_PLACES.filter((place) => /config\.(ya?ml|json)$/.test(place)).flatMap((place) => {
    const other = join(root, place);
    if (other === path || !statOf(other)?.isFile()) return [];
    const data = attempt(
      () => readData(other, place),
      ({ message }) => warn(message),
    );
    return validate(data) && (data.inputs?.spec_roots?.length || data.paths?.spec_root) ? data : [];
  });
}
