import { sep } from "node:path";
import { attempt } from "../../core/base/error.js";
import { enforce } from "../../core/base/limits.js";
import { isDataFile, isMarkdown } from "../../core/base/names.js";
import { folderEntries, pathFrom, realPathOf, statOf } from "../../core/files/paths.js";
import { noteRead } from "../../core/files/reads.js";
import type { Reach, SpecRoot } from "./reach.js";
import { mayRead, reasonToWithhold } from "./reach.js";

export type IsWanted = (file: string, specRoot: SpecRoot) => boolean;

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

  const visit = (
    specRoot: SpecRoot & { subject: string },
    seen: Set<string>,
    folder: string,
    real: string,
    prefix: string,
  ) => {
    if (seen.has(real)) return;
    seen.add(real);
    noteRead(real, "spec");
    for (const entry of attempt(
      () => folderEntries(folder, prefix || "."),
      ({ message }) => warn(message),
    ) ?? []) {
      const { name } = entry;
      const path = folder + sep + name;
      if (entry.isSymbolicLink()) noteRead(path, "spec");
      const kind = entry.isSymbolicLink() ? statOf(path) : entry;
      const isFolder = kind?.isDirectory();
      const file = prefix + name;
      if (isFolder ? name === "node_modules" || name === ".git" : !kind?.isFile() || !isWanted(file, specRoot))
        continue;
      if (specRoot.excludes(file) || isIgnored(real + sep + name, isFolder)) continue;
      const take = (target: string) => {
        if (isFolder) return visit(specRoot, seen, path, target, `${file}/`);
        if (isMarkdown(name)) enforce("tree", ++count, specRoot.subject);
        if (specRoot.includes(file) && !found.has(target)) found.set(target, file);
      };
      const follow = () => {
        const [target, withheld] = [realPathOf(path), reasonToWithhold(reach, path)];
        if (withheld === "outside") warn(`${file} is a link that leaves the project, and is not followed`);
        if (target && !withheld && !specRoot.excludes(pathFrom(root, target))) take(target);
      };
      if (entry.isSymbolicLink()) links.push(follow);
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
  for (const follow of links) follow();
  return [...found.values()].sort();
}
