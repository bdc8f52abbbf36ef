import { own, remember } from "../../core/base/data.js";
import { globMatcher } from "../../core/base/glob.js";
import { folderOf, foldName, stemOf } from "../../core/base/names.js";
import { scalarOf } from "../documents/front-matter.js";
import type { Spec } from "../documents/spec.js";
import { CONVENTIONS } from "../toolkits/conventions.js";
import type { SpecSettings } from "./settings.js";

/** Every role that a spec of a project can have. */
export function rolesOf(configured: Readonly<Record<string, string>>): string[] {
  return [...new Set([...Object.keys(CONVENTIONS.roles), "other", ...Object.values(configured)])];
}

/** Gives a spec's role: by the config's globs, else by the first of its ID's prefix, kind, stem and folders that is a known word. */
export function roleFinder(settings: SpecSettings): (spec: Spec) => string {
  return remember(finders, settings, () => {
    const [roles, find] = [new WeakMap<Spec, string>(), makeFinder(settings)];
    return (spec) => remember(roles, spec, () => find(spec));
  });
}

const finders = new WeakMap<SpecSettings, (spec: Spec) => string>();

function makeFinder({ roles: configured, conventions }: SpecSettings): (spec: Spec) => string {
  const roleOfWord = new Map(
    Object.entries(conventions.roles).flatMap(([role, words]) => words.split(" ").map((word) => [word, role] as const)),
  );
  const rules = Object.entries(configured).map(([glob, role]) => ({ matches: globMatcher(glob), role }));
  return ({ id, file, meta }) => {
    const stem = stemOf(file);
    const rule = rules.find(({ matches }) => matches(id) || matches(stem));
    const prefix = /^[a-z]+(?=(?:[-_][a-z]+)?[-_]?\d)/i.exec(id)?.[0] ?? "";
    const words = [
      prefix,
      scalarOf(meta.kind),
      own(conventions.roleStems, foldName(stem)) ?? stem,
      ...folderOf(file).split("/").reverse(),
    ];
    return (
      rule?.role ?? words.map((word) => roleOfWord.get(foldName(word).replaceAll("-", "_"))).find(Boolean) ?? "other"
    );
  };
}
