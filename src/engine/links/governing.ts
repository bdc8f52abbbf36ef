// From code to the requirements that govern it. The search works outward: from the file to the few features that are
// related to it, and only then to their requirements.
import { hasLine } from "../../core/base/blocks.js";
import { groupBy, highest, memoized, sumOf } from "../../core/base/data.js";
import { nameOf, withoutEnding } from "../../core/base/names.js";
import { recordOf } from "../record/record-file.js";
import { verdictOf } from "../record/verdicts.js";
import type { Requirement } from "../requirements/read-requirements.js";
import { anyCitation } from "../requirements/requirement-mentions.js";
import { hasName } from "../tasks/named-files.js";
import { featureName } from "../tree/features.js";
import type { Snapshot } from "../tree/snapshot.js";
import { type Match, matchTexts } from "../words/bm25.js";
import { INDIRECT_WEIGHT, isFragment, type Query, queryOf } from "../words/query.js";
import { termsOf } from "../words/terms.js";
import { citationsInCode, citingAmong } from "./code-citations.js";
import type { CodePlace } from "./code-places.js";
import { type RequirementGroup, requirementGroupsOf } from "./groups.js";
import { historyOf, TIED_SCORE } from "./history.js";
import { type GroupSignals, groupSignals, isTied } from "./near-groups.js";
import type { Reason } from "./reasons.js";
import { type RequirementText, requirementTextsOf } from "./requirement-texts.js";
import { combine, namingOf } from "./signals.js";
import { isDirect, verdictsAt } from "./touched-verdicts.js";

/** With no tie to its feature, the code must have this share of a requirement's words. More is needed where history could have shown a tie. */
const UNTIED_SHARE = { alone: 0.3, besideHistory: 0.7 };
/** The features whose requirements are read, for one place and for several. */
const GROUPS = { ofOne: 8, ofMany: 12 };
/** A citation is about the passage that it is in, and about this many lines below it. */
const CITATION_REACH = 8;

export interface RequirementMatch {
  readonly requirement: Requirement;
  /** A share of the best one's, for its place. */
  readonly score: number;
  readonly reasons: readonly Reason[];
  /** Somebody wrote the link down: the code cites it at these lines, or its verdict watches them. */
  readonly isSure: boolean;
  readonly place: CodePlace;
  /** The share of the requirement's words that the place's own lines have. */
  readonly overlap: number;
}

/** A line of code that cites requirements. */
interface CitingLine {
  readonly file: string;
  readonly line: number;
  readonly requirements: readonly Requirement[];
  readonly how?: "ambiguous";
}

/** A place, with the words of its own lines and of its passage, and its signals with each feature. */
interface Asked {
  readonly place: CodePlace;
  readonly near: Query;
  readonly passage: Query;
  readonly groups: ReadonlyMap<RequirementGroup, GroupSignals>;
}

function askedFor(snapshot: Snapshot, places: readonly CodePlace[]): Asked[] {
  const wordsOf = (...texts: string[]) => queryOf(texts.map((text) => ({ text, weight: 1 })));
  const all = places.map((place) => ({
    place,
    near: wordsOf(place.near, place.core),
    passage: wordsOf(withoutEnding(place.file).split("/").slice(-2).join(" "), place.passage, place.near),
  }));
  const groups = groupSignals(
    snapshot,
    all.map(({ place, passage }) => ({ file: place.file, query: passage })),
  );
  return all.map((each, at) => ({ ...each, groups: groups[at] as Asked["groups"] }));
}

/** The best features for any of the places, the newest first. With `isTiedOnly`, words alone choose none. */
function bestGroups(asked: readonly Asked[], most: number, isTiedOnly: boolean): RequirementGroup[] {
  const all = [...(asked[0]?.groups.keys() ?? [])];
  const worthAt = (signals: GroupSignals) => (isTiedOnly && !isTied(signals) ? 0 : combine(signals));
  const worths = all.map((group) => Math.max(...asked.map(({ groups }) => worthAt(groups.get(group) as GroupSignals))));
  const least = worths.toSorted((a, b) => b - a)[most - 1] ?? 0;
  return all.filter((_, at) => (worths[at] as number) >= least && (worths[at] as number) > 0);
}

/** For each requirement, the lines of the places' files that cite it. */
function citingLines(snapshot: Snapshot, asked: readonly Asked[], best: readonly RequirementGroup[]) {
  const byFile = new Map(asked.map((each) => [each.place.file, each]));
  const tiedTo = (file: string) =>
    [...(byFile.get(file)?.groups ?? [])].flatMap(([group, own]) => (isTied(own) ? group : []));
  const sources = [...byFile.values()].flatMap(({ place }) => place.source ?? []);
  const written = citationsInCode(
    snapshot,
    citingAmong(snapshot, sources, anyCitation(snapshot.settings.conventions)),
    (file) => new Map(tiedTo(file).map(({ path }) => [path, true])),
    { near: [...new Set([...best, ...[...byFile.keys()].flatMap(tiedTo)])].flatMap(({ specs }) => specs) },
  ).map(
    ({ source, mention, requirements, isAmbiguous }): CitingLine => ({
      file: source.file,
      line: mention.line,
      requirements,
      how: isAmbiguous ? "ambiguous" : undefined,
    }),
  );
  return groupBy(written, ({ requirements }) => requirements);
}

