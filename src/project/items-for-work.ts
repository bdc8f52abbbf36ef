// The context of a task, a question or a diff: passages, each with its score.

import { IoriPromptError, lines } from "../base/error.js";
import { listOf } from "../base/near-match.js";
import { estimateTokens, plural } from "../base/text.js";
import type { ContextItem } from "../generated/context-bundle.js";
import type { Conventions } from "../graph/conventions.js";
import { allSpecs } from "../graph/linked-contracts.js";
import type { Reason } from "../graph/neighbours.js";
import { appliesTo, ruleFiles } from "../graph/rules.js";
import { noSpecs } from "../graph/seeds.js";
import { passageWeigher } from "../graph/text-kinds.js";
import type { Tree } from "../graph/tree.js";
import { isPart, namedLeadOf } from "../select/reading-order.js";
import { termsOf } from "../select/terms.js";
import { isSeed, isWeak, meaningOf } from "../select/via.js";
import { WEIGHTS } from "../select/weights.js";
import { documentOf } from "../specs/document.js";
import type { Spec } from "../specs/spec.js";
import { splitSections } from "../specs/split.js";
import type { Brief } from "./brief.js";
import { filesOf } from "./brief.js";
import type { Ranking } from "./rank-work.js";
import { raiseTo, rankWork } from "./rank-work.js";
import type { Scored } from "./score-passages.js";
import { bestFirst } from "./score-passages.js";
import type { ItemMaker } from "./spec-item.js";
import { withHeadings } from "./spec-item.js";

/** The passages of the files that only a search or a weak link brought come to about this many tokens in all. */
const FOUND_TOKENS = 32_000;

/** The files that belong with the work, with the rules that hold for it, and the others that may be searched. */
function fieldOf(tree: Tree, brief: Brief, chosen: ReadonlyMap<Spec, Reason>, isWanted: (spec: Spec) => boolean) {
  const rules = ruleFiles(tree).filter(isWanted);
  const files = filesOf(brief);
  // A question is about the project, and need not obey it: there the rules are searched as any file is.
  const isQuestion = brief.work.kind === "question";
  const standing = rules.filter((rule) => !isQuestion && appliesTo(rule, files, tree.settings.conventions));
  const near = new Map(chosen);
  for (const rule of standing)
    if (isWeak(near.get(rule) ?? { via: "mention" })) near.set(rule, { via: "rule", distance: 1 });
  const searched = new Set([
    ...allSpecs(tree).filter((spec) => isWanted(spec) && !rules.includes(spec)),
    ...(isQuestion ? rules : []),
  ]);
  return { near, others: [...searched].filter((spec) => !near.has(spec)) };
}

/** Standing rules and the leads of the feature hold whatever the work's words are. They take the room that is left. */
function raiseBackground({ scored }: Ranking, near: ReadonlyMap<Spec, Reason>, conventions: Conventions): void {
  for (const [spec, reason] of near) {
    const passages = scored.get(spec) ?? [];
    const weigh = passageWeigher(spec, conventions);
    const lead =
      meaningOf(reason).ofFeature && isPart(conventions, spec.file) ? namedLeadOf(conventions, passages) : undefined;
    const background =
      meaningOf(reason).group === "rule" ? passages.filter((passage) => weigh(passage) > WEIGHTS.boilerplate) : [lead];
    for (const passage of background) raiseTo(passage, WEIGHTS.least);
  }
}

/** The best passages of the specs that come for those passages alone. */
function foundPassages({ scored }: Ranking, isFound: (spec: Spec) => boolean): Map<Scored, Spec> {
  const found = new Map<Scored, Spec>();
  let tokens = 0;
  for (const { spec, passage } of bestFirst(scored)) {
    if (passage.cited_by === undefined && ((passage.score ?? 0) < WEIGHTS.least || tokens > FOUND_TOKENS)) break;
    if (!isFound(spec)) continue;
    found.set(passage, spec);
    tokens += estimateTokens(passage.heading, passage.body);
  }
  return found;
}

function expectMatches({ work }: Brief, { scored }: Ranking, tree: Tree): void {
  const matches = ({ terms, cited_by }: Scored) => terms !== undefined || cited_by !== undefined;
  if (work.kind === "task" || [...scored.values()].some((passages) => passages.some(matches))) return;
  if (work.kind === "diff") tree.settings.warn("no passage of the specs has anything to do with the diff");
  else throw nothingFound(work.queries, tree);
}

export function nothingFound(queries: readonly string[], tree: Tree): IoriPromptError {
  if (tree.specs.length === 0) return noSpecs(tree);
  const hint = queries.some((query) => termsOf(query).length > 0)
    ? "Try the words that the specs would use, in their language."
    : "It has no word to search by. Common words and signs do not count, and a query is no regular expression.";
  return new IoriPromptError(
    "NOTHING_FOUND",
    lines(`nothing in ${plural(tree.specs.length, "spec")} matches ${listOf(queries)}`, hint),
  );
}

/** `isWanted` says which files beyond the chosen ones may come. */
export function itemsForWork(
  tree: Tree,
  brief: Brief,
  chosen: ReadonlyMap<Spec, Reason>,
  maker: ItemMaker,
  isWanted: (spec: Spec) => boolean,
): ContextItem[] {
  const field = fieldOf(tree, brief, chosen, isWanted);
  const ranking = rankWork(tree, brief, field);
  expectMatches(brief, ranking, tree);
  raiseBackground(ranking, field.near, tree.settings.conventions);

  const isFound = (spec: Spec) => isWeak(field.near.get(spec) ?? { via: "mention" });
  const found = foundPassages(ranking, isFound);
  const foundSpecs = new Set(found.values());
  const specs = new Set([
    ...[...field.near.keys()].filter((spec) => !isFound(spec) || foundSpecs.has(spec)),
    ...foundSpecs,
  ]);
  return [...specs].map((spec) => {
    const reason = field.near.get(spec) ?? { via: "found", distance: 1 };
    const all = ranking.scored.get(spec) ?? [];
    const focus = [...new Set(brief.tasks.filter((task) => task.spec === spec).map(({ text }) => text))].join("\n\n");
    // Beside a task, a seed that names no task is work too, and is kept as a plain seed is.
    const isWhole = isSeed(reason) && brief.work.kind === "task" && !focus;
    const kept = isWhole
      ? splitSections(documentOf(spec))
      : isFound(spec)
        ? withHeadings(all, (passage) => found.has(passage))
        : all;
    const extras = { focus: focus || undefined, superseded_by: ranking.successors.get(spec)?.id };
    return maker.item(spec, reason, isWhole ? kept : all, maker.named(spec, reason, kept), extras);
  });
}
