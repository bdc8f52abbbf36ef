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
import { scanForAll } from "../words/shortlist.js";
import { termsOf } from "../words/terms.js";
import { citationsInCode } from "./code-citations.js";
import type { CodePlace } from "./code-places.js";
import { changedWith, type Home, hasHistory, homesOf, namingOf, newestFirst } from "./homes.js";
import type { Profile } from "./profiles.js";
import { profilesOf } from "./profiles.js";
import { verdictsOf } from "./verdicts.js";

/** A requirement's score is the sum of these, each times a value from 0 to 1. */
const WEIGHTS = {
  /** The code cites it at these lines, or elsewhere in the file. */
  citedHere: 5,
  citedInFile: 0.4,
  /** Its own words match the lines, and the function that they are in. */
  near: 0.7,
  passage: 0.25,
  /** Its bridge matches that function, or names the file. */
  bridge: 0.6,
  bridgeNames: 0.4,
  /** Its feature's specs match the function, or name the file, or the file was changed with that feature. */
  feature: 1.5,
  featureNames: 0.5,
  history: 1,
};

/** The features whose requirements are read, for one place and for several, and the words of a place that choose them. */
const SEARCH = { homes: 8, homesOfMany: 12, needles: 40 };

/**
 * From this value, history ties a feature to a file. With no tie, the code must have this share of a requirement's words:
 * more where there is a history, whose silence says something too.
 */
const TIES = { history: 0.2, words: 0.3, wordsBesideHistory: 0.7 };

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

type Values = Partial<typeof WEIGHTS>;
const scoreOfValues = (values: Values) =>
  sumOf(Object.entries(values), ([name, value]) => value * WEIGHTS[name as keyof Values]);

const queriesAt = ({ file, core, near, passage }: CodePlace) => ({
  near: queryOf([near, core].map((text) => ({ text, weight: 1 }))),
  passage: queryOf(
    [withoutEnding(file).split("/").slice(-2).join(" "), passage, near].map((text) => ({ text, weight: 1 })),
  ),
});

const AT_HAND = 0.15;

/** A citation is of the lines below it, as far as its passage goes. Beyond that it soon fades. */
function nearnessOf(line: number, { source, line: own, core }: CodePlace): number {
  const passage = source && codePassagesOf(source).find((each) => hasLine(blockOf(each), own));
  const distance = line >= own + core.split("\n").length + 1 ? Number.POSITIVE_INFINITY : Math.max(own - line, 0);
  return (passage && line >= passage.start_line ? 1 : 0.3) / (1 + distance / 10);
}

/** A requirement that is weighed, with all that holds for any place. */
function candidateOf(profile: Profile, at: number) {
  const [own, bridge] = [termsOf(profile.text), termsOf(profile.bridge)];
  const written = Buffer.from(`${profile.text}\n${profile.isCited ? profile.bridge : ""}`);
  return {
    profile,
    at,
    own,
    bridge,
    words: [...new Set(own)].filter((term) => !isFragment(term)),
    naming: memoized(1000, (file) => namingOf((name) => hasName(written, name), file)),
  };
}

