import { posix, resolve } from "node:path";
import { own, toList } from "../../core/base/data.js";
import { pathMatcher } from "../../core/base/glob.js";
import { folderOf, foldName, isMarkdown, nameOf } from "../../core/base/names.js";
import { statOf } from "../../core/files/paths.js";
import { scalarOf } from "../documents/front-matter.js";
import type { Spec } from "../documents/spec.js";
import { reasonToWithhold } from "../io/reach.js";
import type { Conventions, Inclusion } from "../toolkits/conventions.js";
import type { Tree } from "./tree.js";
import { openQuietly } from "./tree.js";

export function isRuleFile(file: string, { rules, placedRules, boilerplate, archives }: Conventions): boolean {
  const is = (globs: readonly string[]) => pathMatcher(globs)(file);
  return is(rules) && (is(placedRules) || !is(boilerplate)) && !is(archives);
}

/** All of a project's rule files. */
export function ruleFiles(tree: Tree): Spec[] {
  const files = new Set([...[...tree.specs, ...tree.outerSpecs()].map(({ file }) => file), ...tree.dataFiles]);
  return [...files]
    .filter((file) => isRuleFile(file, tree.settings.conventions))
    .flatMap((file) => openQuietly(tree, file) ?? []);
}

/** Cursor writes `globs: *.ts` with no quotes, which is no YAML. So a key of broken front matter is read from its line. */
function valuesOf({ meta, fault, bytes }: Spec, key: string): string[] {
  const written = fault && new RegExp(`^${key}:(.*)`, "m").exec(bytes.toString("utf8", 0, 2000))?.[1];
  return toList(written ? written.trim().replace(/^\[|\]$|["']/g, "") : meta[key])
    .flatMap((value) => scalarOf(value).split(/,(?![^{]*\})/))
    .map((value) => value.trim())
    .filter(Boolean);
}

/** Whether a rule file holds for work on these files. Some hold for one folder, for some globs, or only when asked for. */
function appliesTo(rule: Spec, files: readonly string[], { inclusion, folderRules }: Conventions): boolean {
  const { mode, globs: key, byDefault } = inclusion.find((each) => pathMatcher(each.files)(rule.file)) as Inclusion;
  const when = mode && valuesOf(rule, mode.key)[0]?.toLowerCase();
  const globs = valuesOf(rule, key);
  const isByFile = mode?.byFile
    ? when === mode.byFile.toLowerCase()
    : globs.length > 0 && when !== (mode?.always ?? "");
  if (isByFile) return files.some(pathMatcher(globs));
  // A tool's own folder stands for the one that it is in.
  const folder = pathMatcher(folderRules)(rule.file) ? folderOf(rule.file).replace(/(?:^|\/)\.[^/]+$/, "") : "";
  const holds = when ? when === mode?.always : byDefault;
  return holds && (folder === "" || files.some((path) => path.startsWith(`${folder}/`)));
}

/** The Markdown that `@path` brings into a rule file. Code is only quoted, and what may not be in a prompt stays out. */
function importsOf(tree: Tree, { file, bytes }: Spec): Spec[] {
  const { settings } = tree;
  const prose = bytes.includes("@") ? bytes.toString().replace(/```.*?```|`[^`\n]*`/gs, "") : "";
  return Array.from(prose.matchAll(/(?<!\S)@([^\s@~/][^\s@]*\.\w+)/g)).flatMap(([, target = ""]) => {
    const path = posix.join(folderOf(file), target);
    const absolute = resolve(settings.root, path);
    const isAllowed = isMarkdown(path) && statOf(absolute)?.isFile() && !reasonToWithhold(settings, absolute);
    return isAllowed && !settings.excludes(path) && !pathMatcher(settings.conventions.toolkit)(path)
      ? (openQuietly(tree, path) ?? [])
      : [];
  });
}

/** Those of the rules that hold for work on these files, with all that they import. */
export function standingRules(tree: Tree, rules: readonly Spec[], files: readonly string[]): Set<Spec> {
  const { conventions } = tree.settings;
  const paths = new Set(rules.map(({ file }) => foldName(file)));
  const isOverridden = ({ file }: Spec) =>
    paths.has(foldName(posix.join(folderOf(file), own(conventions.overrides, foldName(nameOf(file))) ?? "/")));
  const standing = new Set(rules.filter((rule) => !isOverridden(rule) && appliesTo(rule, files, conventions)));
  for (const rule of standing) for (const imported of importsOf(tree, rule)) standing.add(imported);
  return standing;
}
