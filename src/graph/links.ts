import { posix, resolve } from "node:path";
import { isMap, remember, toList } from "../base/data.js";
import { pathMatcher } from "../base/glob.js";
import { firstNumber, folderOf, foldersAbove, isDataFile, isMarkdown, nameOf, stemOf } from "../base/names.js";
import { pathFrom, statOf } from "../files/paths.js";
import { mayRead } from "../files/reach.js";
import { isPart } from "../select/reading-order.js";
import type { Via } from "../select/via.js";
import { documentOf } from "../specs/document.js";
import { scalarOf } from "../specs/front-matter.js";
import type { Spec } from "../specs/spec.js";
import type { Tree } from "./tree.js";
import { isRoot, openQuietly } from "./tree.js";

export interface Link {
  readonly to: Spec;
  readonly via: Via;
}

const IS_URL = /^([a-z][a-z\d+.-]*:|\/\/)/i;

/** The paths, from the project root, that a target may mean. */
function pathsFor({ settings }: Tree, from: Spec, target: string): string[] {
  const bases = [folderOf(from.file), ...settings.specRoots.map(({ folder }) => pathFrom(settings.root, folder)), ""];
  return bases
    .slice(target.startsWith("/") ? 1 : 0)
    .map((base) => posix.join(base || ".", target.replaceAll("\\", "/")));
}

function sole(specs: readonly Spec[]): Spec | undefined {
  return specs.length === 1 ? specs[0] : undefined;
}

export function resolveTarget(tree: Tree, from: Spec, target: string): Spec | undefined {
  const file = isMarkdown(target) || isDataFile(target) ? target : `${target}.md`;
  const byPath = () => {
    const paths = pathsFor(tree, from, file);
    const contract = paths.find(
      (path) => tree.dataFiles.has(path) && !pathMatcher(tree.settings.conventions.boilerplate)(path),
    );
    return paths.map(tree.at).find(Boolean) ?? (contract ? openQuietly(tree, contract) : undefined);
  };
  // A name alone never means a file of another feature, nor one that stands in for a file that the config leaves out.
  const byName = () => {
    const named = sole(tree.withName(nameOf(file)));
    if (!named || exists(tree, from, file)) return undefined;
    const [mine, theirs] = [featureOf(tree, from)[0], featureOf(tree, named)[0]];
    return mine && theirs && mine !== theirs ? undefined : named;
  };
  return sole(tree.withId(target)) ?? byPath() ?? byName();
}

/** In front matter, a number names a file of the same folder. */
export function resolveDeclared(tree: Tree, from: Spec, target: string): Spec | undefined {
  const sameNumber = ({ file }: Spec) => isMarkdown(file) && firstNumber(nameOf(file)) === firstNumber(target);
  const numbered = /^\d+$/.test(target) ? sole(tree.inFolder(folderOf(from.file)).filter(sameNumber)) : undefined;
  return numbered ?? resolveTarget(tree, from, target);
}

function exists(tree: Tree, from: Spec, target: string): boolean {
  const paths = pathsFor(tree, from, target).map((file) => resolve(tree.settings.root, file));
  return paths.some((path) => mayRead(tree.settings, path) && statOf(path));
}

/** The targets in a value of the front matter: a list of IDs or `{id}`, or text with commas. */
export function targetsIn(value: unknown): string[] {
  return toList(value).flatMap((member) =>
    scalarOf(isMap(member) ? member.id : member)
      .split(/[,、]/)
      .map((part) => part.trim())
      .filter(Boolean),
  );
}

function valuesAt(value: unknown, [key, ...rest]: readonly string[]): unknown[] {
  if (key === undefined) return [value];
  if (key === "*") return isMap(value) ? Object.values(value) : [value];
  return isMap(value) ? valuesAt(value[key], rest) : [];
}

function declaredTargets({ settings }: Tree, { meta }: Spec): { target: string; via: Via }[] {
  return settings.conventions.referenceKeys.flatMap(({ path, via }) =>
    valuesAt(meta, path)
      .flatMap(targetsIn)
      .map((target) => ({ target, via })),
  );
}

