// The first stage of a ranking: which specs are parsed, how they are cut, and what the work cites in them.

import type { Block } from "../../core/base/blocks.js";
import { groupBy, sumOf } from "../../core/base/data.js";
import { listOf } from "../../core/base/near-match.js";
import { CODE_SHARE } from "../../core/select/code-room.js";
import type { Excerpt } from "../documents/excerpts.js";
import { statusOf } from "../documents/identity.js";
import { passagesOf } from "../documents/passages.js";
import { placesOf } from "../documents/places.js";
import { referencesIn } from "../documents/references.js";
import type { Spec } from "../documents/spec.js";
import { isTask, parentsOf, type Task } from "../documents/tasks.js";
import { smallestOf } from "../links/requirement-texts.js";
import { type Citation, type Resolution, resolveReferences } from "../requirements/citations.js";
import { citersOf, citersOfEdited } from "../requirements/edited-requirements.js";
import { definitionsOfId, isId, requirementsIn } from "../requirements/requirement-index.js";
import { isChecklist, listsAmong } from "../tasks/task-lists.js";
import type { Conventions } from "../toolkits/merge.js";
import { featureOf } from "../tree/features.js";
import { isRuleFile } from "../tree/rules.js";
import type { Snapshot } from "../tree/snapshot.js";
import { stockTextOf } from "../tree/stock-text.js";
import { successorsIn } from "../tree/succession.js";
import { fileWeight, isArchived, isStock, KIND_WEIGHTS } from "../tree/text-kinds.js";
import type { Query } from "../words/query.js";
import { shortlist } from "../words/shortlist.js";
import { type Brief, type BriefText, queryFor, textsOf } from "./brief.js";
import type { Candidate } from "./score-by-words.js";
import type { SearchScope } from "./search-scope.js";

/** A diff of documents holds more references than a prompt can follow. */
const REFERENCES = { task: 200, other: 20 };
/** How much is parsed in a large tree. A question has only its words to go by. */
const PARSED_BYTES = { question: 280_000, other: 220_000 };
const LEAST_PARSED = 10;

