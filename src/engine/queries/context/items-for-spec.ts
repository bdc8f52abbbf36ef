// The context of a plain seed: whole sections, of the seed and of its neighbours.

import type { ContextItem } from "../../../core/generated/context-bundle.js";
import { leadOf } from "../../../core/select/reading-order.js";
import { isNeighbour, isSeed, isWeak } from "../../../core/select/via.js";
import { definitionIn } from "../../documents/definitions.js";
import { documentOf } from "../../documents/document.js";
import type { Excerpt } from "../../documents/excerpts.js";
import { sectionsOf } from "../../documents/passages.js";
import { type Reference, referencesIn } from "../../documents/references.js";
import type { Spec } from "../../documents/spec.js";
import type { Brief } from "../../ranking/brief.js";
import { type Candidate, scoreByWords } from "../../ranking/score-by-words.js";
import { type Citation, resolveReferences } from "../../requirements/citations.js";
import { changesIn } from "../../requirements/deltas.js";
import type { Conventions } from "../../toolkits/merge.js";
import type { Snapshot } from "../../tree/snapshot.js";
import { fileWeight } from "../../tree/text-kinds.js";
import { queryOf } from "../../words/query.js";
import type { Origin } from "../../work/neighbours.js";
import { type ItemMaker, withHeadings } from "./spec-item.js";

/** The least score of what a weak neighbour of a plain seed gives beside its lead. */
const BESIDE_LEAD_SCORE = 0.5;
const BOUNDS = {
  /** The references of a seed that are followed. */
  references: 200,
  /** What a weak neighbour of a plain seed may give beside its lead, where a budget has room. */
  besideLead: 3,
  /** A seed says what it is about at its start, and the likeness to a thousand seeds says nothing. */
  seeds: { most: 20, text: 40_000, textWithReferences: 200_000 },
};

/** The passages of its neighbours that a seed refers to, and the bases of the deltas among the seeds and their feature. */
function citationsOf(snapshot: Snapshot, chosen: ReadonlyMap<Spec, Origin>, seeds: readonly Spec[]): Citation[] {
  const near = [...chosen.keys()];
  const written = seeds.slice(0, BOUNDS.seeds.most).flatMap((from) => {
    const references = referencesIn(
      documentOf(from).prose.join("\n").slice(0, BOUNDS.seeds.textWithReferences),
      snapshot.settings.conventions.formsIn(from.file),
    );
    const isOwn = (reference: Reference) =>
      !reference.target && definitionIn(from, reference, snapshot.settings.conventions);
    return resolveReferences(
      snapshot,
      references.slice(0, BOUNDS.references).filter((reference) => !isOwn(reference)),
      { from, near, far: [], own: [] },
    ).citations;
  });
  return [...written, ...near.flatMap((delta) => changesIn(snapshot, delta).map(({ citation }) => citation))];
}

function weakShare(sections: readonly Excerpt[], conventions: Conventions): Excerpt[] {
  const lead = leadOf(conventions, sections);
  const best = sections
    .filter((section) => section !== lead && (section.score ?? 0) >= BESIDE_LEAD_SCORE)
    .sort((a, b) => (b.score ?? 0) - (a.score ?? 0))
    .slice(0, BOUNDS.besideLead);
  // With no score, the lead is there with or without a budget.
  const { score: _score, terms: _terms, ...unscored } = lead ?? ({} as Excerpt);
  const wanted = withHeadings(
    sections,
    (section) => section === lead || section.cited_by !== undefined || best.includes(section),
  );
  return wanted.map((section) => (section === lead ? unscored : section));
}

export function itemsForSpec(
  snapshot: Snapshot,
  { work }: Brief,
  chosen: ReadonlyMap<Spec, Origin>,
  maker: ItemMaker,
): ContextItem[] {
  const { conventions } = snapshot.settings;
  const all = new Map([...chosen.keys()].map((spec) => [spec, sectionsOf(spec)]));
  const excerptsOf = (spec: Spec) => maker.named(spec, chosen.get(spec) as Origin, all.get(spec) ?? []);
  const [seeds, neighbours] = [isSeed, isNeighbour].map((is) =>
    [...chosen].flatMap(([spec, reason]) => (is(reason) ? spec : [])),
  ) as [Spec[], Spec[]];

  const citations = neighbours.length > 0 ? citationsOf(snapshot, chosen, seeds) : [];
  const candidates = neighbours.map(
    (spec): Candidate => ({
      spec,
      excerpts: excerptsOf(spec),
      weight: fileWeight(spec, conventions, !isWeak(chosen.get(spec) as Origin)),
      citations: citations.filter((citation) => citation.spec === spec),
      own: [],
    }),
  );
  const texts = (neighbours.length > 0 ? seeds.slice(0, BOUNDS.seeds.most) : []).map((seed) => ({
    text: documentOf(seed).lines.join("\n").slice(0, BOUNDS.seeds.text),
    weight: 1,
  }));
  const scored = scoreByWords(candidates, { ...queryOf(texts), isWhole: true }, work, conventions);

  return [...chosen].map(([spec, reason]) => {
    const sections = scored.get(spec) ?? excerptsOf(spec);
    return maker.item(spec, reason, all.get(spec) ?? [], isWeak(reason) ? weakShare(sections, conventions) : sections);
  });
}
