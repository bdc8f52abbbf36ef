import { realpathSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import ignore, { type Ignore } from "ignore";
import { attempt } from "../base/error.js";
import { enforce } from "../base/limits.js";
import { isDataFile, isMarkdown } from "../base/names.js";
import { entriesOf, isInside, pathFrom, statOf, upward } from "./paths.js";
import type { Reach, SpecRoot } from "./reach.js";
import { mayRead } from "./reach.js";
import { readText } from "./read.js";

/** The rules of each `.gitignore` above a place, nearest first, with the prefix of the paths that they govern. */
type Ignores = readonly { prefix: string; rules: Ignore }[];

function isIgnored(ignores: Ignores, file: string): boolean {
  for (const { prefix, rules } of ignores) {
    const { ignored, unignored } = rules.test(file.slice(prefix.length));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/**
 * The Markdown and data files under the spec roots, as paths from the project root. A file that has several names through
 * symbolic links is listed once, under its real one. A link that leaves the project is not followed, because what a
 * prompt holds is sent to a third party.
 */
export function walk(reach: Reach): string[] {
  const { root, specRoots, warn } = reach;
  const found = new Map<string, string>();
  const links: (() => void)[] = [];
  const prefixOf = (folder: string) => (folder === root ? "" : `${pathFrom(root, folder)}/`);
  const homes = [root, ...specRoots.flatMap(({ folder }) => (statOf(folder) ? realpathSync(folder) : []))];
  let count = 0;

  const withRulesOf = (folder: string, ignores: Ignores): Ignores => {
    const [path, prefix] = [join(folder, ".gitignore"), prefixOf(folder)];
    if (!statOf(path)?.isFile() || !mayRead(reach, path)) return ignores;
    const text = attempt(
      () => readText(path, `${prefix}.gitignore`),
      ({ message }) => warn(message),
    );
    return text
      ? [{ prefix, rules: ignore({ ignorecase: false, allowRelativePaths: true }).add(text) }, ...ignores]
      : ignores;
  };

  const visit = (specRoot: SpecRoot, seen: Set<string>, folder: string, real: string, outer: Ignores) => {
    if (seen.has(real)) return;
    seen.add(real);
    const prefix = prefixOf(folder);
    const entries =
      attempt(
        () => entriesOf(folder, prefix || "."),
        ({ message }) => warn(message),
      ) ?? [];
    const ignores = entries.some(({ name }) => name === ".gitignore") ? withRulesOf(folder, outer) : outer;
    for (const entry of entries) {
      const { name } = entry;
      const [file, path] = [prefix + name, folder + sep + name];
      const kind = entry.isSymbolicLink() ? statOf(path) : entry;
      const isFolder = kind?.isDirectory();
      if (
        isFolder
          ? name === "node_modules" || name === ".git"
          : !kind?.isFile() || !(isMarkdown(name) || isDataFile(name))
      )
        continue;
      if (specRoot.excludes(file) || isIgnored(ignores, isFolder ? `${file}/` : file)) continue;
      const take = (target: string) => {
        if (isFolder) return visit(specRoot, seen, path, target, ignores);
        if (isMarkdown(name)) enforce("tree", ++count, `the spec root ${pathFrom(root, specRoot.folder) || "."}`);
        if (specRoot.includes(file) && !found.has(target)) found.set(target, file);
      };
      if (!entry.isSymbolicLink()) take(real + sep + name);
      else {
        links.push(() => {
          const target = realpathSync(path);
          if (homes.some((home) => isInside(home, target)) && mayRead(reach, target)) take(target);
          else warn(`${file} is a link that leaves the project, and is not followed`);
        });
      }
    }
  };

  for (const specRoot of specRoots) {
    const { folder } = specRoot;
    if (!statOf(folder)?.isDirectory() || !mayRead(reach, folder)) continue;
    const above = [...upward(dirname(folder))].filter((parent) => isInside(root, parent));
    visit(
      specRoot,
      new Set(),
      folder,
      realpathSync(folder),
      above.reduceRight((outer: Ignores, parent) => withRulesOf(parent, outer), []),
    );
  }
  for (const follow of links) follow();
  return [...found.values()].sort();
}
