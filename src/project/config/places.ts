import { basename, resolve } from "node:path";
import { isMap } from "../../core/base/data.js";
import { attempt, type OnWarning } from "../../core/base/error.js";
import { pathFrom, statOf } from "../../core/files/paths.js";
import { readJson } from "../../core/files/read.js";

export const CONFIG_FILE = "iori_spec_config.yaml";
export const PACKAGE_KEY = "iori-prompt";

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

/** The configs of a folder. This look costs far less than loading cosmiconfig to hear that there is none. */
export function configsIn(folder: string, warn: OnWarning): string[] {
  return SEARCH_PLACES.map((place) => resolve(folder, place)).filter((path) => {
    if (!statOf(path)?.isFile()) return false;
    if (basename(path) !== "package.json") return true;
    // A broken package.json on the way up may well not be ours.
    const manifest = attempt(
      () => readJson(path, pathFrom(".", path)),
      ({ message }) => warn(message),
    );
    return isMap(manifest) && PACKAGE_KEY in manifest;
  });
}
