import { basename, join } from "node:path";
import { type DataMap, isMap } from "../../core/base/data.js";
import { attempt, IoriPromptError, lines } from "../../core/base/error.js";
import { folderEntries, statOf } from "../../core/files/paths.js";
import { readText } from "../../core/files/read.js";
import { noteRead } from "../../core/files/reads.js";
import { readData, readOwnData } from "../../core/files/yaml.js";
import { type Layer, type Source, toLayer } from "../../prompt/presets/layer.js";
import type { OnFault } from "../../prompt/presets/template-stack.js";

/** A folder or file, and what messages call it. */
export interface NamedPath {
  readonly path: string;
  readonly name: string;
}

const MANIFEST = /^preset\.ya?ml$/;
const TEMPLATE = /^(system|user)(?:\.([^.]+))?\.njk$/;
const SCHEMA = /^(input|output)_schema\.json$/;
/** A file that its author surely meant to be read, under a name that is not. */
const MISNAMED =
  /\.njk$|^(system|user)(\.[\w-]+)*\.(md|txt|j2|jinja|nunjucks)$|^(input|output).?schema\.(json|ya?ml)$/i;

const below = ({ path, name }: NamedPath, entry: string): NamedPath => ({
  path: join(path, entry),
  name: `${name}/${entry}`,
});
const invalid = (place: NamedPath, fault: string, hint?: string) =>
  new IoriPromptError("PRESET_INVALID", lines(`${place.name} ${fault}`, hint));

/** Less hidden files and editors' backups. */
function namesIn({ path, name }: NamedPath): string[] {
  noteRead(path, "input");
  return folderEntries(path, name)
    .map((entry) => entry.name)
    .filter((entry) => !/^[.#]|~$|\.(bak|orig)$|^Thumbs\.db$/.test(entry));
}

/** The files of a `partials` folder by name: their path in it, less `.njk`. */
function partialsIn(folder: NamedPath, prefix = ""): [string, NamedPath][] {
  if (!statOf(folder.path)?.isDirectory()) return [];
  return namesIn(folder).flatMap((entry): [string, NamedPath][] => {
    const place = below(folder, entry);
    return statOf(place.path)?.isDirectory()
      ? partialsIn(place, `${prefix}${entry}/`)
      : [[prefix + entry.replace(/\.njk$/, ""), place]];
  });
}

function readPreset(folder: NamedPath, shared: readonly [string, NamedPath][], pack: Source["pack"]): Layer {
  const names = namesIn(folder);
  const manifestName = names.find((name) => MANIFEST.test(name));
  if (!manifestName) throw invalid(folder, "has templates and no preset.yaml");
  const manifest = below(folder, manifestName);
  const data = readOwnData(manifest.path, manifest.name) ?? {};
  if (!isMap(data)) throw invalid(manifest, "must be a map of a preset's fields");

  const fields: DataMap = { name: basename(folder.path).normalize("NFC"), version: pack?.version, ...data };
  const files: Record<string, string> = {};
  const put = (key: string, place: NamedPath, value: unknown, member?: string) => {
    const taken = fields[key];
    if (taken !== undefined && (member === undefined || !isMap(taken) || member in taken)) {
      const hint =
        "Keep one. A template is either one text for all languages, or one for each: user.en.njk, user.ja.njk.";
      throw invalid(
        place,
        `gives ${key}, and so does ${Object.entries(files).find(([known]) => known.startsWith(key))?.[1] ?? manifest.name}`,
        hint,
      );
    }
    fields[key] = member === undefined ? value : { ...(taken as DataMap), [member]: value };
    files[member === undefined ? key : `${key}.${member}`] = place.name;
  };
  const text = ({ path, name }: NamedPath) => readText(path, name, "template");

  for (const name of names) {
    const place = below(folder, name);
    const [, role, language] = TEMPLATE.exec(name) ?? [];
    if (role) put(`${role}_template`, place, text(place), language);
    else if (SCHEMA.test(name)) put(name.replace(".json", ""), place, readData(place.path, place.name));
    else if (MISNAMED.test(name)) {
      const hint =
        "The names are system.njk, user.njk, user.LANGUAGE.njk, input_schema.json and output_schema.json. Partials go in partials/.";
      throw invalid(place, "would not be read under that name", hint);
    }
  }
  const inline = isMap(data.partials) ? data.partials : {};
  const partials = new Map([
    ...shared.filter(([name]) => !Object.hasOwn(inline, name)),
    ...partialsIn(below(folder, "partials")),
  ]);
  for (const [name, place] of partials) put("partials", place, text(place), name);
  return toLayer(fields, { origin: manifest.name, files, folder: folder.path, pack });
}

/** The presets in a folder of preset folders, or in one preset folder. A broken one goes to `onFault`. */
export function readPresetFolders(folder: NamedPath, pack: Source["pack"], onFault: OnFault): Layer[] {
  const names = namesIn(folder);
  if (names.some((name) => MANIFEST.test(name))) return [readPreset(folder, [], pack)];
  const holdsPreset = (place: NamedPath) =>
    statOf(place.path)?.isDirectory() && namesIn(place).some((name) => MANIFEST.test(name) || TEMPLATE.test(name));
  const folders = names
    .filter((name) => name !== "partials")
    .map((name) => below(folder, name))
    .filter(holdsPreset);
  if (folders.length === 0) throw invalid(folder, "holds no preset", "A preset is a folder with a preset.yaml.");
  const shared = partialsIn(below(folder, "partials"));
  return folders.flatMap((place) => attempt(() => readPreset(place, shared, pack), onFault) ?? []);
}
