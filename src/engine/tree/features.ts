import { folderOf, foldersAbove, stemOf } from "../../core/base/names.js";
import { isPart } from "../../core/select/reading-order.js";
import type { Spec } from "../documents/spec.js";
import type { Tree } from "./tree.js";
import { isRoot } from "./tree.js";

/** The conventional parts of the feature that a spec is in or below. One part alone makes no feature. */
export function featureOf(tree: Tree, { file }: Spec): readonly Spec[] {
  for (const folder of foldersAbove(file)) {
    if (isRoot(tree.settings, folder)) break;
    if (tree.partsOf(folder).length > 1) return tree.partsOf(folder);
  }
  return [];
}

/** The specs for which the folder is the only relation: all in or below a conventional part's, and a feature's parts. */
export function siblingsOf(tree: Tree, from: Spec): Spec[] {
  const home = folderOf(from.file);
  const found = [
    ...(isPart(tree.settings.conventions, from.file) && !isRoot(tree.settings, home) ? tree.below(home) : []),
    ...featureOf(tree, from),
  ];
  return found.filter((to) => to !== from && isFollowed(tree, to.file));
}

export const isFollowed = ({ settings }: Tree, file: string): boolean =>
  !settings.conventions.notFollowed.test(stemOf(file));

/** The folder of the feature that a spec belongs to. A spec that is the whole project's has "". */
export function homeOf(tree: Tree, spec: Spec): string {
  const folder = folderOf((featureOf(tree, spec)[0] ?? spec).file);
  return tree.partsOf(folder).length > 0 && !isRoot(tree.settings, folder) ? folder : "";
}
