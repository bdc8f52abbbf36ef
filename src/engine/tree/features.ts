import { join } from "node:path";
import { highest, isMap, remember, toList } from "../../core/base/data.js";
import { attempt } from "../../core/base/error.js";
import { digitsOf, folderOf, foldersAbove, isMarkdown, nameOf, slugKey, stemOf } from "../../core/base/names.js";
import { statOf, typedPath } from "../../core/files/paths.js";
import { readJson } from "../../core/files/read.js";
import { isPart } from "../../core/select/reading-order.js";
import type { Spec } from "../documents/spec.js";
import { branchOf } from "../io/git/history.js";
import type { SpecSettings } from "./settings.js";
import { isRoot, perSnapshot, type Snapshot } from "./snapshot.js";

/** What some specs are about together: a folder of them, or else one file. */
export interface Feature {
  /** Its folder, or the file that stands alone. Either is a seed. */
  readonly path: string;
  /** Within this folder, an ID such as FR-001 has one meaning. A spec that is the whole project's has "". */
  readonly folder: string;
  /** Its conventional parts in their order. One alone does not make the folder a relation, and so is none. */
  readonly parts: readonly Spec[];
}

const featuresByFile = perSnapshot(() => new Map<string, Feature>());

/** The nearest folder that a toolkit calls a feature or that has several conventional parts, or else the spec's own if that has one. */
export function featureOf(snapshot: Snapshot, spec: Spec): Feature {
  const { file } = spec;
  return remember(featuresByFile(snapshot), file, () => {
    const above = foldersAbove(file);
    const end = above.findIndex((folder) => isRoot(snapshot.settings, folder));
    const inner = end < 0 ? above : above.slice(0, end);
    const { is, kits } = snapshot.settings.conventions;
    if (kits.some((kit) => kit.toolkit.requirements?.scope === "project" && kit.hasRequirements(file)))
      return { path: file, folder: "", parts: [] };
    // A folder that only holds other features, as an archive does, is none.
    const isDeclared = (folder: string) =>
      is.feature(folder) &&
      (snapshot.partsOf(folder).length > 0 ||
        (snapshot.inFolder(folder).length > 0 && !is.archived(`${folder}/-/-`)) ||
        folder === above[0]);
    const whole = inner.find((folder) => snapshot.partsOf(folder).length > 1);
    const folder =
      whole ?? inner.find(isDeclared) ?? inner.slice(0, 1).find((own) => snapshot.partsOf(own).length > 0) ?? "";
    const isOfFolder = isPart(snapshot.settings.conventions, file) || spec.style?.isCard;
    return {
      path: folder || (isOfFolder && folderOf(file)) || file,
      folder,
      parts: whole ? snapshot.partsOf(whole) : [],
    };
  });
}

/** The specs for which the folder is the only relation: all in or below a conventional part's, and a feature's parts. */
export function siblingsOf(snapshot: Snapshot, from: Spec): Spec[] {
  const home = folderOf(from.file);
  const found = [
    ...(isPart(snapshot.settings.conventions, from.file) && !isRoot(snapshot.settings, home)
      ? snapshot.below(home)
      : []),
    ...featureOf(snapshot, from).parts,
  ];
  return found.filter((to) => to !== from && isFollowed(snapshot, to.file));
}

export const isFollowed = ({ settings }: Snapshot, file: string): boolean =>
  !settings.conventions.notFollowed.test(stemOf(file));

export const featureName = (path: string): string => (isMarkdown(path) ? stemOf(path) : nameOf(path));

function pointedAt({ root, conventions, warn }: SpecSettings): string[] {
  return conventions.kits
    .flatMap(({ toolkit }) => toList(toolkit.active))
    .flatMap(({ file, key }) => {
      const path = join(root, file);
      const data =
        statOf(path) &&
        attempt(
          () => readJson(path, file),
          ({ message }) => warn(message),
        );
      return isMap(data) && typeof data[key] === "string" ? typedPath(data[key]).replace(/\/$/, "") : [];
    });
}

/** Of some features' paths, the one that the toolkit's pointer names, or else the branch, by its name or its number. */
export function activeAmong(paths: readonly string[], settings: SpecSettings): string | undefined {
  const pointed = pointedAt(settings);
  const named = paths.find((path) => pointed.some((each) => `/${each}`.endsWith(`/${path}`)));
  if (named) return named;
  const branch = nameOf(branchOf(settings.root));
  const likeness = (path: string) => {
    const name = featureName(path);
    const isNumbered = /^\d{3}/.test(branch) && /^\d/.test(name) && digitsOf(branch) === digitsOf(name);
    return slugKey(branch) !== "" && slugKey(name) === slugKey(branch) ? 2 : Number(isNumbered);
  };
  const [best, rival] = highest([...new Set(paths)], likeness);
  return best && !rival && likeness(best) > 0 ? best : undefined;
}
