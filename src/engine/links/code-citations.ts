import { groupBy, memoized, remember } from "../../core/base/data.js";
import { cleanText } from "../../core/base/text.js";
import { CODE_CONVENTIONS } from "../code/conventions.js";
import type { SourceFile } from "../code/source-files.js";
import { withoutReferences } from "../documents/references.js";
import type { Spec } from "../documents/spec.js";
import type { Requirement } from "../requirements/read-requirements.js";
import {
  type Meant,
  meaningFinder,
  namesOfOwner,
  requirementsAmong,
  requirementsOf,
  type Surroundings,
} from "../requirements/requirement-index.js";
import { type Mention, mentionsIn } from "../requirements/requirement-mentions.js";
import { featureOf } from "../tree/features.js";
import type { Snapshot } from "../tree/snapshot.js";
import { termsOf } from "../words/terms.js";
import { requirementGroupsOf } from "./groups.js";

/** Citations at most this many lines apart are one run. */
const RUN_GAP = 30;
/** Among more requirements with one ID than this, some would share words by chance. */
const MOST_RIVALS = 8;

/** A line of code that cites requirements. */
export interface CodeCitation extends Meant {
  readonly source: SourceFile;
  readonly mention: Mention;
}

interface CitationOptions {
  /** Requirements that no spec has any longer. */
  readonly more?: readonly Requirement[];
  isWanted?(mention: Mention): boolean;
  /** The specs that are asked about, and those of `featuresAt`. An ambiguous mention may then lack the requirements of others. */
  readonly near?: readonly Spec[];
}

/** The specs that decide what some mentions mean. Once two features define an ID, it matters only which of them the code names. */
function specsDeciding(snapshot: Snapshot, near: readonly Spec[], text: string, mentions: readonly Mention[]): Spec[] {
  const folderOf = (spec: Spec) => featureOf(snapshot, spec).folder;
  const isNamed = memoized(100_000, (path) => namesOfOwner(path).some((name) => text.includes(name)));
  const first = new Set([
    ...near,
    ...requirementGroupsOf(snapshot)
      .flatMap(({ specs }) => specs)
      .filter((spec) => [folderOf(spec), spec.file].some(isNamed)),
  ]);
  const byKey = groupBy(requirementsAmong(snapshot, [...first]), ({ keys }) => keys);
  const open = mentions.filter(
    ({ keys: [key = ""] }) => new Set(byKey.get(key)?.map(({ spec }) => folderOf(spec))).size < 2,
  );
  const numbers = [...new Set(open.map(({ keys }) => /[1-9]\d*/.exec(keys.at(-1) ?? "")?.[0] ?? ""))];
  return snapshot.specs.filter((spec) => first.has(spec) || numbers.some((number) => spec.bytes.includes(number)));
}

/** A source file that may cite requirements. */
export interface CitingSource {
  readonly source: SourceFile;
  readonly text: string;
  readonly mentions: readonly Mention[];
}

export function citingAmong(snapshot: Snapshot, sources: readonly SourceFile[], hint: RegExp): CitingSource[] {
  return sources.flatMap((source) => {
    const text = CODE_CONVENTIONS.prose.test(source.file) ? "" : cleanText(source.bytes.toString());
    const mentions = mentionsIn(text, hint, snapshot.settings.conventions);
    return mentions.length > 0 ? { source, text, mentions } : [];
  });
}

/**
 * Where several features have the same ID, the words beside a citation tell them apart. Short comments say little, so a run of
 * citations votes together. A feature needs twice the votes of any other, and a citation that speaks for another stays ambiguous.
 */
function settledByWords(snapshot: Snapshot, all: readonly CodeCitation[]): readonly CodeCitation[] {
  if (!all.some(({ isAmbiguous }) => isAmbiguous)) return all;
  const featureFor = ({ spec }: Requirement) => featureOf(snapshot, spec).path;
  const votesOf = ({ mention, requirements }: CodeCitation) => {
    const terms = new Set(termsOf(withoutReferences(mention.row, snapshot.settings.conventions)));
    return [...terms].flatMap((term) => {
      const features = new Set(requirements.filter((each) => termsOfText(each).has(term)).map(featureFor));
      return features.size === 1 ? [...features] : [];
    });
  };
  let run = 0;
  const runs = groupBy([...all.entries()], ([at, { mention }]) => {
    if (mention.line - (all[at - 1]?.mention.line ?? 0) > RUN_GAP) run++;
    return [run];
  });
  return [...runs.values()].flatMap((entries) => {
    const own = entries.map(([, citation]) => ({
      citation,
      votes: citation.requirements.length > MOST_RIVALS ? [] : votesOf(citation),
    }));
    const [winner = [], rival = []] = [
      ...groupBy(
        own.flatMap(({ votes }) => votes),
        (feature) => [feature],
      ).values(),
    ].sort((a, b) => b.length - a.length);
    const isClear = winner.length > 2 * Math.max(rival.length, 1);
    return own.map(({ citation, votes }) => {
      const requirements = citation.requirements.filter((each) => featureFor(each) === winner[0]);
      const agrees = 2 * votes.filter((feature) => feature === winner[0]).length >= votes.length;
      return citation.isAmbiguous &&
        isClear &&
        agrees &&
        requirements.length > 0 &&
        citation.requirements.length <= MOST_RIVALS
        ? { ...citation, requirements, isAmbiguous: false }
        : citation;
    });
  });
}

const knownTerms = new WeakMap<Requirement, Set<string>>();
const termsOfText = (requirement: Requirement) =>
  remember(knownTerms, requirement, () => new Set(termsOf(requirement.text)));

/** `featuresAt` gives the features that changed or named a file. */
export function citationsInCode(
  snapshot: Snapshot,
  sources: readonly CitingSource[],
  featuresAt: (file: string) => Surroundings["features"],
  { more = [], isWanted = () => true, near }: CitationOptions = {},
): CodeCitation[] {
  const citing = sources.filter(({ mentions }) => mentions.some(isWanted));
  if (citing.length === 0) return [];
  const specs = !near
    ? undefined
    : specsDeciding(
        snapshot,
        near,
        citing.map(({ text }) => text.toLowerCase()).join("\n"),
        citing.flatMap(({ mentions }) => mentions),
      );
  const meaningOf = meaningFinder(snapshot, [
    ...(specs ? requirementsAmong(snapshot, specs) : requirementsOf(snapshot)),
    ...more,
  ]);
  return citing.flatMap(({ source, text, mentions }) => {
    const surroundings = { text, features: featuresAt(source.file) };
    const all = [...groupBy(mentions, ({ line }) => [line]).values()].flatMap((beside) =>
      beside.map((mention) => ({ source, mention, ...meaningOf(mention, surroundings, beside) })),
    );
    return settledByWords(snapshot, all).filter(({ mention }) => isWanted(mention));
  });
}
