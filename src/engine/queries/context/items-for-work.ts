import { estimateTokens } from "../../../core/base/text.js";
import type { ContextItem } from "../../../core/generated/context-bundle.js";
import { isAlways, isSeed, meaningOf } from "../../../core/select/via.js";
import { LEAST_SCORE } from "../../../core/select/work.js";
import type { Excerpt } from "../../documents/excerpts.js";
import { sectionsOf } from "../../documents/passages.js";
import type { Spec } from "../../documents/spec.js";
import { type Brief, filesOf } from "../../ranking/brief.js";
import { nothingFound, type Ranking, rankWork } from "../../ranking/rank-work.js";
import { bestFirst, isCited, isMatch, type Scores } from "../../ranking/scores.js";
import { isFoundOnly, searchScope } from "../../ranking/search-scope.js";
import { withoutGuesses } from "../../ranking/weak-answer.js";
import type { Snapshot } from "../../tree/snapshot.js";
import type { Origin } from "../../work/neighbours.js";
import { type ItemMaker, withHeadings } from "./spec-item.js";

/** The passages of the files that only a search or a weak link brought come to about this many tokens in all. */
const FOUND_TOKENS = 32_000;

/** The best passages of the specs that come for those passages alone. */
function foundPassages({ scores }: Ranking, isFound: (spec: Spec) => boolean): Map<Excerpt, Spec> {
  const found = new Map<Excerpt, Spec>();
  let tokens = 0;
  for (const { spec, passage } of bestFirst(scores)) {
    if (passage.cited_by === undefined && ((passage.score ?? 0) < LEAST_SCORE || tokens > FOUND_TOKENS)) break;
    if (!isFound(spec)) continue;
    found.set(passage, spec);
    tokens += estimateTokens(passage.heading, passage.body);
  }
  return found;
}

/** A question that nothing answers is an error, and such a diff gets a warning. */
export async function expectMatches({ work }: Brief, scores: Scores, snapshot: Snapshot): Promise<void> {
  if (work.kind === "task" || [...scores.values()].some((passages) => passages.some(isMatch))) return;
  if (work.kind === "diff") snapshot.settings.warn("no passage of the specs is related to the diff");
  else throw await nothingFound(work.queries, snapshot);
}

/** `isWanted` says which files beyond the chosen ones may come. */
export async function itemsForWork(
  snapshot: Snapshot,
  brief: Brief,
  chosen: ReadonlyMap<Spec, Origin>,
  maker: ItemMaker,
  isWanted: (spec: Spec) => boolean,
): Promise<{ items: ContextItem[]; scores: Scores }> {
  // A question is about the project, and need not obey its rules.
  const ruledFiles = brief.work.kind === "question" ? undefined : filesOf(snapshot, brief);
  const scope = searchScope(snapshot, { chosen, isWanted, ruledFiles });
  const byWords = await rankWork(snapshot, brief, scope);
  const ranking = { ...byWords, scores: await withoutGuesses(snapshot, brief, byWords.scores) };

  const isFound = (spec: Spec) => isFoundOnly(scope.near, spec);
  const found = foundPassages(ranking, isFound);
  const foundSpecs = new Set(found.values());
  const governing = new Set(
    brief.matches
      ?.map(({ requirement }) => requirement.spec)
      .filter(
        (spec) => ranking.scores.get(spec)?.some(isCited) && meaningOf(scope.near.get(spec) ?? {}).group !== "seed",
      ),
  );
  const specs = new Set([
    ...governing,
    ...[...scope.near.keys()].filter((spec) => !isFound(spec) || foundSpecs.has(spec)),
    ...foundSpecs,
  ]);
  const items = [...specs].map((spec) => {
    const reason: Origin =
      governing.has(spec) && !isAlways(scope.near.get(spec) ?? {})
        ? { via: "governing", distance: 1 }
        : (scope.near.get(spec) ?? { via: "found", distance: 1 });
    const all = ranking.scores.get(spec) ?? [];
    const focus = [
      ...new Set(
        brief.tasks.filter((task) => task.spec === spec && brief.work.kind === "task").map(({ text }) => text),
      ),
    ].join("\n\n");
    // Beside a task, a seed that names no task is work too, and is kept as a plain seed is.
    const isWhole = isSeed(reason) && brief.work.kind === "task" && !focus;
    const kept = isWhole ? sectionsOf(spec) : isFound(spec) ? withHeadings(all, (passage) => found.has(passage)) : all;
    const extras = { focus: focus || undefined, superseded_by: ranking.successors.get(spec)?.id };
    return maker.item(spec, reason, isWhole ? kept : all, maker.named(spec, reason, kept), extras);
  });
  return { items, scores: ranking.scores };
}
