import { groupBy, highest } from "../base/data.js";
import { listOf } from "../base/near-match.js";
import type { Resolution } from "../graph/citations.js";
import { resolveReferences } from "../graph/citations.js";
import type { Conventions } from "../graph/conventions.js";
import { changesIn } from "../graph/deltas.js";
import { featureOf } from "../graph/features.js";
import type { Reason } from "../graph/neighbours.js";
import { successorsIn } from "../graph/succession.js";
import { fileWeight, isArchived } from "../graph/text-kinds.js";
import type { Tree } from "../graph/tree.js";
import type { Query } from "../select/query.js";
import { queryOf } from "../select/query.js";
import { leadOf } from "../select/reading-order.js";
import { shortlist } from "../select/shortlist.js";
import { WEIGHTS } from "../select/weights.js";
import type { Block } from "../specs/document.js";
import { overlaps } from "../specs/document.js";
import { statusOf } from "../specs/identity.js";
import { needleCounter } from "../specs/needles.js";
import { blockOf } from "../specs/parts.js";
import { passagesOf } from "../specs/passages.js";
import { placesOf } from "../specs/places.js";
import { referencesIn, withoutReferences } from "../specs/references.js";
import type { Spec } from "../specs/spec.js";
import type { Task } from "../specs/tasks.js";
import { isTask, parentsOf, peersOf } from "../specs/tasks.js";
import type { Brief, BriefText } from "./brief.js";
import { textsOf } from "./brief.js";
import type { RankedSpec, Scored } from "./score-passages.js";
import { markCited, markRepeats, scorePassages } from "./score-passages.js";

/** Which specs take part in a ranking. */
export interface Field {
  /** Those that belong with the work, the nearest first. All are ranked. */
  readonly near: ReadonlyMap<Spec, Reason>;
  /** The rest. Only those that may rank are parsed. */
  readonly others: readonly Spec[];
}

export interface Ranking {
  readonly scored: ReadonlyMap<Spec, Scored[]>;
  /** For each record that is superseded, what took its place. */
  readonly successors: ReadonlyMap<Spec, Spec>;
}

/** A diff of documents holds more references than a prompt can follow. */
const MOST_REFERENCES = { task: 200, other: 20 };
/** The base of a delta's requirement is cited where the delta's own text ranks this high. */
const DELTA_SCORE = 0.6;

function worthParsing(specs: readonly Spec[], query: Query, conventions: Conventions) {
  const files = specs.map((spec) => ({
    spec,
    size: spec.bytes.length,
    weight: fileWeight(spec, conventions, false),
  }));
  const { chosen, bias } = shortlist(files, query, (needles) => {
    const count = needleCounter(needles);
    return ({ spec }) => count(spec);
  });
  return { likely: chosen.map(({ spec }) => spec), bias };
}

/** What the work's texts cite and name. A task cannot mean what another feature calls FR-001. */
function followReferences(
  tree: Tree,
  texts: readonly BriefText[],
  near: readonly Spec[],
  others: readonly Spec[],
): Resolution {
  const { conventions, warn } = tree.settings;
  const live = others.filter(
    (spec) =>
      fileWeight(spec, conventions, false) > WEIGHTS.retired * WEIGHTS.otherChange && !isArchived(spec, conventions),
  );
  const resolutions = [
    ...groupBy(
      texts.filter(({ cites }) => cites),
      ({ task }) => [task],
    ),
  ].map(([task, some]) => {
    const references = referencesIn(some.map(({ text }) => text).join("\n\n"), conventions);
    const far =
      task && featureOf(tree, task.spec).length > 0 ? live.filter((spec) => featureOf(tree, spec).length === 0) : live;
    const outlook = { from: task?.spec, near, far, own: task?.blocks ?? [] };
    const resolution = resolveReferences(tree, references.slice(0, MOST_REFERENCES[task ? "task" : "other"]), outlook);
    if (task && resolution.dangling.length > 0) {
      warn(
        `the task at ${task.spec.file}:${task.place.start + 1} cites ${listOf(resolution.dangling)}, which cannot be found`,
      );
    }
    return resolution;
  });
  return {
    citations: resolutions.flatMap(({ citations }) => citations),
    named: resolutions.flatMap(({ named }) => named),
    dangling: [],
  };
}

