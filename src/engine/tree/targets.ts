// What the target of a link means, and why it may mean nothing.

import { posix, resolve } from "node:path";
import { groupBy } from "../../core/base/data.js";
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
import { openQuietly, perSnapshot, type Snapshot } from "./snapshot.js";

export const sole = (specs: readonly Spec[]): Spec | undefined => (specs.length === 1 ? specs[0] : undefined);

const hasSpecEnding = ({ settings }: Snapshot, target: string) =>
  isMarkdown(target) ||
  isDataFile(target) ||
  isOtherDocument(target) ||
  readersFor(settings, posix.join("/", target).slice(1)).length > 0;

const fileOf = (snapshot: Snapshot, target: string) =>
  hasSpecEnding(snapshot, target) || snapshot.withName(nameOf(target)).length > 0 ? target : `${target}.md`;

/** The paths, from the project root, that a target may mean. One that starts with a dot means one alone. */
function pathsFor({ settings }: Snapshot, from: Spec, written: string): string[] {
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

const reasonToWithholdAt = (snapshot: Snapshot, path: string) =>
  reasonToWithhold(snapshot.settings, resolve(snapshot.settings.root, path));
const landingOf = ({ settings: { root } }: Snapshot, path: string) =>
  pathFrom(root, realPathOf(resolve(root, path)) ?? resolve(root, path));

/** In any letter case, and through symbolic links. */
function specAt(snapshot: Snapshot, path: string): Spec | undefined {
  const known =
    snapshot.at(path) ?? sole(snapshot.withName(nameOf(path)).filter(({ file }) => foldName(file) === foldName(path)));
  if (known || !statOf(resolve(snapshot.settings.root, path))) return known;
  const real = landingOf(snapshot, path);
  const isContract = snapshot.dataFiles.has(real) && !snapshot.settings.conventions.is.boilerplate(real);
  const spec =
    snapshot.at(real) ??
    (isContract ? openQuietly(snapshot, real) : snapshot.outerSpecs().find(({ file }) => file === real));
  return spec?.isOutput ? undefined : spec;
}

const isThere = (snapshot: Snapshot, path: string) => statOf(resolve(snapshot.settings.root, path)) !== undefined;

/** A name alone never means a file of another feature. */
function specByName(snapshot: Snapshot, from: Spec, file: string): Spec | undefined {
  const named = sole(
    snapshot.withName(nameOf(file)).filter((spec) => `/${foldName(spec.file)}`.endsWith(`/${foldName(file)}`)),
  );
  const [mine, theirs] = [featureOf(snapshot, from).parts[0], named && featureOf(snapshot, named).parts[0]];
  return mine && theirs && mine !== theirs ? undefined : named;
}

/**
 * A file in the link's own folder, an ID, a path from further up, or a name that is unique. A path that dangles takes no
 * namesake, unless it is a wiki's. Nor does another file stand in for one that is there and left out.
 */
export function resolveTarget(snapshot: Snapshot, from: Spec, target: string, isWiki = false): Spec | undefined {
  const file = fileOf(snapshot, target);
  for (const [place, path] of pathsFor(snapshot, from, file).entries()) {
    const spec =
      specAt(snapshot, path) ??
      (place === 0 && (file !== target || isDataFile(file)) ? sole(snapshot.withId(target)) : undefined);
    if (spec || isThere(snapshot, path)) return spec;
  }
  const named = isWiki || !/[\\/]/.test(target) ? specByName(snapshot, from, file) : undefined;
  const hasAlias = (spec: Spec) =>
    aliasesOf(spec, snapshot.settings.conventions.aliasKeys).map(foldName).includes(foldName(target));
  return named ?? (isWiki ? sole(snapshot.specs.filter(hasAlias)) : undefined);
}

const specsByNumber = perSnapshot(({ specs }) =>
  groupBy(specs, ({ file }) => (isMarkdown(file) ? [`${folderOf(file)} ${firstNumber(nameOf(file))}`] : [])),
);

/** In front matter, a number names a file of the same folder, and an ID that a spec claims comes before any path. */
export function resolveDeclared(snapshot: Snapshot, from: Spec, target: string): Spec | undefined {
  const numbered = /^\d+$/.test(target)
    ? sole(specsByNumber(snapshot).get(`${folderOf(from.file)} ${firstNumber(target)}`) ?? [])
    : undefined;
  return (
    numbered ?? sole(snapshot.withId(target).filter(({ meta }) => meta.id)) ?? resolveTarget(snapshot, from, target)
  );
}

/** A folder stands for its README or index, else for its conventional parts, else for the specs in it. */
export function specsOfFolder(snapshot: Snapshot, from: Spec, target: string): readonly Spec[] {
  const path = pathsFor(snapshot, from, target).find((each) =>
    statOf(resolve(snapshot.settings.root, each))?.isDirectory(),
  );
  const folder = path === undefined ? undefined : landingOf(snapshot, path);
  if (folder === undefined) return [];
  const index = snapshot.inFolder(folder).filter(({ file }) => /^(?:readme|_?index)$/i.test(stemOf(file)));
  return [index, snapshot.partsOf(folder), snapshot.inFolder(folder)].find(({ length }) => length > 0) ?? [];
}

/** An include may name a file of any type, so long as it could be in a prompt at all. */
export function includedFile(snapshot: Snapshot, from: Spec, target: string): Spec | undefined {
  const path = pathsFor(snapshot, from, target).find((each) => statOf(resolve(snapshot.settings.root, each))?.isFile());
  const isAllowed =
    path !== undefined && !reasonToWithholdAt(snapshot, path) && !snapshot.settings.excludes(landingOf(snapshot, path));
  return isAllowed && !isMarkdown(path) ? openQuietly(snapshot, landingOf(snapshot, path)) : undefined;
}

/** Why a target was not followed, to end "which …". Nothing, where it is code or a picture, or has had its warning. */
export function causeOf(snapshot: Snapshot, from: Spec, target: string, mustBeSpec: boolean): string | undefined {
  const isSpecLike = mustBeSpec || hasSpecEnding(snapshot, target);
  const paths = [target, fileOf(snapshot, target)].flatMap((each) => pathsFor(snapshot, from, each));
  const path = paths.find((each) => isThere(snapshot, each)) ?? (paths[0] as string);
  if (!isSpecLike && !(target.endsWith("/") && reasonToWithholdAt(snapshot, path))) return undefined;
  const withheld = reasonToWithholdAt(snapshot, path);
  const namesakes = /[\\/]/.test(target) ? 0 : snapshot.withName(fileOf(snapshot, target)).length;
  if (withheld === "missing")
    return mustBeSpec && namesakes > 1 ? `could be any of ${namesakes} files` : "cannot be found";
  if (withheld) return withheld === "outside" ? "is outside the project root" : "is ignored by git";
  if (isOtherDocument(path) && readersFor(snapshot.settings, path).length === 0) return NO_READER;
  if (!isMarkdown(path) || snapshot.broken.has(path)) return undefined;
  return "is not a spec: the config leaves it out, or it is an earlier prompt";
}
