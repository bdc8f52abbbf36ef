import { memoized, own, remember } from "../../core/base/data.js";
import { globMatcher } from "../../core/base/glob.js";
import { folderOf, foldName, stemOf } from "../../core/base/names.js";
import { scalarOf } from "../documents/front-matter.js";
import type { Spec } from "../documents/spec.js";
import { COMMON_WORDS } from "../toolkits/conventions.js";
import type { Kit } from "../toolkits/merge.js";
import type { SpecSettings } from "./settings.js";
import { perSnapshot } from "./snapshot.js";

/** Every role that a spec of a project can have. */
export function rolesOf(configured: Readonly<Record<string, string>>): string[] {
  return [...new Set([...Object.keys(COMMON_WORDS.roles), "other", ...Object.values(configured)])];
}

/** Gives a spec's role: by the config's globs, else by the first of its ID's prefix, kind, stem and folders that is a known word. */
export const roleFinder = perSnapshot(({ settings }): ((spec: Spec) => string) => {
  const [roles, find] = [new Map<Spec, string>(), makeFinder(settings)];
  return (spec) => remember(roles, spec, () => find(spec));
});

const roleMatcher = memoized(1000, globMatcher);

/** The role that the config or a toolkit gives a spec in so many words. */
export function givenRole({ roles, conventions: { kits } }: SpecSettings, { id, file }: Spec): string | undefined {
  const ofConfig = Object.entries(roles).find(([glob]) => [id, stemOf(file)].some(roleMatcher(glob)))?.[1];
  const isList = ({ hasTasks, toolkit }: Kit) => hasTasks(file) && !toolkit.tasks?.read;
  return ofConfig ?? (kits.some((kit) => kit.hasRequirements(file)) ? "req" : kits.some(isList) ? "task" : undefined);
}

function makeFinder(settings: SpecSettings): (spec: Spec) => string {
  const { conventions } = settings;
  const roleOfWord = new Map(
    Object.entries(conventions.roles).flatMap(([role, words]) => words.split(" ").map((word) => [word, role] as const)),
  );
  return (spec) => {
    const { id, file, meta } = spec;
    const stem = stemOf(file);
    const prefix = /^[a-z]+(?=(?:[-_][a-z]+)?[-_]?\d)/i.exec(id)?.[0] ?? "";
    const words = [
      prefix,
      scalarOf(meta.kind),
      own(conventions.roleStems, foldName(stem)) ?? stem,
      /(?:^|[-_ .])requirements(?:[-_ ](?:spec\w*|doc\w*|v?[\d.]+))?$|要件定義/i.test(stem) ? "req" : "",
      ...folderOf(file).split("/").reverse(),
    ];
    return (
      givenRole(settings, spec) ??
      words.map((word) => roleOfWord.get(foldName(word).replaceAll("-", "_"))).find(Boolean) ??
      "other"
    );
  };
}
