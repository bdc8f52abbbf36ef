import { resolve } from "node:path";
import { isConventional, partRank, stemOf } from "../contracts/context.js";
import type { DataMap } from "../contracts/data.js";
import { attempt, type IoriPromptError } from "../contracts/error.js";
import { enforce } from "../contracts/limits.js";
import { cleanText } from "../contracts/text.js";
import { pathFrom } from "../files/paths.js";
import { readBytes } from "../files/read.js";
import { headOf, splitFrontMatter, textOf } from "./front-matter.js";
import { expectReadable, type SpecSettings } from "./settings.js";
import { walk } from "./walk.js";

/** A spec that has been read, and not yet parsed. */
export interface Spec {
  readonly id: string;
  /** From the project root, with `/`. */
  readonly file: string;
  readonly meta: DataMap;
  /** The whole file. It stays in bytes, because most specs are only ever searched. */
  readonly bytes: Buffer;
}

export interface Tree {
  readonly settings: SpecSettings;
  /** By file. */
  readonly specs: readonly Spec[];
  /** The files that could not be read. */
  readonly broken: ReadonlyMap<string, IoriPromptError>;
  /** The specs that have this ID, or that claim it in their front matter. */
  withId(id: string): readonly Spec[];
  /** The specs with this file name, its ending included. */
  withName(name: string): readonly Spec[];
  inFolder(folder: string): readonly Spec[];
  /** The specs in a folder, or at any depth below it. */
  below(folder: string): readonly Spec[];
  /** A folder's conventional parts, in their order. */
  partsOf(folder: string): readonly Spec[];
  at(file: string): Spec | undefined;
  /** The specs that prose may mention by an ID that is no single ASCII word, such as `要件-12`. */
  readonly unspaced: readonly Spec[];
  /** The spec at an absolute path, read even if the tree leaves it out. */
  open(path: string): Spec;
}

/** IDs and names match in any letter case, and whether or not the file system composes Japanese characters. */
export const keyOf = (text: string): string => text.normalize("NFC").toLowerCase();
export const nameOf = (file: string): string => file.slice(file.lastIndexOf("/") + 1);
export const folderOf = (file: string): string => file.slice(0, Math.max(file.lastIndexOf("/"), 0));
/** `a/b/c.md` → `a/b`, `a`. */
export function foldersAbove(file: string): string[] {
  return folderOf(file) === "" ? [] : [folderOf(file), ...foldersAbove(folderOf(file))];
}
export const withoutEnding = (file: string): string => file.replace(/\.[^./]*$/, "");

export function markdownOf({ bytes, file }: Pick<Spec, "bytes" | "file">) {
  return splitFrontMatter(cleanText(bytes.toString()), file);
}

function read(settings: SpecSettings, file: string): Omit<Spec, "id"> {
  const bytes = readBytes(resolve(settings.root, file), file, "file");
  if (bytes.length > 100_000) enforce("lines", bytes.toString("latin1").split(/\r\n?|\n/, 100_002).length - 1, file);
  return { file, bytes, meta: markdownOf({ bytes: headOf(bytes), file }).meta };
}

function groupBy<T>(members: readonly T[], keys: (member: T) => Iterable<string>): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const member of members) {
    for (const key of keys(member)) {
      const group = groups.get(key);
      if (group) group.push(member);
      else groups.set(key, [member]);
    }
  }
  return groups;
}

/** `a/b/c.md` → `c`, `b/c`, `a/b/c`. */
function endingsOf(file: string): string[] {
  const parts = withoutEnding(file).normalize("NFC").split("/");
  return parts.map((_, cut) => parts.slice(-1 - cut).join("/"));
}

/** The front matter's ID, else the shortest ending of the path that no other spec could be meant by. */
function identify(files: readonly Omit<Spec, "id">[]): Spec[] {
  const claims = groupBy(files, ({ meta }) => [keyOf(textOf(meta.id))]);
  const hasOwnId = ({ meta }: Omit<Spec, "id">) =>
    textOf(meta.id) !== "" && claims.get(keyOf(textOf(meta.id)))?.length === 1;
  const endings = groupBy(
    files.filter((spec) => !hasOwnId(spec)),
    ({ file }) => endingsOf(file).map(keyOf),
  );
  return files.map((spec) => {
    if (hasOwnId(spec)) return { ...spec, id: textOf(spec.meta.id) };
    const unique = endingsOf(spec.file).find(
      (ending) => endings.get(keyOf(ending))?.length === 1 && !claims.has(keyOf(ending)),
    );
    const whole = withoutEnding(spec.file);
    const twins =
      claims.has(keyOf(whole)) ||
      endings.get(keyOf(whole))?.some(({ file }) => file !== spec.file && withoutEnding(file) === whole);
    return { ...spec, id: unique ?? (twins ? spec.file : whole) };
  });
}

export function readTree(settings: SpecSettings): Tree {
  const broken = new Map<string, IoriPromptError>();
  const specs = identify(
    walk(settings).flatMap(
      (file) =>
        attempt(
          () => read(settings, file),
          (error) => broken.set(file, error),
        ) ?? [],
    ),
  );
  const byId = groupBy(specs, ({ id, meta }) => new Set([keyOf(id), keyOf(textOf(meta.id) || id)]));
  const byName = groupBy(specs, ({ file }) => [keyOf(nameOf(file))]);
  const byFolder = groupBy(specs, ({ file }) => [folderOf(file)]);
  const byAncestor = groupBy(specs, ({ file }) => ["", ...foldersAbove(file)]);
  const parts = specs.filter(({ file }) => isConventional(file)).sort((a, b) => partRank(a.file) - partRank(b.file));
  const partsByFolder = groupBy(parts, ({ file }) => [folderOf(file)]);
  const byFile = new Map(specs.map((spec) => [spec.file.normalize("NFC"), spec]));
  const opened = new Map<string, Spec>();
  const at = (file: string) => byFile.get(file.normalize("NFC")) ?? opened.get(file);
  return {
    settings,
    specs,
    broken,
    withId: (id) => byId.get(keyOf(id)) ?? [],
    withName: (name) => byName.get(keyOf(name)) ?? [],
    inFolder: (folder) => byFolder.get(folder) ?? [],
    below: (folder) => byAncestor.get(folder) ?? [],
    partsOf: (folder) => partsByFolder.get(folder) ?? [],
    at,
    unspaced: specs.filter(({ id, meta }) => /[^\w./-]/.test(id) && (textOf(meta.id) === id || /\d/.test(id))),
    open(path) {
      const file = pathFrom(settings.root, path);
      const known = at(file);
      if (known) return known;
      expectReadable(settings, path, file);
      const found = read(settings, file);
      const isFree = (id: string) =>
        id !== "" && !byId.has(keyOf(id)) && ![...opened.values()].some((spec) => spec.id === id);
      const spec = { ...found, id: [textOf(found.meta.id), stemOf(file), withoutEnding(file)].find(isFree) ?? file };
      opened.set(file, spec);
      return spec;
    },
  };
}
