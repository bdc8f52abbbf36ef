// From code to the requirements that govern it. It works outward: from the file to the few features that may have to do
// with it, and only then to their requirements.

import { hasLine } from "../../core/base/blocks.js";
import { groupBy, highest, lazily, memoized, sumOf } from "../../core/base/data.js";
import { nameOf, withoutEnding } from "../../core/base/names.js";
import { codePassagesOf } from "../code/passages.js";
import { blockOf } from "../documents/excerpts.js";
import type { Requirement } from "../requirements/read-requirements.js";
import { anyCitation } from "../requirements/requirement-mentions.js";
import { hasName } from "../tasks/named-files.js";
import { featureName } from "../tree/features.js";
import type { Tree } from "../tree/tree.js";
import type { Match } from "../words/bm25.js";
import { matchTexts } from "../words/bm25.js";
import type { Query } from "../words/query.js";
import { isFragment, queryOf } from "../words/query.js";
import { termsOf } from "../words/terms.js";
import { citationsInCode, citingAmong } from "./code-citations.js";
import type { CodePlace } from "./code-places.js";
import { hasHistory, homesOf, NAMED_WEIGHT, namingOf, TIED_SCORE } from "./homes.js";
import { isTied, type NearHomes, nearHomes, type Ties } from "./near-homes.js";
import type { Profile } from "./profiles.js";
import { profilesOf } from "./profiles.js";
import { verdictsOf } from "./verdicts.js";

/** A requirement's score is that of its feature, and these. Each is times a value from 0 to 1. */
const WEIGHTS = {
  /** The code cites it at these lines. Elsewhere in the file, that counts as a name does. */
  cited: 5,
  /** Its own words match the lines, and the function that they are in. */
  near: 0.7,
  passage: 0.25,
  /** Its bridge matches that function. */
  bridge: 0.6,
  /** A citation that may be of another feature's requirement, or that stands before the function. */
  doubtful: 0.25,
  /** A citation counts half at so many lines from the place. */
  lines: 10,
};

/** With no tie, the code must have this share of a requirement's words: more where there is a history, whose silence says something too. */
const UNTIED_SHARE = { alone: 0.3, besideHistory: 0.7 };

/** The features whose requirements are read, for one place and for several. */
const HOMES = { ofOne: 8, ofMany: 12 };

export interface Governor {
  readonly requirement: Requirement;
  /** A share of the best one's, for its place. */
  readonly score: number;
  readonly reasons: readonly string[];
  /** Somebody wrote the link down: the code cites it at these lines, or an audit did. */
  readonly isSure: boolean;
  readonly place: CodePlace;
}

/** A line that cites requirements, or that an audit has cited for one. */
interface Citing {
  readonly file: string;
  readonly line: number;
  readonly requirements: readonly Requirement[];
  readonly isAmbiguous: boolean;
  readonly isAudited?: true;
}

const queriesAt = ({ file, core, near, passage }: CodePlace) => ({
  near: queryOf([near, core].map((text) => ({ text, weight: 1 }))),
  passage: queryOf(
    [withoutEnding(file).split("/").slice(-2).join(" "), passage, near].map((text) => ({ text, weight: 1 })),
  ),
});

/** A citation that is this near makes a link sure. */
const AT_HAND_SCORE = 0.15;

/** A citation is of the lines below it, as far as its passage goes. Beyond that it soon fades. */
function nearnessOf(line: number, { source, line: own, core }: CodePlace): number {
  const passage = source && codePassagesOf(source).find((each) => hasLine(blockOf(each), own));
  const distance = line >= own + core.split("\n").length + 1 ? Number.POSITIVE_INFINITY : Math.max(own - line, 0);
  return (passage && line >= passage.start_line ? 1 : WEIGHTS.doubtful) / (1 + distance / WEIGHTS.lines);
}

/** A requirement that is weighed, with all that holds for any place. */
function candidateOf(profile: Profile) {
  const [own, bridge] = [termsOf(profile.text), termsOf(profile.bridge)];
  const written = Buffer.from(`${profile.text}\n${profile.isCited ? profile.bridge : ""}`);
  return {
    profile,
    own,
    bridge,
    words: [...new Set(own)].filter((term) => !isFragment(term)),
    naming: memoized(1000, (file) => namingOf((name) => hasName(written, name), file)),
  };
}

/** For each requirement, the lines of some places' files that cite it, or that an audit has cited for it. */
function citationsAt(tree: Tree, places: readonly CodePlace[], near: NearHomes): Map<Requirement, Citing[]> {
  const sources = [...new Map(places.flatMap(({ source }) => (source ? [[source.file, source]] : []))).values()];
  const tiedTo = (file: string) => new Map(near.tiedTo(file).map(({ path }) => [path, true]));
  const specs = [...near.best(() => false), ...new Set(sources.flatMap(({ file }) => near.tiedTo(file)))].flatMap(
    (home) => home.specs,
  );
  const citing = citingAmong(tree, sources, anyCitation(tree.settings.conventions));
  const written = citationsInCode(tree, citing, tiedTo, { near: specs }).map(
    ({ source, mention, ...meant }): Citing => ({ ...meant, file: source.file, line: mention.line }),
  );
  const audited = [...verdictsOf(tree)].flatMap(([requirement, { evidence }]) =>
    evidence.flatMap(({ file, line, isStale }): Citing[] =>
      isStale || !sources.some((source) => source.file === file)
        ? []
        : [{ file, line, requirements: [requirement], isAmbiguous: false, isAudited: true }],
    ),
  );
  return groupBy([...written, ...audited], ({ requirements }) => requirements);
}

