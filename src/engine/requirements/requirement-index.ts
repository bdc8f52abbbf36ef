// The requirements of a tree, and which of them a mention means. A spec is read only once something asks for it.

import { groupBy, highest, remember, toList } from "../../core/base/data.js";
import { idKey } from "../../core/base/names.js";
import { escapePattern } from "../../core/base/text.js";
import { definitionIn } from "../documents/definitions.js";
import { documentOf, trimmed } from "../documents/document.js";
import type { Place } from "../documents/places.js";
import type { Reference } from "../documents/references.js";
import type { Spec } from "../documents/spec.js";
import { authorityOf } from "../documents/tasks.js";
import type { Conventions } from "../toolkits/merge.js";
import { featureName, featureOf } from "../tree/features.js";
import { givenRole, roleFinder } from "../tree/roles.js";
import { perSnapshot, type Snapshot } from "../tree/snapshot.js";
import { isArchived } from "../tree/text-kinds.js";
import { headingsFor } from "./listed-requirements.js";
import { idsDefinedIn, type Requirement, readRequirements } from "./read-requirements.js";
import { type Mention, referenceKeys } from "./requirement-mentions.js";

/** A story's criteria are numbered within its own file. */
const isLocal = (key: string) => key.startsWith("AC");

/** `fr` of FR-003, `R` of Requirement 1.2, and `#` of one that has a name. */
export const styleOf = (key = ""): string => /^#|^\D*/.exec(key)?.[0] ?? "";

const requirementsBySpec = perSnapshot(() => new Map<Spec, readonly Requirement[]>());

