import { sep } from "node:path";
import { attempt } from "../../core/base/error.js";
import { enforce } from "../../core/base/limits.js";
import { isDataFile, isMarkdown } from "../../core/base/names.js";
import { folderEntries, pathFrom, realPathOf, statOf } from "../../core/files/paths.js";
import { noteRead } from "../../core/files/reads.js";
import type { Listing } from "./ignored.js";
import type { Reach, SpecRoot } from "./reach.js";
import { mayRead, reasonToWithhold } from "./reach.js";

export type IsWanted = (file: string, specRoot: SpecRoot) => boolean;

/** False where git's list shows that nothing in or below a folder is wanted, so that it need not be opened. */
function mayHold(listing: Listing, prefix: string, isWanted: (file: string) => boolean): boolean {
  for (const [name, entry] of listing) {
    const path = prefix + name;
    if (entry === "other" || (entry === "file" ? isWanted(path) : mayHold(entry, `${path}/`, isWanted))) return true;
  }
  return false;
}

/**
 * The files under the spec roots, by default the Markdown and the data, as paths from the project root. A file that has several names through
 * symbolic links is listed once, under its real one. A link that leaves the project is not followed, because what a
 * prompt holds is sent to a third party.
 */
export function walk(reach: Reach, isWanted: IsWanted = (file) => isMarkdown(file) || isDataFile(file)): string[] {
  const { root, specRoots, warn, isIgnored } = reach;
  const found = new Map<string, string>();
  const links: (() => void)[] = [];
  let count = 0;

  const follow = (specRoot: SpecRoot, path: string, file: string, take: (target: string) => void) => {
    const [target, withheld] = [realPathOf(path), reasonToWithhold(reach, path)];
    if (withheld === "outside") warn(`${file} is a link that leaves the project, and is not followed`);
    if (target && !withheld && !specRoot.excludes(pathFrom(root, target))) take(target);
  };

  const visit = (
    specRoot: SpecRoot & { subject: string },
    seen: Set<string>,
    folder: string,
    real: string,
    prefix: string,
  ) => {
    if (seen.has(real)) return;
    seen.add(real);
    const listing = isIgnored.listingOf(real);
    if (listing && !mayHold(listing, prefix, (file) => isWanted(file, specRoot))) return;
    noteRead(real, "spec");
    for (const entry of attempt(
      () => folderEntries(folder, prefix || "."),
      ({ message }) => warn(message),
    ) ?? []) {
      const { name } = entry;
      const file = prefix + name;
      const isLink = entry.isSymbolicLink();
      if (isLink) noteRead(folder + sep + name, "spec");
      const kind = isLink ? statOf(folder + sep + name) : entry;
      const isFolder = kind?.isDirectory();
      if (isFolder ? name === "node_modules" || name === ".git" : !kind?.isFile() || !isWanted(file, specRoot))
        continue;
      const isListed = !isFolder && listing?.has(name);
      if (specRoot.excludes(file) || (!isListed && isIgnored(real + sep + name, isFolder))) continue;
      const take = (target: string) => {
        if (isFolder) return visit(specRoot, seen, folder + sep + name, target, `${file}/`);
        if (isMarkdown(name)) enforce("tree", ++count, specRoot.subject);
        if (specRoot.includes(file) && !found.has(target)) found.set(target, file);
      };
      if (isLink) links.push(() => follow(specRoot, folder + sep + name, file, take));
      else take(real + sep + name);
    }
  };

  for (const specRoot of specRoots) {
    const { folder } = specRoot;
    noteRead(folder, "spec");
    const real = realPathOf(folder);
    if (!real || !statOf(folder)?.isDirectory() || !mayRead(reach, folder)) continue;
    const path = pathFrom(root, folder);
    visit({ ...specRoot, subject: `the spec root ${path || "."}` }, new Set(), folder, real, path && `${path}/`);
  }
  for (const link of links) link();
  return [...found.values()].sort();
}
