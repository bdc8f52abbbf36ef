// What the target of a link means, and why it may mean nothing.

import { posix, resolve } from "node:path";
import {
  firstNumber,
  folderOf,
  foldersAbove,
  foldName,
  isDataFile,
  isMarkdown,
  nameOf,
  stemOf,
} from "../../core/base/names.js";
import { pathFrom, realPathOf, statOf } from "../../core/files/paths.js";
import { aliasesOf } from "../documents/identity.js";
import type { Spec } from "../documents/spec.js";
import { reasonToWithhold } from "../io/reach.js";
import { featureOf } from "./features.js";
import { isOtherDocument, NO_READER, readersFor } from "./readers.js";
import type { Tree } from "./tree.js";
import { openQuietly } from "./tree.js";

export const sole = (specs: readonly Spec[]): Spec | undefined => (specs.length === 1 ? specs[0] : undefined);

const hasSpecEnding = ({ settings }: Tree, target: string) =>
  isMarkdown(target) ||
  isDataFile(target) ||
  isOtherDocument(target) ||
  readersFor(settings, posix.join("/", target).slice(1)).length > 0;

const fileOf = (tree: Tree, target: string) =>
  hasSpecEnding(tree, target) || tree.withName(nameOf(target)).length > 0 ? target : `${target}.md`;

/** The paths, from the project root, that a target may mean. One that starts with a dot means one alone. */
function pathsFor({ settings }: Tree, from: Spec, written: string): string[] {
  const target = written.replaceAll("\\", "/");
  const roots = [...settings.specRoots.map(({ folder }) => pathFrom(settings.root, folder)), ""];
  const above = target.includes("/") ? foldersAbove(from.file) : [];
  const bases = target.startsWith("/")
    ? roots
    : /^\.\.?\//.test(target)
      ? [folderOf(from.file)]
      : [folderOf(from.file), ...roots, ...above];
  return [...new Set(bases)].map((base) => posix.join(base || ".", target).replace(/\/$/, ""));
}

const reasonToWithholdAt = (tree: Tree, path: string) =>
  reasonToWithhold(tree.settings, resolve(tree.settings.root, path));
const landingOf = ({ settings: { root } }: Tree, path: string) =>
  pathFrom(root, realPathOf(resolve(root, path)) ?? resolve(root, path));

/** In any letter case, and through symbolic links. */
function specAt(tree: Tree, path: string): Spec | undefined {
  const known =
    tree.at(path) ?? sole(tree.withName(nameOf(path)).filter(({ file }) => foldName(file) === foldName(path)));
  if (known || !statOf(resolve(tree.settings.root, path))) return known;
  const real = landingOf(tree, path);
  const isContract = tree.dataFiles.has(real) && !tree.settings.conventions.is.boilerplate(real);
  const spec =
    tree.at(real) ?? (isContract ? openQuietly(tree, real) : tree.outerSpecs().find(({ file }) => file === real));
  return spec?.isOutput ? undefined : spec;
}

const isThere = (tree: Tree, path: string) => statOf(resolve(tree.settings.root, path)) !== undefined;

/** A name alone never means a file of another feature. */
function specByName(tree: Tree, from: Spec, file: string): Spec | undefined {
  const named = sole(
    tree.withName(nameOf(file)).filter((spec) => `/${foldName(spec.file)}`.endsWith(`/${foldName(file)}`)),
  );
  const [mine, theirs] = [featureOf(tree, from).parts[0], named && featureOf(tree, named).parts[0]];
  return mine && theirs && mine !== theirs ? undefined : named;
}

/**
 * A file in the link's own folder, an ID, a path from further up, or a name that is unique. A path that dangles takes no
 * namesake, unless it is a wiki's. Nor does another file stand in for one that is there and left out.
 */
export function resolveTarget(tree: Tree, from: Spec, target: string, isWiki = false): Spec | undefined {
  const file = fileOf(tree, target);
  for (const [place, path] of pathsFor(tree, from, file).entries()) {
    const spec =
      specAt(tree, path) ??
      (place === 0 && (file !== target || isDataFile(file)) ? sole(tree.withId(target)) : undefined);
    if (spec || isThere(tree, path)) return spec;
  }
  const named = isWiki || !/[\\/]/.test(target) ? specByName(tree, from, file) : undefined;
  const hasAlias = (spec: Spec) =>
    aliasesOf(spec, tree.settings.conventions.aliasKeys).map(foldName).includes(foldName(target));
  return named ?? (isWiki ? sole(tree.specs.filter(hasAlias)) : undefined);
}

/** In front matter, a number names a file of the same folder, and an ID that a spec claims comes before any path. */
export function resolveDeclared(tree: Tree, from: Spec, target: string): Spec | undefined {
  const sameNumber = ({ file }: Spec) => isMarkdown(file) && firstNumber(nameOf(file)) === firstNumber(target);
  const numbered = /^\d+$/.test(target) ? sole(tree.inFolder(folderOf(from.file)).filter(sameNumber)) : undefined;
  return numbered ?? sole(tree.withId(target).filter(({ meta }) => meta.id)) ?? resolveTarget(tree, from, target);
}

/** A folder stands for its README or index, else for its conventional parts, else for the specs in it. */
export function specsOfFolder(tree: Tree, from: Spec, target: string): readonly Spec[] {
  const path = pathsFor(tree, from, target).find((each) => statOf(resolve(tree.settings.root, each))?.isDirectory());
  const folder = path === undefined ? undefined : landingOf(tree, path);
  if (folder === undefined) return [];
  const index = tree.inFolder(folder).filter(({ file }) => /^(?:readme|_?index)$/i.test(stemOf(file)));
  return [index, tree.partsOf(folder), tree.inFolder(folder)].find(({ length }) => length > 0) ?? [];
}

/** An include may name a file of any type, so long as it could be in a prompt at all. */
export function includedFile(tree: Tree, from: Spec, target: string): Spec | undefined {
  const path = pathsFor(tree, from, target).find((each) => statOf(resolve(tree.settings.root, each))?.isFile());
  const isAllowed =
    path !== undefined && !reasonToWithholdAt(tree, path) && !tree.settings.excludes(landingOf(tree, path));
  return isAllowed && !isMarkdown(path) ? openQuietly(tree, landingOf(tree, path)) : undefined;
}

/** Why a target was not followed, to end "which …". Nothing, where it is code or a picture, or has had its warning. */
export function causeOf(tree: Tree, from: Spec, target: string, mustBeSpec: boolean): string | undefined {
  const isSpecLike = mustBeSpec || hasSpecEnding(tree, target);
  const paths = [target, fileOf(tree, target)].flatMap((each) => pathsFor(tree, from, each));
  const path = paths.find((each) => isThere(tree, each)) ?? (paths[0] as string);
  if (!isSpecLike && !(target.endsWith("/") && reasonToWithholdAt(tree, path))) return undefined;
  const withheld = reasonToWithholdAt(tree, path);
  const namesakes = /[\\/]/.test(target) ? 0 : tree.withName(fileOf(tree, target)).length;
  if (withheld === "missing")
    return mustBeSpec && namesakes > 1 ? `could be any of ${namesakes} files` : "cannot be found";
  if (withheld) return withheld === "outside" ? "is outside the project root" : "is ignored by git";
  if (isOtherDocument(path) && readersFor(tree.settings, path).length === 0) return NO_READER;
  if (!isMarkdown(path) || tree.broken.has(path)) return undefined;
  return "is no spec: the config leaves it out, or it is an earlier prompt";
}
