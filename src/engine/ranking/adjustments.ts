// The last stage of a ranking: what words alone cannot tell.

import { overlaps } from "../../core/base/blocks.js";
import { groupBy, highest, remember } from "../../core/base/data.js";
import { LETTER } from "../../core/base/text.js";
import { isSmall } from "../../core/diff/diff.js";
import { isPart, leadOf, namedLeadOf } from "../../core/select/reading-order.js";
import { headingText } from "../../core/select/sections.js";
import { meaningOf } from "../../core/select/via.js";
import { LEAST_SCORE } from "../../core/select/work.js";
import { namesIn } from "../code/names.js";
import { blockOf, type Excerpt } from "../documents/excerpts.js";
import type { Spec } from "../documents/spec.js";
import { taskBlocks } from "../documents/tasks.js";
import { changesIn } from "../requirements/deltas.js";
import { siblingsOf } from "../tree/features.js";
import { roleFinder } from "../tree/roles.js";
import type { Snapshot } from "../tree/snapshot.js";
import { passageJudge } from "../tree/text-kinds.js";
import type { Brief } from "./brief.js";
import { type Candidates, parentLines } from "./candidates.js";
import { bestFirst, isCited, raisedTo, revised, type Scores, scoreOf, withCitation } from "./scores.js";
import type { SearchScope } from "./search-scope.js";

/** The least score of a passage that belongs with a cited one, such as the design's line on a cited requirement. */
const RELATED_SCORE = 0.6;
/** A diff that does a task has at least so many passages of its feature's requirements. */
const REQUIREMENTS_OF_DIFF = 2;

/** What an adjustment may look at, beside the scores. */
export interface Basis extends Pick<Candidates, "successors" | "designLines">, Pick<SearchScope, "near"> {
  readonly snapshot: Snapshot;
  readonly brief: Brief;
}

type Adjustment = (scores: Scores, basis: Basis) => Scores;

const STORY = /^#* ?(?:user story|ユーザーストーリー) ?\d/i;

/** The other tasks of a list, its advice on their order, other features' lists and the other stories share a task's words, and do not help to do it. */
const lowerOtherWork: Adjustment = (scores, { snapshot, brief, near }) => {
  if (brief.work.kind !== "task") return scores;
  const { conventions } = snapshot.settings;
  const isStory = ({ trail, heading }: Excerpt) => [...trail, heading].some((text) => STORY.test(text));
  return new Map(
    [...scores].map(([spec, passages]) => {
      const own = brief.tasks.filter((task) => task.spec === spec);
      const kindOf = own.length > 0 && passageJudge(spec, conventions);
      const partOf = ({ trail, heading }: Excerpt) => trail[0] ?? headingText(heading);
      const partsWith = (test: (passage: Excerpt) => boolean) => new Set(passages.filter(test).map(partOf));
      const ours = partsWith((passage) => own.some(({ place }) => overlaps(place, blockOf(passage))));
      const blocks = kindOf ? taskBlocks(spec, conventions) : [];
      const theirs = partsWith((passage) => blocks.some((block) => overlaps(block, blockOf(passage))));
      const isOtherWork = (passage: Excerpt) =>
        kindOf &&
        (kindOf(passage) === "task" ||
          (!ours.has(partOf(passage)) &&
            (theirs.has(partOf(passage)) || conventions.adviceOnOrder.test(partOf(passage)))));
      const citesStory = passages.some((passage) => isCited(passage) && isStory(passage));
      const isOtherList = brief.tasks.length > 0 && !kindOf && !near.has(spec) && roleFinder(snapshot)(spec) === "task";
      const isAside = (passage: Excerpt) =>
        !isCited(passage) && (isOtherList || isOtherWork(passage) || (citesStory && isStory(passage)));
      return [spec, passages.map((passage) => (isAside(passage) ? { ...passage, score: 0 } : passage))];
    }),
  );
};

/** The scores, with at least this one for some passages of a spec. */
const raisedIn = (scores: Scores, spec: Spec, isMeant: (passage: Excerpt) => boolean, score: number): Scores =>
  revised(scores, spec, (passages) =>
    passages.map((passage) => (isMeant(passage) ? raisedTo(passage, score) : passage)),
  );

const raiseDesignLines: Adjustment = (scores, { designLines }) =>
  designLines.reduce(
    (result, { spec, block }) => raisedIn(result, spec, (passage) => overlaps(block, blockOf(passage)), RELATED_SCORE),
    scores,
  );