/** A task's parents that are tasks themselves, each as far as its first subtask. */
function parentLines(task: Task, conventions: Conventions): Block[] {
  return parentsOf(task)
    .filter((parent) => isTask(parent, conventions))
    .map(({ start, end }) => {
      const next = placesOf(task.spec).find((place) => place.start > start && isTask(place, conventions));
      return { start, end: Math.min(end, next?.start ?? end) };
    });
}

export function raiseTo(passage: Scored | undefined, score: number): void {
  if (passage && passage.body !== "" && passage.repeats === undefined)
    passage.score = Math.max(passage.score ?? 0, score);
}

function citeBases(tree: Tree, { tasks }: Brief, near: readonly Spec[], scored: Ranking["scored"]): void {
  for (const delta of near) {
    for (const { lines, citation } of changesIn(tree, delta)) {
      const isTheTask = tasks.some(({ spec, place }) => spec === delta && overlaps(place, lines));
      const ranksHigh = scored
        .get(delta)
        ?.some((passage) => overlaps(lines, blockOf(passage)) && (passage.score ?? 0) >= DELTA_SCORE);
      if (isTheTask || ranksHigh) markCited(scored.get(citation.spec) ?? [], citation);
    }
  }
}

/** A successor may share no word with the work, and must still come with what it supersedes. */
function raiseSuccessors({ scored, successors }: Ranking, conventions: Conventions): void {
  for (const [old, passages] of scored) {
    const [best] = highest(passages, ({ score = 0 }) => score);
    const cited = passages.some(({ cited_by }) => cited_by !== undefined);
    const seen = new Set([old]);
    for (let next = successors.get(old); next && !seen.has(next); next = successors.get(next)) {
      seen.add(next);
      const own = scored.get(next) ?? [];
      const [top] = highest(own, ({ score = 0 }) => score);
      const stands = (top?.score ?? 0) >= WEIGHTS.least ? top : leadOf(conventions, own);
      raiseTo(stands, best?.score ?? 0);
      if (stands && cited) stands.cited_by ??= `supersedes ${old.id}`;
    }
  }
}

/** Cuts the specs that may serve a task, a question or a diff into passages, and scores each. */
export function rankWork(tree: Tree, brief: Brief, field: Field): Ranking {
  const { conventions } = tree.settings;
  const texts = textsOf(brief, conventions);
  const query = queryOf(
    texts.map(({ text, weight, task }) => ({ text: task ? withoutReferences(text, conventions) : text, weight })),
    brief.tasks.flatMap((task) => peersOf(task, conventions)),
  );
  const near = [...field.near.keys()];
  const { likely, bias } = worthParsing(field.others, query, conventions);
  const { citations, named } = followReferences(tree, texts, near, likely);
  const successors = successorsIn(tree);
  const specs = new Set([...near, ...likely, ...named.filter((spec) => field.others.includes(spec))]);
  for (const spec of specs)
    if (field.others.includes(successors.get(spec) as Spec)) specs.add(successors.get(spec) as Spec);

  const candidates = [...specs].map((spec): RankedSpec => {
    const tasks = brief.tasks.filter((task) => task.spec === spec);
    const [own, mine] = [tasks.flatMap(({ blocks }) => blocks), citations.filter((citation) => citation.spec === spec)];
    const apart = [
      ...own,
      ...tasks.flatMap((task) => parentLines(task, conventions)),
      ...mine.map(({ block }) => block),
    ];
    const isRetired = successors.has(spec) || conventions.retiredStatus.test(statusOf(spec, conventions.statusSection));
    const isNamed = named.includes(spec) && tasks.length === 0;
    const weight =
      fileWeight(spec, conventions, field.near.has(spec) || isNamed) *
      (isNamed ? WEIGHTS.named : 1) *
      (isRetired ? WEIGHTS.retired : 1);
    return { spec, parts: passagesOf(spec, apart), weight, citations: mine, own };
  });
  const ranking = { scored: scorePassages(candidates, { ...query, bias }, brief.work, conventions), successors };

  for (const task of brief.tasks) {
    const parents = parentLines(task, conventions);
    for (const passage of ranking.scored.get(task.spec) ?? []) {
      if (parents.some((lines) => overlaps(lines, blockOf(passage)))) raiseTo(passage, 1);
    }
  }
  citeBases(tree, brief, near, ranking.scored);
  markRepeats(ranking.scored);
  raiseSuccessors(ranking, conventions);
  return ranking;
}