/** The requirements that may govern some places, the best first. Code that no spec has to do with has none. With `isTiedOnly`, words alone choose no feature. */
export function governorsOf(
  tree: Tree,
  places: readonly CodePlace[],
  { mostHomes = places.length > 1 ? HOMES.ofMany : HOMES.ofOne, isTiedOnly = false } = {},
): Governor[] {
  if (places.length === 0 || homesOf(tree).length === 0) return [];
  const asked = lazily(() => places.map((place) => ({ place, ...queriesAt(place) })));
  const homes = nearHomes(tree, places, () => asked().map(({ passage }) => passage), { mostHomes, isTiedOnly });
  const citations = citationsAt(tree, places, homes);
  const citedSpecs = new Set(
    [...citations].flatMap(([{ spec }, all]) => (all.some(({ isAmbiguous }) => !isAmbiguous) ? spec : [])),
  );
  const candidates = homes
    .best(({ specs }) => specs.some((spec) => citedSpecs.has(spec)))
    .flatMap((home) => profilesOf(tree, home).map(candidateOf));
  if (candidates.length === 0) return [];
  const leastShare = hasHistory(tree) && homesOf(tree).length > 1 ? UNTIED_SHARE.besideHistory : UNTIED_SHARE.alone;

  const found = asked().flatMap(({ place, ...query }, index) => {
    const match = (field: "own" | "bridge", by: Query) =>
      matchTexts(
        candidates.map((each) => each[field]),
        by,
      );
    const [nears, passages, bridges] = [
      match("own", query.near),
      match("own", query.passage),
      match("bridge", query.passage),
    ];
    const scored = candidates.flatMap(({ profile, words, naming }, n) => {
      const [near, passage, bridge] = [nears[n], passages[n], bridges[n]] as [Match, Match, Match];
      const own = (citations.get(profile.requirement) ?? []).filter(({ file }) => file === place.file);
      // "Requirement 2" says less of each of its criteria.
      const worthOf = ({ isAmbiguous, requirements }: Citing) =>
        isAmbiguous ? WEIGHTS.doubtful : 1 / Math.sqrt(requirements.length);
      const [citation] = highest(own, (each) => worthOf(each) * nearnessOf(each.line, place));
      const ties = { ...homes.tiesOf(profile.home, place.file), bridgeNames: naming(place.file) };
      const score =
        homes.scoreOf(profile.home, index) +
        (citation ? worthOf(citation) * (WEIGHTS.cited * nearnessOf(citation.line, place) + NAMED_WEIGHT) : 0) +
        WEIGHTS.near * near.score +
        WEIGHTS.passage * passage.score +
        WEIGHTS.bridge * bridge.score +
        NAMED_WEIGHT * ties.bridgeNames;
      const isCited = citation?.isAmbiguous === false;
      const isSure = isCited && nearnessOf(citation.line, place) >= AT_HAND_SCORE;
      const shared = words.filter((term) => query.passage.weights.has(term)).length;
      const isPlain = shared > 1 && shared >= leastShare * Math.min(words.length, 16);
      const isMeant = isCited || isPlain || ties.bridgeNames > 0 || (isTied(ties) && passage.score + bridge.score > 0);
      const reasons = () => reasonsOf(ties, profile, place, citation, near.score > 0 ? near : passage, bridge);
      return isMeant ? { requirement: profile.requirement, place, isSure, score, reasons } : [];
    });
    const best = scored.reduce((most, { score }) => Math.max(most, score), 0);
    return scored.map((each) => ({ ...each, score: each.score / best }));
  });
  return (
    [...groupBy(found, ({ requirement }) => [requirement]).values()]
      .map((all) => ({ all, best: highest(all, ({ score }) => score)[0] as (typeof all)[number] }))
      // Of two that are as good, that which has to do with more of the places. Then the newer feature's, which came first.
      .sort(
        (a, b) =>
          b.best.score - a.best.score || sumOf(b.all, ({ score }) => score) - sumOf(a.all, ({ score }) => score),
      )
      .map(({ best: { reasons, score, ...rest } }) => ({
        ...rest,
        score: Math.round(score * 100) / 100,
        get reasons() {
          return reasons();
        },
      }))
  );
}

function reasonsOf(
  ties: Ties & { bridgeNames: number },
  { text, home }: Profile,
  { file }: CodePlace,
  citation: Citing | undefined,
  own: Match,
  bridge: Match,
): string[] {
  const name = nameOf(file);
  const namer = ties.bridgeNames
    ? namingOf((each) => hasName(Buffer.from(text), each), file) > 0
      ? "it"
      : "a task or a part of the design that cites it"
    : ties.featureNames && "its feature";
  return [
    citation &&
      `${name}:${citation.line} ${citation.isAmbiguous ? "cites its ID, perhaps of another feature" : citation.isAudited ? "is an audit's evidence for it" : "cites it"}`,
    namer && `${namer} names ${name}`,
    own.score > 0 && `it shares the words ${own.terms.slice(0, 4).join(", ")}`,
    bridge.score > own.score && `its tasks and design share ${bridge.terms.slice(0, 3).join(", ")}`,
    ties.history >= TIED_SCORE && `the file was changed with ${featureName(home.path)}`,
  ].flatMap((reason) => reason || []);
}

/** The requirements of one place, and of each further file. Those far below the best are not worth reading. */
const LISTED = { ofPlace: 10, ofFile: 3, most: 30 };
const LISTED_SCORE = 0.5;

export function bestGovernors(tree: Tree, places: readonly CodePlace[], limit?: number): Governor[] {
  const files = new Set(places.map(({ file }) => file)).size;
  return governorsOf(tree, places)
    .filter(({ score, isSure }) => limit !== undefined || isSure || score >= LISTED_SCORE)
    .slice(0, limit ?? Math.min(LISTED.ofPlace + LISTED.ofFile * (files - 1), LISTED.most));
}