/** A look that spares most specs a search for their places. */
export const hasSignOfRequirements = (snapshot: Snapshot, spec: Spec): boolean =>
  roleFinder(snapshot)(spec) === "req" ||
  headingsFor(spec, snapshot.settings.conventions).length > 0 ||
  idsDefinedIn(spec, snapshot.settings.conventions).some((own) => spec.bytes.toString().match(own)) ||
  /\(ACs?:|^#+ \W{0,3}(?:N?FR|REQ|SRS)[A-Z_-]*\d/m.test(spec.bytes.toString("latin1"));

/** Those that one spec defines, in the order of its file. */
export function requirementsIn(snapshot: Snapshot, spec: Spec): readonly Requirement[] {
  return remember(requirementsBySpec(snapshot), spec, () => {
    const { conventions } = snapshot.settings;
    const isOfRequirements = roleFinder(snapshot)(spec) === "req";

    // A line that starts with the ID of another spec only speaks of that spec.
    const isOwn = ({ id }: Requirement) => !snapshot.withId(id).some((other) => other !== spec && other.meta.id);
    return hasSignOfRequirements(snapshot, spec)
      ? readRequirements(spec, conventions, isOfRequirements).filter(isOwn)
      : [];
  });
}

/** A template or a report defines nothing, and nor does an archived change once a living spec has taken its place. */
export function mayDefineRequirements(snapshot: Snapshot, spec: Spec): boolean {
  const { conventions } = snapshot.settings;
  const isAside =
    conventions.is.boilerplate(spec.file) ||
    conventions.is.report(spec.file) ||
    (conventions.is.secondary(spec.file) && givenRole(snapshot.settings, spec) !== "req");
  return !isAside && !(isArchived(spec, conventions) && snapshot.at(conventions.deltaAt(spec.file)?.base ?? ""));
}

/** All of the project's requirements. Archived ones are among them, because a finished feature still governs its code. */
export const requirementsOf = perSnapshot((snapshot): readonly Requirement[] =>
  requirementsAmong(snapshot, snapshot.specs),
);

export function requirementsAmong(snapshot: Snapshot, specs: readonly Spec[]): Requirement[] {
  const roleOf = roleFinder(snapshot);
  const all = specs.flatMap((spec) => (mayDefineRequirements(snapshot, spec) ? requirementsIn(snapshot, spec) : []));
  // A design may head a section with the ID of a requirement.
  const alike = groupBy(all, ({ spec, keys: [key = ""] }) => [
    `${/^[a-z]/.test(key) ? featureOf(snapshot, spec).folder : spec.file} ${key}`,
  ]);
  const defining = new Set(
    [...alike.values()].flatMap((some) => highest(some, ({ spec }) => Number(roleOf(spec) === "req"))),
  );
  return all.filter((each) => defining.has(each));
}

/** A place that defines something. */
export interface Defined {
  readonly spec: Spec;
  readonly block: Place;
}

/** Where a spec defines what a reference names: a requirement of its own, or else any place that starts so. */
export function definedIn(snapshot: Snapshot, spec: Spec, reference: Reference): Defined[] {
  const [key] = referenceKeys(reference);
  const isRead = !reference.target && roleFinder(snapshot)(spec) === "req";
  const own = isRead ? requirementsIn(snapshot, spec).find(({ keys }) => keys[0] === key) : undefined;
  return toList(own?.block ?? definitionIn(spec, reference, snapshot.settings.conventions)).map((block) => ({
    spec,
    block,
  }));
}

/** A requirement may head a row of the design's table too, or a group of tasks. The best-made definition wins. */
export function bestDefined(snapshot: Snapshot, all: readonly Defined[]): Defined[] {
  const roleOf = roleFinder(snapshot);
  const ofRequirements = highest(all, ({ spec }) => Number(roleOf(spec) === "req"));
  return highest(ofRequirements, ({ spec, block }) => authorityOf(spec, block, snapshot.settings.conventions));
}

/** What a text may be if it is nothing but an ID. */
export const isId = (text: string): boolean => /^[A-Z][A-Z_-]{0,30}\d+(?:[.-]\d+)*[a-z]?$/i.test(text);

/** Each place that defines an ID: the best-made one of each feature, and in an archive only if nowhere else. */
export function definitionsOfId(snapshot: Snapshot, id: string): Defined[] {
  const { conventions } = snapshot.settings;
  const hint = new RegExp(
    idKey(id).replace(/\d+|[^a-z]/g, (part) => (/\d/.test(part) ? `[-_]?0*${part}` : "[._-]")),
    "i",
  );
  const found = snapshot.specs
    .filter((spec) => !conventions.is.boilerplate(spec.file) && hint.test(spec.bytes.toString("latin1")))
    .flatMap((spec) => definedIn(snapshot, spec, { written: id, id }))
    .filter(({ block }) => idKey(block.label) === idKey(id));
  const live = highest(found, ({ spec }) => Number(!isArchived(spec, conventions)));
  const ofRequirements = highest(live, ({ spec }) => Number(roleFinder(snapshot)(spec) === "req"));
  return [...groupBy(ofRequirements, ({ spec }) => [featureOf(snapshot, spec).folder]).values()].flatMap((alike) =>
    bestDefined(snapshot, alike),
  );
}

/** A feature or a story is named by its folder or file, unless that is a plain word. */
export const namesOfOwner = (owner: string): string[] =>
  [featureName(owner).toLowerCase()].filter((name) => /[-_]/.test(name));

/** Where a mention stands. */
export interface Surroundings {
  readonly spec?: Spec;
  /** The text that has it, which may name a feature. */
  readonly text: string;
  /** For code, the features and the stories whose tasks are linked to its file. */
  readonly features?: ReadonlyMap<string, boolean>;
}

export interface Meant {
  readonly requirements: readonly Requirement[];
  readonly isAmbiguous: boolean;
  /** Its own feature has requirements of that style, and not this one. */
  readonly isDangling?: boolean;
}

/**
 * Where each milestone has a file of the whole project's requirements, an ID may be in several. A spec means the file whose
 * path is most like its own, and otherwise the one that is not archived.
 */
function nearestTo(from: Spec | undefined, all: readonly Requirement[], conventions: Conventions): Meant {
  if (all.every(({ spec, kind }) => kind !== "id" || spec === all[0]?.spec))
    return { requirements: all, isAmbiguous: false };
  const sharedStart = ({ spec }: Requirement) =>
    [...`${spec.file}\0`].findIndex((letter, at) => from?.file[at] !== letter);
  const near = highest(highest(all, sharedStart), ({ spec }) => Number(!isArchived(spec, conventions)));
  return from ? { requirements: near, isAmbiguous: near.length > 1 } : { requirements: all, isAmbiguous: true };
}

/** Gives what a mention means, `beside` the others of its line: a requirement of its own feature, else the only one, else the one that its setting points to. */
export function meaningFinder(snapshot: Snapshot, all: readonly Requirement[]) {
  const { conventions } = snapshot.settings;
  const byKey = groupBy(all, ({ keys }) => keys);

  const ownerOf = (spec: Spec, key: string) => (isLocal(key) ? spec.file : featureOf(snapshot, spec).folder);
  const styles = new Set(
    all.flatMap(({ spec, keys: [key = ""] }) => [styleOf(key), `${ownerOf(spec, key)} ${styleOf(key)}`]),
  );
  const allOwners = new Set(all.map(({ spec, keys: [key = ""] }) => ownerOf(spec, key)));
  const byName = groupBy([...allOwners], namesOfOwner);
  const anyName = new RegExp(
    [...byName.keys()]
      .sort((a, b) => b.length - a.length)
      .map(escapePattern)
      .join("|") || "(?!)",
    "gi",
  );
  // Few texts have even the part of a name from its first hyphen on, and that is far quicker to look for.
  const anyEnd = new RegExp(
    Array.from(byName.keys(), (name) => escapePattern(name.slice(name.search(/[-_]/)))).join("|"),
    "i",
  );
  const ownersNamedIn = (text: string) =>
    new Set((anyEnd.test(text) ? text.match(anyName) : null)?.flatMap((name) => byName.get(name.toLowerCase()) ?? []));
  const ownedKeys = new Set(all.flatMap(({ spec, keys }) => keys.map((key) => `${ownerOf(spec, key)} ${key}`)));
  const namedByFile = new WeakMap<Surroundings, ReadonlySet<string>>();
  const ownersByKey = new Map<string, Map<string, Requirement[]>>();
  const NOTHING = { requirements: [], isAmbiguous: false };

  return ({ keys, row }: Mention, setting: Surroundings, beside: readonly Mention[]): Meant => {
    const { spec, text, features: linked } = setting;
    const key = keys.find((each) => byKey.has(each)) ?? (keys[0] as string);
    const found = byKey.get(key) ?? [];
    const owners = remember(ownersByKey, key, () =>
      groupBy(found, (each) => [ownerOf(each.spec, key) || (/^[a-z]/.test(key) ? "" : each.spec.file)]),
    );
    const certain = (requirements: readonly Requirement[]) => nearestTo(spec, requirements, conventions);
    const namedIn = (some: string) => [...ownersNamedIn(some)].filter((owner) => owners.has(owner));
    const own = spec ? ownerOf(spec, key) : "";
    const named = owners.size > Number(owners.has(own)) ? namedIn(row) : [];
    if (named.length === 1) return certain(owners.get(named[0] as string) ?? []);
    if (spec && owners.has(own)) return certain(owners.get(own) ?? []);
    if (spec && key[0] !== "#") {
      if (owners.has("")) return certain(owners.get("") ?? []);
      const isOwnStyle = styles.has(`${own} ${styleOf(key)}`);
      // Within a feature, "Requirement 2" is never another's.
      if (isOwnStyle || (own !== "" && /^[A-Z]/.test(key)))
        return {
          ...NOTHING,
          isDangling: isOwnStyle && [...ownersNamedIn(row)].every((owner) => owner === own),
        };
    }
    if (owners.size < 2)
      return {
        ...certain(found),
        isDangling: found.length === 0 && /^[a-z]/.test(key) && styles.has(spec ? ` ${styleOf(key)}` : styleOf(key)),
      };
    const isLive = (owner: string) => !isArchived((owners.get(owner) as [Requirement])[0].spec, conventions);
    // "Requirements 4.3, 4.6" are not those of a feature that has no 4.6.
    const definesAll = (owner: string) =>
      beside.every(({ keys: [other = ""] }) => styleOf(other) !== styleOf(key) || ownedKeys.has(`${owner} ${other}`));
    const linkedOwners = [...owners.keys()].filter((owner) => linked?.has(owner) && definesAll(owner));
    const likely =
      spec || linkedOwners.length > 0
        ? linkedOwners
        : [...remember(namedByFile, setting, () => ownersNamedIn(text))].filter((owner) => owners.has(owner));
    const meant = likely.length > 0 ? likely : spec ? [...owners.keys()].filter(isLive) : [...owners.keys()];
    return {
      requirements: ([] as Requirement[]).concat(...meant.map((owner) => owners.get(owner) ?? [])),
      isAmbiguous: likely.length !== 1 || linked?.get(likely[0] as string) === false,
    };
  };
}

/** How each result says which requirement it means. One that a diff has removed has no lines of its own. */
export function placeOfRequirement({ id, spec, block, text }: Requirement) {
  const { start, end } =
    block.end > block.start ? trimmed(documentOf(spec), block) : { ...block, end: block.start + 1 };
  return { id, file: spec.file, start_line: start + 1, end_line: end, text };
}