/** The section of its feature that is headed by one of a task's names says what that is. */
const raiseNamed: Adjustment = (scores, { snapshot, brief }) => {
  const tasks = brief.work.kind === "task" ? brief.tasks : [];
  const names = new Set(tasks.flatMap(({ text }) => namesIn(text)));
  const isNamed = ({ heading }: Excerpt) => names.has(/^[^A-Za-z]*([A-Za-z]\w*)\W*(?:\(.*)?$/.exec(heading)?.[1] ?? "");
  return [...new Set(tasks.flatMap(({ spec }) => siblingsOf(snapshot, spec)))].reduce(
    (result, spec) => raisedIn(result, spec, isNamed, RELATED_SCORE),
    scores,
  );
};

/** A subtask says little without the task that it is a step of. */
const raiseParents: Adjustment = (scores, { snapshot, brief }) =>
  brief.tasks.reduce((result, task) => {
    const parents = parentLines(task, snapshot.settings.conventions);
    const isParent = (passage: Excerpt) => parents.some((lines) => overlaps(lines, blockOf(passage)));
    return raisedIn(result, task.spec, isParent, 1);
  }, scores);

/** Where the work is about a requirement that a delta changes, that requirement is cited as it stands today. */
const citeBases: Adjustment = (scores, { snapshot, brief, near }) =>
  [...near.keys()]
    .flatMap((delta) =>
      changesIn(snapshot, delta).filter(({ lines }) => {
        const isTheTask = brief.tasks.some(({ spec, place }) => spec === delta && overlaps(place, lines));
        const ranksHigh = (passage: Excerpt) => overlaps(lines, blockOf(passage)) && scoreOf(passage) >= RELATED_SCORE;
        return isTheTask || scores.get(delta)?.some(ranksHigh);
      }),
    )
    .reduce((result, { citation }) => revised(result, citation.spec, (own) => withCitation(own, citation)), scores);

/** A diff is judged by its feature's requirements, even where its tasks cite none. */
const citeRequirements: Adjustment = (scores, { snapshot, brief }) => {
  const roleOf = roleFinder(snapshot);
  const lists = new Set(brief.work.kind === "diff" ? brief.tasks.map(({ spec }) => spec) : []);
  return [...lists].reduce((result, list) => {
    const own = siblingsOf(snapshot, list).filter((spec) => roleOf(spec) === "req");
    const [binding, all] = [own.filter((spec) => !snapshot.settings.conventions.is.secondary(spec.file)), own];
    const best = bestFirst(new Map((binding.length > 0 ? binding : all).map((spec) => [spec, result.get(spec) ?? []])));
    const citations = best
      .filter(({ passage }) => passage.body !== "")
      .slice(0, REQUIREMENTS_OF_DIFF)
      .map(({ spec, passage }) => ({ spec, block: blockOf(passage), by: "the diff's feature" }));
    return citations.reduce((next, each) => revised(next, each.spec, (some) => withCitation(some, each)), result);
  }, scores);
};

/** So many governing requirements are cited, and so come first. */
const CITED_MATCHES = 8;

/** A diff is judged first by the requirements that govern its lines. Long prose of the design shares more words with code, and must not crowd them out. */
const raiseGoverning: Adjustment = (scores, { brief: { matches = [], diff } }) => {
  if (matches.length === 0) return scores;
  const beside = diff && isSmall(diff) ? RELATED_SCORE : 1;
  const bySpec = groupBy([...matches.entries()], ([, { requirement }]) => [requirement.spec]);
  const judged = (spec: Spec, passage: Excerpt): Excerpt => {
    const [rank = 0, match] =
      bySpec.get(spec)?.find(([, { requirement }]) => overlaps(requirement.block, blockOf(passage))) ?? [];
    const own = scoreOf(passage) * beside;
    if (!match || passage.body === "") return { ...passage, score: Math.round(1e4 * own) / 1e4 };
    const isFirst = passage.start_line <= match.requirement.block.start + 1;
    // Its scenarios stand by their own words, and are only spared the lowering.
    const score = Math.round(1e4 * (isFirst ? Math.max(own, (1 - rank / 100) * match.score) : scoreOf(passage))) / 1e4;
    const { file, line } = match.place;
    return {
      ...passage,
      score,
      terms: passage.terms ?? [],
      ...(isFirst &&
        rank < CITED_MATCHES &&
        !isCited(passage) && {
          cited_by: `the change at ${file}:${line}, which it ${match.isSure ? "governs" : "likely governs"}`,
        }),
    };
  };
  return new Map([...scores].map(([spec, passages]) => [spec, passages.map((passage) => judged(spec, passage))]));
};

const HAS_WORDS = new RegExp(`[${LETTER}]`, "u");

/** A few words may be the same by chance. */
const SHORTEST_COPY = 80;

/** Specs are often copied: from feature to feature, into shards, from a delta to its base. Only the best copy counts. */
const dropRepeats: Adjustment = (scores) => {
  const seen = new Map<string, { spec: Spec; passage: Excerpt }>();
  const copies = new Map<Excerpt, Excerpt>();
  for (const each of bestFirst(scores)) {
    const { spec, passage } = each;
    if (!isCited(passage) && scoreOf(passage) < LEAST_SCORE) break;
    const rows = passage.body
      .split("\n")
      .map((row) => row.trim())
      .filter((row) => HAS_WORDS.test(row));
    // Within one file, the same words under another heading are another rule.
    const isCopy = rows.join("").length > SHORTEST_COPY && rows.every((row) => (seen.get(row)?.spec ?? spec) !== spec);
    const original = isCopy && !isCited(passage) && seen.get(rows[0] as string);
    if (original)
      copies.set(passage, { ...passage, score: 0, repeats: `${original.spec.file}:${original.passage.start_line}` });
    else for (const row of rows) remember(seen, row, () => each);
  }
  return new Map([...scores].map(([spec, passages]) => [spec, passages.map((own) => copies.get(own) ?? own)]));
};

/** A successor may share no word with the work, and must still come with what it supersedes. */
const raiseSuccessors: Adjustment = (scores, { snapshot, successors }) =>
  [...scores.keys()].reduce((result, old) => {
    const passages = result.get(old) ?? [];
    const score = Math.max(0, ...highest(passages, scoreOf).slice(0, 1).map(scoreOf));
    const raise = (own: readonly Excerpt[]) => {
      const [top] = highest(own, scoreOf);
      const stands = top && scoreOf(top) >= LEAST_SCORE ? top : leadOf(snapshot.settings.conventions, own);
      const citation = stands && !isCited(stands) && passages.some(isCited) && { cited_by: `supersedes ${old.id}` };
      return own.map((passage) => (passage === stands ? { ...raisedTo(passage, score), ...citation } : passage));
    };
    const chain = new Set([old]);
    for (const spec of chain) chain.add(successors.get(spec) ?? old);
    return [...chain].slice(1).reduce((raised, next) => revised(raised, next, raise), result);
  }, scores);

/** Standing rules and the leads of the feature hold whatever the work's words are. They take the room that is left. */
const raiseBackground: Adjustment = (scores, { snapshot, near }) =>
  [...near].reduce((result, [spec, reason]) => {
    const { conventions } = snapshot.settings;
    const { group, ofFeature } = meaningOf(reason);
    return revised(result, spec, (passages) => {
      const kindOf = group === "rule" && passageJudge(spec, conventions);
      const lead = ofFeature && isPart(conventions, spec.file) && namedLeadOf(conventions, passages);
      const isBackground = (passage: Excerpt) =>
        kindOf ? !["minor", "task"].includes(kindOf(passage)) : passage === lead;
      return passages.map((passage) => (isBackground(passage) ? raisedTo(passage, LEAST_SCORE) : passage));
    });
  }, scores);

/**
 * The order matters. What is cited is never dropped as a copy, so the bases are cited before that. Rules may be copies
 * too. A copy must not lend its score to a successor, so that comes after it.
 */
const ADJUSTMENTS = [
  lowerOtherWork,
  raiseDesignLines,
  raiseNamed,
  raiseParents,
  citeBases,
  citeRequirements,
  raiseGoverning,
  raiseBackground,
  dropRepeats,
  raiseSuccessors,
];

export const adjust: Adjustment = (scores, basis) => ADJUSTMENTS.reduce((result, step) => step(result, basis), scores);

/** A ranker may have raised two copies, or a record over what supersedes it. */
export const readjust: Adjustment = (scores, basis) => raiseSuccessors(dropRepeats(scores, basis), basis);