/** A citation stands in the place, or above it in the same passage or definition. */
function isAtHand({ line }: CitingLine, { scope, line: first, core }: CodePlace): boolean {
  const isAbove = line <= first + core.split("\n").length;
  return isAbove && (hasLine(scope, line) || first - line <= CITATION_REACH);
}

/** An ID that may be another feature's says less, and so does "Requirement 2" of each of its criteria. */
function worthOfCitation(citing: CitingLine, place: CodePlace): number {
  const worth = citing.how === "ambiguous" ? INDIRECT_WEIGHT ** 2 : 1 / Math.sqrt(citing.requirements.length);
  const distance = Math.max(place.line - citing.line, 0);
  return worth * (isAtHand(citing, place) ? 1 / (1 + distance / CITATION_REACH / 2) : INDIRECT_WEIGHT ** 3);
}

function candidateOf(text: RequirementText, citations: ReadonlyMap<Requirement, readonly CitingLine[]>) {
  const own = termsOf(text.text);
  const written = Buffer.from(`${text.text}\n${text.isCited ? text.citingText : ""}`);
  return {
    ...text,
    own,
    context: termsOf(text.citingText),
    words: [...new Set(own)].filter((term) => !isFragment(term)),
    citations: citations.get(text.requirement) ?? [],
    naming: memoized(1000, (file) => namingOf((name) => hasName(written, name), file)),
  };
}

type Candidate = ReturnType<typeof candidateOf>;

function reasonsOf(
  candidate: Candidate,
  ofGroup: GroupSignals,
  file: string,
  own: Match,
  context: Match,
  citing?: CitingLine,
) {
  const isNamedByItself = namingOf((name) => hasName(Buffer.from(candidate.text), name), file) > 0;
  const namer = candidate.naming(file)
    ? isNamedByItself
      ? "it"
      : "its tasks or design"
    : ofGroup.contextNamed && "its feature";
  const reasons: (Reason | undefined | false | 0)[] = [
    citing && { kind: "cited", at: `${nameOf(file)}:${citing.line}`, how: citing.how },
    namer && { kind: "named", by: namer },
    own.score > 0 && { kind: "words", terms: own.terms },
    context.score > own.score && { kind: "words", terms: context.terms, inContext: true },
    ofGroup.changedTogether >= TIED_SCORE && { kind: "changedTogether", feature: featureName(candidate.group.path) },
  ];
  return reasons.flatMap((reason) => reason || []);
}

/** Scores the candidates for one place. Those that only share a few common words with it are left out. */
function matchesAt({ place, groups, ...query }: Asked, candidates: readonly Candidate[], leastShare: number) {
  const [owns, contexts] = [candidates.map(({ own }) => own), candidates.map(({ context }) => context)];
  const [byLines, byPassage] = [matchTexts(owns, query.near), matchTexts(owns, query.passage)];
  const [byContext, coreTerms] = [matchTexts(contexts, query.passage), new Set(termsOf(place.core))];
  const scored = candidates.flatMap((candidate, at) => {
    const [near, passage, context] = [byLines[at], byPassage[at], byContext[at]] as [Match, Match, Match];
    const ofGroup = groups.get(candidate.group) as GroupSignals;
    const inFile = candidate.citations.filter(({ file }) => file === place.file);
    const [citing] = highest(inFile, (each) => worthOfCitation(each, place));
    const isCited = citing !== undefined && citing.how !== "ambiguous";
    const named = candidate.naming(place.file);
    const shared = candidate.words.filter((term) => query.passage.weights.has(term)).length;
    const sharesEnough = shared > 1 && shared >= leastShare * Math.min(candidate.words.length, 16);
    if (!(isCited || sharesEnough || named > 0 || (isTied(ofGroup) && passage.score + context.score > 0))) return [];
    const score = combine({
      ...ofGroup,
      cited: citing && worthOfCitation(citing, place),
      contextNamed: ofGroup.contextNamed + named,
      words: (2 * near.score + passage.score) / 3,
      contextWords: context.score,
    });
    const reasons = () => reasonsOf(candidate, ofGroup, place.file, near.score > 0 ? near : passage, context, citing);
    const overlap = candidate.words.filter((term) => coreTerms.has(term)).length / (candidate.words.length || 1);
    return {
      requirement: candidate.requirement,
      place,
      isSure: isCited && isAtHand(citing, place),
      score,
      reasons,
      overlap,
    };
  });
  const best = scored.reduce((most, { score }) => Math.max(most, score), 0);
  return scored.map((each) => ({ ...each, score: each.score / best }));
}

