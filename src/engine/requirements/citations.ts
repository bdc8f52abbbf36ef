import { type Block, overlaps } from "../../core/base/blocks.js";
import { idKey, nameOf } from "../../core/base/names.js";
import { definitionIn } from "../documents/definitions.js";
import { placesOf } from "../documents/places.js";
import { isOwnId, type Reference } from "../documents/references.js";
import { type Spec, specFileOf } from "../documents/spec.js";
import { siblingsOf } from "../tree/features.js";
import { roleFinder } from "../tree/roles.js";
import type { Snapshot } from "../tree/snapshot.js";
import { resolveTarget } from "../tree/targets.js";
import { bestDefined, type Defined, definedIn } from "./requirement-index.js";

/** Where more specs than this define what a reference names, none of them is meant. */
const MOST_MEANINGS = 3;

/** A passage that the work names. */
export interface Citation {
  readonly spec: Spec;
  readonly block: Block;
  /** The reference, as it was written. */
  readonly by: string;
}

/** Where a reference is looked up. */
export interface LookupScope {
  /** The spec that holds it, if any does. */
  readonly from: Spec | undefined;
  /** Those that belong with it, the nearest first. The first that defines a thing is meant. */
  readonly near: readonly Spec[];
  /** The others. Where more than a few of them define it, none is meant. */
  readonly far: readonly Spec[];
  /** The reference's own lines, which cannot be what it means. */
  readonly own: readonly Block[];
}

export interface Resolution {
  readonly citations: Citation[];
  /** The specs that are named, as a whole or in part. */
  readonly named: Spec[];
  /** What is plainly a reference, and leads nowhere. */
  readonly dangling: string[];
}

/** Where a question or a diff names a file, it does so from the project root. */
const NOWHERE: Spec = { id: "", ...specFileOf("", Buffer.alloc(0), { secrets: "redact", secretPatterns: [] }) };

/** The spec that a path or an ID names. A feature's own file needs no folder. */
function specNamed(snapshot: Snapshot, from: Spec | undefined, target: string): Spec | undefined {
  const inFeature = () => from && siblingsOf(snapshot, from).find(({ file }) => nameOf(file) === target);
  return resolveTarget(snapshot, from ?? NOWHERE, target) ?? inFeature();
}

function definitionsOf(snapshot: Snapshot, reference: Reference, { from, near, far, own }: LookupScope): Defined[] {
  const find = (spec: Spec) =>
    definedIn(snapshot, spec, reference).filter(
      ({ block }) => spec !== from || !own.some((lines) => overlaps(lines, block)),
    );
  if (reference.form?.isLocal || reference.target === "") return from ? find(from) : [];
  // A team's own ID means one thing, and each place that has it, such as a scenario, says more of that.
  if (reference.id && isOwnId(reference.id, snapshot.settings.conventions))
    return [...new Set([...near, ...far])].flatMap(find).slice(0, 2 * MOST_MEANINGS);
  // What a file of requirements defines goes before the rest, which then need not be searched.
  const ofRequirements = near.filter((spec) => roleFinder(snapshot)(spec) === "req").flatMap(find);
  const nearest = bestDefined(snapshot, ofRequirements.length > 0 ? ofRequirements : near.flatMap(find)).slice(0, 1);
  if (nearest.length > 0) return nearest;
  const others = bestDefined(snapshot, far.flatMap(find));
  return others.length <= MOST_MEANINGS ? others : [];
}

/** Follows references to the passages that they name. */
export function resolveReferences(
  snapshot: Snapshot,
  references: readonly Reference[],
  scope: LookupScope,
): Resolution {
  const { conventions } = snapshot.settings;
  const resolution: Resolution = { citations: [], named: [], dangling: [] };
  const prefixOf = (id: string) => idKey(id).replace(/\d.*/, "");
  // An item may start with a class of CSS, such as `opacity-0`, which makes no series of IDs.
  const isInUse = (id: string) =>
    scope.near.some((spec) =>
      placesOf(spec).some(({ label }) => /^[A-Z]/.test(label) && prefixOf(label) === prefixOf(id)),
    );
  for (const reference of references) {
    const { target, id, anchor, number, form, written } = reference;
    const spec = target ? specNamed(snapshot, scope.from, target) : id ? snapshot.withId(id)[0] : undefined;
    if (spec) resolution.named.push(spec);
    if (target ? !spec || (anchor ?? number) === undefined : spec) continue;
    const found = definitionsOf(snapshot, reference, spec ? { ...scope, near: [spec], far: [] } : scope);
    resolution.citations.push(...found.map((each) => ({ ...each, by: written })));
    const isOwn = () => scope.from && definitionIn(scope.from, reference, conventions);
    if (
      found.length === 0 &&
      (spec || form || (id && (isOwnId(id, conventions) || (id.includes("-") && isInUse(id))))) &&
      !isOwn()
    )
      resolution.dangling.push(written);
  }
  return resolution;
}
