import { toList } from "../base/data.js";
import { pathMatcher } from "../base/glob.js";
import { folderOf } from "../base/names.js";
import { scalarOf } from "../specs/front-matter.js";
import type { Spec } from "../specs/spec.js";
import type { Conventions } from "./conventions.js";
import type { Tree } from "./tree.js";
import { openQuietly } from "./tree.js";

/** All of a project's rule files. */
export function ruleFiles(tree: Tree): Spec[] {
  const { rules, boilerplate, archives } = tree.settings.conventions;
  const files = new Set([...[...tree.specs, ...tree.outerSpecs()].map(({ file }) => file), ...tree.dataFiles]);
  return [...files]
    .filter((file) => pathMatcher(rules)(file) && !pathMatcher(boilerplate)(file) && !pathMatcher(archives)(file))
    .flatMap((file) => openQuietly(tree, file) ?? []);
}

/** Whether a rule file holds for work on these files. Some hold for one folder, for some globs, or only when asked for. */
export function appliesTo(
  { file, meta }: Spec,
  files: readonly string[],
  { inclusion, folderRules }: Conventions,
): boolean {
  const when = scalarOf(meta[inclusion.key]).toLowerCase() || inclusion.always;
  if (when === inclusion.byFile.toLowerCase()) {
    return files.some(pathMatcher(toList(meta[inclusion.globs]).map(scalarOf).filter(Boolean)));
  }
  const folder = pathMatcher(folderRules)(file) ? folderOf(file) : "";
  return when === inclusion.always && (folder === "" || files.some((path) => path.startsWith(`${folder}/`)));
}