/** What the work's texts cite and name. A task cannot mean what another feature calls FR-001. */
function followReferences(
  snapshot: Snapshot,
  texts: readonly BriefText[],
  near: readonly Spec[],
  others: readonly Spec[],
  warns: boolean,
): Resolution {
  const { conventions, warn } = snapshot.settings;
  const live = others.filter((spec) => !isStock(spec, conventions) && !isArchived(spec, conventions));
  const resolutions = [
    ...groupBy(
      texts.filter(({ cites }) => cites),
      ({ task }) => [task],
    ),
  ].map(([task, some]) => {
    const written = referencesIn(some.map(({ text }) => text).join("\n\n"), conventions.formsIn(task?.spec.file));
    const references = written.filter(({ id }) => id === undefined || id !== task?.place.label);
    const far =
      task && featureOf(snapshot, task.spec).parts.length > 0
        ? live.filter((spec) => featureOf(snapshot, spec).parts.length === 0)
        : live;
    const scope = { from: task?.spec, near, far, own: task?.blocks ?? [] };
    const resolution = resolveReferences(snapshot, references.slice(0, REFERENCES[task ? "task" : "other"]), scope);
    if (task && warns && resolution.dangling.length > 0) {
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
export function parentLines(task: Task, conventions: Conventions): Block[] {
  return parentsOf(task)
    .filter((parent) => isTask(parent, conventions))
    .map(({ start, end }) => {
      const next = placesOf(task.spec).find((place) => place.start > start && isTask(place, conventions));
      return { start, end: Math.min(end, next?.start ?? end) };
    });
}

/** A diff's tasks are in no instruction, and so are cited. So is what rests on a requirement that it edits. */
function citationsOfDiff(snapshot: Snapshot, { work, tasks, diff }: Brief): Citation[] {
  if (!diff || work.kind !== "diff") return [];
  return [
    ...tasks.flatMap(({ spec, blocks }) =>
      blocks.map((block) => ({ spec, block, by: `the diff, as a ${work.tasks?.[0]?.by} task` })),
    ),
    ...citersOfEdited(snapshot, diff),
  ];
}

/** A question that is nothing but an ID asks for its definition, in however many features that is. */
const definitionsAskedFor = (snapshot: Snapshot, { work }: Brief): Citation[] =>
  work.queries
    .filter((id) => work.kind === "question" && isId(id))
    .flatMap((by) => definitionsOfId(snapshot, by).map((found) => ({ ...found, by })));

function designOn(snapshot: Snapshot, citations: readonly Citation[], near: readonly Spec[]): Citation[] {
  const cited = [...groupBy(citations, ({ spec }) => [spec])].flatMap(([spec, own]) =>
    smallestOf(requirementsIn(snapshot, spec)).filter((each) =>
      own.some(({ block }) => block.start === each.block.start),
    ),
  );
  const { is } = snapshot.settings.conventions;
  const isDesign = (spec: Spec) =>
    !isChecklist(spec) &&
    !cited.some((each) => each.spec === spec) &&
    !is.boilerplate(spec.file) &&
    listsAmong(snapshot, [spec]).length === 0;
  return cited.length > 0
    ? citersOf(snapshot, cited, near.filter(isDesign), cited).map(({ spec, block, requirement }) => ({
        spec,
        block,
        by: requirement.id,
      }))
    : [];
}

/** What is ranked, and by what. */
export interface Candidates {
  readonly candidates: readonly Candidate[];
  readonly query: Query;
  /** For each record that is superseded, what took its place. */
  readonly successors: ReadonlyMap<Spec, Spec>;
  /** The lines of the design that speak of a requirement which the task cites. */
  readonly designLines: readonly Citation[];
}

export function chooseCandidates(snapshot: Snapshot, brief: Brief, scope: SearchScope): Candidates {
  const { conventions } = snapshot.settings;
  const texts = textsOf(brief, conventions);
  const query = queryFor(brief, conventions);
  const near = [...scope.near.keys()];
  const share = brief.withCode && brief.work.kind === "task" ? 1 - CODE_SHARE : 1;
  const most = PARSED_BYTES[brief.work.kind === "question" ? "question" : "other"];
  const room = { bytes: share * most - sumOf(near, ({ bytes }) => bytes.length), leastFiles: share * LEAST_PARSED };
  const { chosen: likely, bias } = shortlist(scope.others, query, (spec) => fileWeight(spec, conventions, false), room);
  const followed = followReferences(snapshot, texts, near, likely, brief.work.kind === "task");
  const ofWork = [...citationsOfDiff(snapshot, brief), ...definitionsAskedFor(snapshot, brief)];
  const citations = [...followed.citations, ...ofWork];
  const { named } = followed;
  const designLines = designOn(snapshot, brief.work.kind === "task" ? followed.citations : [], near);
  const governed = groupBy(brief.matches ?? [], ({ requirement }) => [requirement.spec]);
  const successors = successorsIn(snapshot);
  const specs = new Set([
    ...near,
    ...(brief.consultant?.seesAll ? scope.others : likely),
    ...[...named, ...ofWork.map(({ spec }) => spec), ...governed.keys()].filter((spec) => scope.others.includes(spec)),
  ]);
  for (const spec of specs) {
    const successor = successors.get(spec);
    if (successor && scope.others.includes(successor)) specs.add(successor);
  }

  const candidates = [...specs].map((spec): Candidate => {
    const tasks = brief.tasks.filter((task) => task.spec === spec);
    const own = brief.work.kind === "task" ? tasks.flatMap(({ blocks }) => blocks) : [];
    const mine = citations.filter((citation) => citation.spec === spec);
    const isStanding = brief.work.kind !== "question" && mine.length === 0 && isRuleFile(spec.file, conventions);
    const stock = isStanding ? stockTextOf(spec, conventions) : [];
    const apart = [
      ...stock,
      ...own,
      ...tasks.flatMap((task) => parentLines(task, conventions)),
      ...mine.map(({ block }) => block),
      ...designLines.flatMap((each) => (each.spec === spec ? each.block : [])),
      ...(governed.get(spec) ?? []).map(({ requirement }) => requirement.block),
    ];
    const isRetired = successors.has(spec) || conventions.retiredStatus.test(statusOf(spec, conventions.statusSection));
    const isNamed = named.includes(spec) && tasks.length === 0;
    const weight =
      fileWeight(spec, conventions, scope.near.has(spec) || isNamed) *
      (isNamed ? KIND_WEIGHTS.near : 1) *
      (isRetired ? KIND_WEIGHTS.retired : 1);
    const passages = passagesOf(spec, apart);
    const isInStock = (passage: Excerpt) =>
      stock.some(({ start, end }) => start < passage.end_line && passage.end_line <= end);
    const excerpts =
      stock.length > 0 ? passages.filter((passage) => passage.body !== "" && !isInStock(passage)) : passages;
    return { spec, excerpts, weight, citations: mine, own };
  });
  return {
    candidates,
    query: { ...query, bias: brief.consultant?.seesAll ? undefined : bias },
    successors,
    designLines,
  };
}
