import { groupBy } from "../../core/base/data.js";
import { listOf } from "../../core/base/near-match.js";
import { isPart, partRank } from "../../core/select/reading-order.js";
import { isWeak, meaningOf, type Via } from "../../core/select/via.js";
import type { Spec } from "../documents/spec.js";
import { baseOf } from "../requirements/deltas.js";
import type { Conventions } from "../toolkits/merge.js";
import { backlinksOf } from "../tree/backlinks.js";
import { siblingsOf } from "../tree/features.js";
import { type Link, linksOf } from "../tree/links.js";
import type { Snapshot } from "../tree/snapshot.js";

/** How a spec came into the context. */
export interface Origin {
  readonly via: Via;
  readonly distance: number;
  readonly from?: Spec;
}

/** Which link names the reason where there are several. A feature's own parts are siblings, whatever else links them. */
function strengthOf(link: Link, conventions: Conventions): number {
  const { ofFeature, strength = 0 } = meaningOf(link);
  return ofFeature && isPart(conventions, link.to.file) ? Number.POSITIVE_INFINITY : strength;
}

/** The specs that these refer to, each with its strongest link: conventional parts first, and then the most cited. */
function citedBy(snapshot: Snapshot, sources: readonly Spec[]) {
  const { conventions } = snapshot.settings;
  const cited = new Map<Spec, { link: Link; from: Spec; count: number }>();
  for (const from of sources) {
    const dangling = new Map<string, string>();
    for (const link of [
      ...linksOf(snapshot, from, { onUnfollowed: (target, cause) => dangling.set(target, cause) }),
      ...siblingsOf(snapshot, from).map((to): Link => ({ to, via: "sibling" })),
    ]) {
      const known = cited.get(link.to);
      const best =
        known && strengthOf(known.link, conventions) >= strengthOf(link, conventions) ? known : { link, from };
      cited.set(link.to, { ...best, count: (known?.count ?? 0) + Number(!meaningOf(link).ofFeature) });
    }
    for (const [cause, targets] of groupBy([...dangling.keys()], (target) => [dangling.get(target)])) {
      snapshot.settings.warn(`${from.file} links to ${listOf(targets)}, which ${cause}`);
    }
  }
  return [...cited.values()].sort(
    (a, b) => partRank(conventions, a.link.to.file) - partRank(conventions, b.link.to.file) || b.count - a.count,
  );
}

/** The neighbours of the seeds, nearest first: strong links to `depth`, and weak ones from the seeds alone. */
export function findNeighbours(
  snapshot: Snapshot,
  seeds: readonly Spec[],
  depth: number,
  isWanted: (spec: Spec) => boolean,
  withBacklinks: boolean,
): Map<Spec, Origin> {
  const found = new Map<Spec, Origin>();
  const seeded = new Set(seeds);
  const isNew = (spec: Spec) => !seeded.has(spec) && !found.has(spec) && isWanted(spec);
  let mentions: ReturnType<typeof citedBy> = [];
  for (let distance = 1, frontier = seeds; distance <= depth && frontier.length > 0; distance++) {
    const cited = citedBy(snapshot, frontier).filter(({ link }) => isNew(link.to));
    const strong = cited.filter(({ link }) => !isWeak(link));
    if (distance === 1) mentions = cited.filter(({ link }) => isWeak(link));
    for (const { link, from } of strong) found.set(link.to, { via: link.via, distance, from });
    frontier = strong.map(({ link }) => link.to);
  }
  if (depth === 0) return found;
  for (const { link, from } of mentions) if (isNew(link.to)) found.set(link.to, { via: "mention", distance: 1, from });
  for (const from of [...seeds, ...found.keys()]) {
    const base = baseOf(snapshot, from);
    if (base && isNew(base) && !isWeak(found.get(from) ?? {})) found.set(base, { via: "mention", distance: 1, from });
  }
  for (const { spec, seed } of withBacklinks ? backlinksOf(snapshot, seeds, isNew) : []) {
    if (isNew(spec)) found.set(spec, { via: "backlink", distance: 1, from: seed });
  }
  return found;
}
