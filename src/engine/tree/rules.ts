import { posix, resolve } from "node:path";
import { toList } from "../../core/base/data.js";
import { globMatcher, pathMatcher } from "../../core/base/glob.js";
import { folderOf, foldName, isMarkdown } from "../../core/base/names.js";
import type { RuleForm } from "../../core/contracts/toolkit.js";
import { statOf } from "../../core/files/paths.js";
import { scalarOf } from "../documents/front-matter.js";
import type { Spec } from "../documents/spec.js";
import { reasonToWithhold } from "../io/reach.js";
import type { Conventions } from "../toolkits/merge.js";
import { openQuietly, type Snapshot } from "./snapshot.js";

export const isRuleFile = (file: string, { is }: Conventions): boolean =>
  is.rule(file) && (is.placedRule(file) || !is.boilerplate(file)) && !is.archived(file) && !is.directions(file);

const formOf = ({ file }: Spec, { rules }: Conventions) =>
  rules.find(({ files }) => pathMatcher(files)(file)) as RuleForm;

/** All of a project's rule files. */
export function ruleFiles(snapshot: Snapshot): Spec[] {
  const files = new Set([
    ...[...snapshot.specs, ...snapshot.outerSpecs()].map(({ file }) => file),
    ...snapshot.dataFiles,
  ]);
  return [...files]
    .filter((file) => isRuleFile(file, snapshot.settings.conventions))
    .flatMap((file) => openQuietly(snapshot, file) ?? []);
}

/** Some editors write `globs: *.ts` with no quotes, which is no YAML. So a key of broken front matter is read from its line. */
function valuesOf({ meta, fault, bytes }: Spec, key: string): string[] {
  const written = fault && new RegExp(`^${key}:(.*)`, "m").exec(bytes.toString("utf8", 0, 2000))?.[1];
  return toList(written ? written.trim().replace(/^\[|\]$|["']/g, "") : meta[key])
    .flatMap((value) => scalarOf(value).split(/,(?![^{]*\})/))
    .map((value) => value.trim())
    .filter(Boolean);
}

/** Whether a rule file holds for work on these files. Some hold for one folder, for some globs, or only when asked for. */
function appliesTo(rule: Spec, files: readonly string[], conventions: Conventions): boolean {
  const { per_folder, mode, globs: key, anchored, by_default = true } = formOf(rule, conventions);
  const when = mode && valuesOf(rule, mode.key)[0]?.toLowerCase();
  const globs = key ? valuesOf(rule, key) : [];
  // A tool's own folder stands for the one that it is in.
  const folder = per_folder ? `${folderOf(rule.file)}/`.replace(/(?<=^|\/)\.[^/]+\/.*|^\/$/, "") : "";
  const inside = files.flatMap((file) => (file.startsWith(folder) ? file.slice(folder.length).toLowerCase() : []));
  const isByFile = mode?.by_file
    ? when === mode.by_file.toLowerCase()
    : globs.length > 0 && when !== (mode?.always ?? "");
  if (!isByFile) return (when ? when === mode?.always : by_default) && (folder === "" || inside.length > 0);
  const patterns = globs.flatMap((glob) => {
    const [, not = "", path = ""] = /^(!?)(?:\.?\/)?(.*?)\/?$/.exec(glob.toLowerCase()) ?? [];
    const whole = `${not}${path.includes("/") || (anchored && !not) ? "" : "**/"}${path}`;
    return path.endsWith("*") ? whole : [whole, `${whole}/**`];
  });
  return inside.some(globMatcher(patterns));
}

/** The Markdown that `@path` brings into a rule file. Code is only quoted, and what may not be in a prompt stays out. */
function importsOf(snapshot: Snapshot, { file, bytes }: Spec): Spec[] {
  const { settings } = snapshot;
  const prose = bytes.includes("@") ? bytes.toString().replace(/```.*?```|`[^`\n]*`/gs, "") : "";
  return Array.from(prose.matchAll(/(?<!\S)@([^\s@~/][^\s@]*\.\w+)/g)).flatMap(([, target = ""]) => {
    const path = posix.join(folderOf(file), target);
    const absolute = resolve(settings.root, path);
    const isAllowed = isMarkdown(path) && statOf(absolute)?.isFile() && !reasonToWithhold(settings, absolute);
    return isAllowed && !settings.excludes(path) && !settings.conventions.is.directions(path)
      ? (openQuietly(snapshot, path) ?? [])
      : [];
  });
}

/** Those of the rules that hold for work on these files, with all that they import. */
export function standingRules(snapshot: Snapshot, rules: readonly Spec[], files: readonly string[]): Set<Spec> {
  const { conventions } = snapshot.settings;

  const isOverridden = ({ file }: Spec) =>
    rules.some(
      (other) =>
        foldName(posix.join(folderOf(other.file), formOf(other, conventions).replaces ?? "/")) === foldName(file),
    );
  const standing = new Set(rules.filter((rule) => !isOverridden(rule) && appliesTo(rule, files, conventions)));
  for (const rule of standing) for (const imported of importsOf(snapshot, rule)) standing.add(imported);
  return standing;
}