/** One match for each requirement. Of two that are as good, the one that fits more places goes first, and then the newer feature's. */
function bestOfEach(found: readonly ReturnType<typeof matchesAt>[number][]): RequirementMatch[] {
  return [...groupBy(found, ({ requirement }) => [requirement]).values()]
    .map((all) => ({
      best: highest(all, ({ score, isSure }) => score + Number(isSure))[0] as (typeof all)[number],
      total: sumOf(all, ({ score }) => score),
    }))
    .sort((a, b) => b.best.score - a.best.score || b.total - a.total)
    .map(({ best: { reasons, score, ...rest } }) => ({
      ...rest,
      score: Math.round(score * 100) / 100,
      get reasons() {
        return reasons();
      },
    }));
}

/** What the code cites and what its words suggest, the best first. Code that is related to no spec has none. */
export function guessesAndCitations(
  snapshot: Snapshot,
  places: readonly CodePlace[],
  { mostGroups = places.length > 1 ? GROUPS.ofMany : GROUPS.ofOne, isTiedOnly = false } = {},
): RequirementMatch[] {
  if (places.length === 0 || requirementGroupsOf(snapshot).length === 0) return [];
  const asked = askedFor(snapshot, places);
  const best = bestGroups(asked, mostGroups, isTiedOnly);
  const citations = citingLines(snapshot, asked, best);
  const citedSpecs = new Set(
    [...citations].flatMap(([{ spec }, all]) => (all.some(({ how }) => how !== "ambiguous") ? spec : [])),
  );
  const candidates = [...(asked[0] as Asked).groups.keys()]
    .filter((group) => best.includes(group) || group.specs.some((spec) => citedSpecs.has(spec)))
    .flatMap((group) => requirementTextsOf(snapshot, group).map((text) => candidateOf(text, citations)));
  const hasHistory = historyOf(snapshot).ofFeature.size > 0 && requirementGroupsOf(snapshot).length > 1;
  const leastShare = hasHistory ? UNTIED_SHARE.besideHistory : UNTIED_SHARE.alone;
  return bestOfEach(asked.flatMap((each) => matchesAt(each, candidates, leastShare)));
}

/** The requirements that may govern some places, the best first. */
export const requirementsGoverning = (...args: Parameters<typeof guessesAndCitations>): RequirementMatch[] =>
  withVerdicts(args[0], args[1], guessesAndCitations(...args));

/** A requirement's fresh verdict rests on other code, so a guess that it governs these lines is probably wrong. */
export function isJudgedElsewhere(snapshot: Snapshot, requirement: Requirement): boolean {
  const status = verdictOf(snapshot, requirement);
  return status !== undefined && !status.isStale && status.evidence.length > 0;
}

/** Puts first the requirements whose verdicts watch the places. Guesses keep their scores, so a verdict hides none of them. */
function withVerdicts(
  snapshot: Snapshot,
  places: readonly CodePlace[],
  matches: RequirementMatch[],
): RequirementMatch[] {
  if (!recordOf(snapshot)) return matches;
  const touched = verdictsAt(snapshot, places);
  const verified = touched.filter(isDirect).map(
    ({ requirement, watch, line }): RequirementMatch => ({
      requirement,
      score: 1,
      reasons: [{ kind: "watched", name: watch.watch.name }],
      isSure: true,
      place: places.findLast((place) => place.file === watch.file && place.line <= line) as CodePlace,
      overlap: 0,
    }),
  );
  const isAmong = (some: readonly { requirement: Requirement }[], { requirement }: RequirementMatch) =>
    some.some((each) => each.requirement === requirement);
  const isDemoted = (match: RequirementMatch) =>
    !match.isSure && !isAmong(touched, match) && isJudgedElsewhere(snapshot, match.requirement);
  const rest = matches.filter((match) => !isAmong(verified, match));
  const demoted = new Set(rest.filter(({ score }) => score >= LISTED_SCORE).filter(isDemoted));
  const [good, poor] = [
    rest.filter(({ score }) => score >= LISTED_SCORE),
    rest.filter(({ score }) => score < LISTED_SCORE),
  ];
  return [...verified, ...good.filter((match) => !demoted.has(match)), ...demoted, ...poor];
}

/** How many requirements are listed for one place, for each further file, and at most. */
const LISTED = { ofPlace: 10, ofFile: 3, most: 30 };
/** A guess under this share of the best score is not worth reading. */
export const LISTED_SCORE = 0.5;

export function bestMatches(snapshot: Snapshot, places: readonly CodePlace[], limit?: number): RequirementMatch[] {
  const files = new Set(places.map(({ file }) => file)).size;
  return requirementsGoverning(snapshot, places)
    .filter(({ score, isSure }) => limit !== undefined || isSure || score >= LISTED_SCORE)
    .slice(0, limit ?? Math.min(LISTED.ofPlace + LISTED.ofFile * (files - 1), LISTED.most));
}
