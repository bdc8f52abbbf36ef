import { groupBy } from "../base/data.js";
import { attempt, type IoriPromptError } from "../base/error.js";
import { folderOf, foldersAbove, foldName, nameOf, stemOf, withoutEnding } from "../base/names.js";
import { pathFrom } from "../files/paths.js";
import { expectReadable } from "../files/reach.js";
import { walk } from "../files/walk.js";
import { isPart, partRank } from "../select/reading-order.js";
import { scalarOf } from "../specs/front-matter.js";
import type { Spec } from "../specs/spec.js";
import { readSpecFile } from "../specs/spec.js";
import { identify } from "./identify.js";
import type { SpecSettings } from "./settings.js";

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

export function readTree(settings: SpecSettings): Tree {
  const broken = new Map<string, IoriPromptError>();
  const specs = identify(
    walk(settings).flatMap(
      (file) =>
        attempt(
          () => readSpecFile(settings.root, file),
          (error) => broken.set(file, error),
        ) ?? [],
    ),
  );
  const byId = groupBy(specs, ({ id, meta }) => new Set([foldName(id), foldName(scalarOf(meta.id) || id)]));
  const byName = groupBy(specs, ({ file }) => [foldName(nameOf(file))]);
  const byFolder = groupBy(specs, ({ file }) => [folderOf(file)]);
  const byAncestor = groupBy(specs, ({ file }) => ["", ...foldersAbove(file)]);
  const { conventions } = settings;
  const parts = specs
    .filter(({ file }) => isPart(conventions, file))
    .sort((a, b) => partRank(conventions, a.file) - partRank(conventions, b.file));
  const partsByFolder = groupBy(parts, ({ file }) => [folderOf(file)]);
  const byFile = new Map(specs.map((spec) => [spec.file.normalize("NFC"), spec]));
  const opened = new Map<string, Spec>();
  const at = (file: string) => byFile.get(file.normalize("NFC")) ?? opened.get(file);
  return {
    settings,
    specs,
    broken,
    withId: (id) => byId.get(foldName(id)) ?? [],
    withName: (name) => byName.get(foldName(name)) ?? [],
    inFolder: (folder) => byFolder.get(folder) ?? [],
    below: (folder) => byAncestor.get(folder) ?? [],
    partsOf: (folder) => partsByFolder.get(folder) ?? [],
    at,
    unspaced: specs.filter(({ id, meta }) => /[^\w./-]/.test(id) && (scalarOf(meta.id) === id || /\d/.test(id))),
    open(path) {
      const file = pathFrom(settings.root, path);
      const known = at(file);
      if (known) return known;
      expectReadable(settings, path, file);
      const found = readSpecFile(settings.root, file);
      const isFree = (id: string) =>
        id !== "" && !byId.has(foldName(id)) && ![...opened.values()].some((spec) => spec.id === id);
      const spec = { ...found, id: [scalarOf(found.meta.id), stemOf(file), withoutEnding(file)].find(isFree) ?? file };
      opened.set(file, spec);
      return spec;
    },
  };
}