const isFollowed = ({ settings }: Tree, file: string) => !settings.conventions.notFollowed.test(stemOf(file));

/** The specs that one word of prose names, by path or by ID. */
function namedBy(tree: Tree, from: Spec, word: string): Spec[] {
  if (word.length > 300 || word.includes("://")) return [];
  // Japanese sets no space around a name, so each run of ASCII is tried too.
  const path = /^.*\.md(?![a-z\d])/i.exec(word)?.[0];
  if (path)
    return [...toList(resolveTarget(tree, from, path) ?? resolveTarget(tree, from, `${/[\w./-]*$/.exec(path)}`))];
  return (word.match(/[\w./-]+/g) ?? [])
    .map((name) => name.replace(/[._/-]+$|^_+/g, ""))
    .flatMap((whole) => (tree.withId(whole).length > 0 ? whole : whole.split("/")))
    .flatMap((name) => {
      const spec = /[a-z]/i.test(name) ? sole(tree.withId(name)) : undefined;
      return spec && (/\d/.test(name) || scalarOf(spec.meta.id) === name) ? spec : [];
    });
}

/** The specs that prose names, once for each time. */
function mentionsIn(tree: Tree, from: Spec): Spec[] {
  const prose = documentOf(from).prose.join("\n");
  const [found, known] = [[] as Spec[], new Map<string, Spec[]>()];
  for (const [word] of prose.matchAll(/[\p{L}\p{M}\p{N}_./:-]{1,1000}/gu)) {
    found.push(...remember(known, word, () => namedBy(tree, from, word)));
  }
  const isMentioned = ({ id }: Spec) => prose.split(id).some((after, place) => place > 0 && !/^\d/.test(after));
  return [...found, ...tree.unspaced.filter(isMentioned)];
}

/** Every reference that a spec makes, once for each time. `onDangling` hears of those that lead nowhere. */
export function linksOf(tree: Tree, from: Spec, onDangling?: (target: string) => void): Link[] {
  const written = documentOf(from)
    .links()
    .map((target) => ({ target, via: "link" as const }));
  const follow = (whole: string, via: Via): Link[] => {
    const isWritten = via === "link";
    const target = IS_URL.test(whole) ? "" : whole.replace(/[#?].*/s, "");
    if (target === "" || (isWritten && !isFollowed(tree, target))) return [];
    const to = isWritten ? resolveTarget(tree, from, target) : resolveDeclared(tree, from, target);
    if (to) return [{ to, via }];
    if ((!isWritten || isMarkdown(target)) && onDangling && !exists(tree, from, target)) onDangling(target);
    return [];
  };
  const followed = new Map<string, Link[]>();
  const links = [...declaredTargets(tree, from), ...written].flatMap(({ target, via }) =>
    remember(followed, `${via} ${target}`, () => follow(target, via)),
  );
  const mentions = mentionsIn(tree, from).map((to): Link => ({ to, via: "mention" }));
  return [...links, ...mentions].filter(({ to }) => to !== from && isFollowed(tree, to.file));
}

/** The conventional parts of the feature that a spec is in or below. One part alone makes no feature. */
export function featureOf(tree: Tree, { file }: Spec): readonly Spec[] {
  for (const folder of foldersAbove(file)) {
    if (isRoot(tree.settings, folder)) break;
    if (tree.partsOf(folder).length > 1) return tree.partsOf(folder);
  }
  return [];
}

/** The specs for which the folder is the only relation: all in or below a conventional part's, and a feature's parts. */
export function siblingsOf(tree: Tree, from: Spec): Link[] {
  const home = folderOf(from.file);
  const found = [
    ...(isPart(tree.settings.conventions, from.file) && !isRoot(tree.settings, home) ? tree.below(home) : []),
    ...featureOf(tree, from),
  ];
  return found.filter((to) => to !== from && isFollowed(tree, to.file)).map((to) => ({ to, via: "sibling" }));
}