/** The requirements that may govern some places, the best first. Code that no spec has to do with has none. With `isTiedOnly`, words alone choose no feature. */
export function governorsOf(
  tree: Tree,
  places: readonly CodePlace[],
  { mostHomes = places.length > 1 ? SEARCH.homesOfMany : SEARCH.homes, isTiedOnly = false } = {},
): Governor[] {
  const homes = places.length > 0 && homesOf(tree).length > 0 ? newestFirst(tree, homesOf(tree)) : [];
  if (homes.length === 0) return [];
  const asked = lazily(() => places.map((place) => ({ place, ...queriesAt(place) })));
  const wordsAt = lazily(() => {
    const scan = scanForAll(
      homes.map(({ context }) => context),
      asked().map(({ passage }) => passage),
      SEARCH.needles,
    );
    return asked().map(({ passage }) => scan(passage));
  });
  const histories = homes.map((home) => changedWith(tree, home));
  const tiesOf = memoized(1000, (file) =>
    homes.map(({ context }, at) => ({
      featureNames: namingOf((name) => context.some(({ bytes }) => hasName(bytes, name)), file),
      history: histories[at]?.get(file) ?? 0,
    })),
  );
  const isTied = ({ featureNames = 0, history = 0 }: Values) => featureNames > 0 || history >= TIES.history;
  const tiesAt = (file: string, home: number) => tiesOf(file)[home] ?? {};
  const ofHome = (place: CodePlace, index: number, home: number): Values => ({
    ...tiesAt(place.file, home),
    feature: wordsAt()[index]?.[home],
  });

  const sources = [...new Map(places.flatMap(({ source }) => (source ? [[source.file, source]] : []))).values()];
  const tiedTo = (file: string) =>
    new Map(homes.flatMap(({ path }, at) => (isTied(tiesAt(file, at)) ? [[path, true]] : [])));
  const worthsWith = (isCited: (home: Home) => boolean) =>
    homes.map((home, at) => {
      const citedHere = Number(isCited(home));
      const worths = places.map((place, index) =>
        isTiedOnly && !citedHere && !isTied(tiesAt(place.file, at))
          ? 0
          : scoreOfValues({ ...ofHome(place, index, at), citedHere }),
      );
      return Math.max(0, ...worths);
    });
  const bestHomes = (isCited: (home: Home) => boolean) => {
    const worths = worthsWith(isCited);
    const least = worths.toSorted((a, b) => b - a)[mostHomes - 1] ?? 0;
    return homes.filter((_, at) => (worths[at] as number) >= least && (worths[at] as number) > 0);
  };
  const tied = new Set(sources.flatMap(({ file }) => [...tiedTo(file).keys()]));
  const near = [...bestHomes(() => false), ...homes.filter(({ path }) => tied.has(path))].flatMap(({ specs }) => specs);
  const written = citationsInCode(tree, sources, anyCitation(tree.settings.conventions), tiedTo, { near }).map(
    ({ source, mention, ...meant }): Citing => ({ ...meant, file: source.file, line: mention.line }),
  );
  const audited = [...verdictsOf(tree)].flatMap(([requirement, { evidence }]) =>
    evidence.flatMap(({ file, line, isStale }): Citing[] =>
      isStale || !sources.some((source) => source.file === file)
        ? []
        : [{ file, line, requirements: [requirement], isAmbiguous: false, isAudited: true }],
    ),
  );
  const citations = groupBy([...written, ...audited], ({ requirements }) => requirements);
  const citedSpecs = new Set(
    [...citations].flatMap(([{ spec }, all]) => (all.some(({ isAmbiguous }) => !isAmbiguous) ? spec : [])),
  );
  const candidates = bestHomes(({ specs }) => specs.some((spec) => citedSpecs.has(spec))).flatMap((home) =>
    profilesOf(tree, home).map((profile) => candidateOf(profile, homes.indexOf(home))),
  );
  if (candidates.length === 0) return [];
  const leastShare = hasHistory(tree) && homes.length > 1 ? TIES.wordsBesideHistory : TIES.words;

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
    const scored = candidates.flatMap(({ profile, at, words, naming }, n) => {
      const [near, passage, bridge] = [nears[n], passages[n], bridges[n]] as [Match, Match, Match];
      const own = (citations.get(profile.requirement) ?? []).filter(({ file }) => file === place.file);
      // "Requirement 2" says less of each of its criteria.
      const worthOf = ({ isAmbiguous, requirements }: Citing) =>
        isAmbiguous ? 0.2 : 1 / Math.sqrt(requirements.length);
      const [citation] = highest(own, (each) => worthOf(each) * nearnessOf(each.line, place));
      const values = {
        ...ofHome(place, index, at),
        citedHere: citation ? worthOf(citation) * nearnessOf(citation.line, place) : 0,
        citedInFile: citation ? worthOf(citation) : 0,
        near: near.score,
        passage: passage.score,
        bridge: bridge.score,
        bridgeNames: naming(place.file),
      };
      const isCited = citation?.isAmbiguous === false;
      const isSure = isCited && nearnessOf(citation.line, place) >= AT_HAND;
      const shared = words.filter((term) => query.passage.weights.has(term)).length;
      const isPlain = shared > 1 && shared >= leastShare * Math.min(words.length, 16);
      const isMeant =
        isCited || isPlain || values.bridgeNames > 0 || (isTied(values) && passage.score + bridge.score > 0);
      const reasons = () => reasonsOf(values, profile, place, citation, near.score > 0 ? near : passage, bridge);
      return isMeant ? { requirement: profile.requirement, place, isSure, score: scoreOfValues(values), reasons } : [];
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
  values: Values,
  { text, home }: Profile,
  { file }: CodePlace,
  citation: Citing | undefined,
  own: Match,
  bridge: Match,
): string[] {
  const name = nameOf(file);
  const namer = values.bridgeNames
    ? namingOf((each) => hasName(Buffer.from(text), each), file) > 0
      ? "it"
      : "a task or a part of the design that cites it"
    : values.featureNames && "its feature";
  return [
    citation &&
      `${name}:${citation.line} ${citation.isAmbiguous ? "cites its ID, perhaps of another feature" : citation.isAudited ? "is an audit's evidence for it" : "cites it"}`,
    namer && `${namer} names ${name}`,
    own.score > 0 && `it shares the words ${own.terms.slice(0, 4).join(", ")}`,
    bridge.score > own.score && `its tasks and design share ${bridge.terms.slice(0, 3).join(", ")}`,
    (values.history ?? 0) >= TIES.history && `the file was changed with ${featureName(home.path)}`,
  ].flatMap((reason) => reason || []);
}

/** The requirements of one place, and of each further file. Those far below the best are not worth reading. */
const LISTED = { ofPlace: 10, ofFile: 3, most: 30, leastScore: 0.5 };

export function bestGovernors(tree: Tree, places: readonly CodePlace[], limit?: number): Governor[] {
  const files = new Set(places.map(({ file }) => file)).size;
  return governorsOf(tree, places)
    .filter(({ score, isSure }) => limit !== undefined || isSure || score >= LISTED.leastScore)
    .slice(0, limit ?? Math.min(LISTED.ofPlace + LISTED.ofFile * (files - 1), LISTED.most));
}
