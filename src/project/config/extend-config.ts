// The shared configs that `prompt.extends` names.

import { realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { toList } from "../../core/base/data.js";
import { IoriPromptError, lines, type OnWarning } from "../../core/base/error.js";
import { pathFrom, statOf } from "../../core/files/paths.js";
import type { Config } from "../../core/generated/config.js";
import type { ConfigFile } from "./find-config.js";
import { entryOf, type Located, locatePlugin } from "./locate-plugin.js";
import { mergeConfigs } from "./merge-configs.js";
import { configsIn, SEARCH_PLACES } from "./places.js";
import { readConfig } from "./read-config.js";

/** A file is itself the config. A folder or a package has one where a project would, or else as its entry point. */
async function pathOf(located: Located, { base }: ConfigFile, asker: string, warn: OnWarning): Promise<string> {
  const { path, name, manifest, specifier = "" } = located;
  const inside = specifier.split("/").slice(specifier.startsWith("@") ? 2 : 1);
  const named = join(path, ...inside);
  const found = statOf(named)?.isFile() ? named : configsIn(named, warn)[0];
  const entry =
    !found &&
    (manifest?.main || manifest?.exports || statOf(join(path, "index.js"))) &&
    (await entryOf(located, base).catch(() => {}));
  const file = found ?? (entry ? fileURLToPath(entry) : "");
  if (statOf(file)?.isFile()) return realpathSync(file);
  const hint = `It needs a ${SEARCH_PLACES[0]}, and a package must have that among its files.`;
  throw new IoriPromptError("CONFIG_INVALID", lines(`${asker} names ${name}, which has no config`, hint));
}

/** A config after all that it extends, at any depth. One that two others extend counts once, where it first comes. */
export async function withShared(
  own: ConfigFile,
  root: string,
  warn: OnWarning,
): Promise<{ data: Config; files: ConfigFile[] }> {
  const files: ConfigFile[] = [];
  const visit = async (file: ConfigFile, below: readonly ConfigFile[]): Promise<void> => {
    const trail = [...below, file];
    for (const [index, use] of toList(file.data.prompt?.extends).entries()) {
      const asker = `${file.name}, prompt.extends[${index}]`;
      const located = locatePlugin(use, root, asker, file.base, "config");
      const path = await pathOf(located, file, asker, warn);
      const start = trail.findIndex((each) => realpathSync(each.path) === path);
      if (start >= 0) {
        const loop = [...trail.slice(start), trail[start] as ConfigFile].map(({ name }) => name).join(" → ");
        throw new IoriPromptError("EXTENDS_CYCLE", lines("configs extend each other in a loop", loop));
      }
      if (files.some((each) => each.path === path)) continue;
      const { specifier, manifest } = located;
      const installed = specifier ? `${manifest?.name}` : file.installed;
      const within = specifier ? pathFrom(located.path, path) : basename(path);
      const name = installed ? `${installed}/${within}` : pathFrom(root, path);
      const version = typeof manifest?.version === "string" ? manifest.version : undefined;
      const read = await readConfig(path, name, warn);
      const keys = Object.keys(read.data);
      if (keys.length > 0 && !keys.some((key) => /^(?:prompt|paths|inputs|project)$/.test(key)))
        warn(`${asker} names ${name}, which sets nothing. Its keys belong under "prompt"`);
      await visit({ ...read, path, name, base: dirname(path), installed, version }, trail);
    }
    files.push(file);
  };
  await visit(own, []);
  return { data: mergeConfigs(files).data, files };
}
