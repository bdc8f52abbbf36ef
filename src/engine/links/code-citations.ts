import { groupBy, memoized } from "../../core/base/data.js";
import { cleanText } from "../../core/base/text.js";
import { CODE_CONVENTIONS } from "../code/conventions.js";
import type { SourceFile } from "../code/source-files.js";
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
import { requirementGroupsOf } from "./groups.js";

const NEIGHBOUR_LINES = 30;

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
 * Where several features have the same ID, a mention between two that are surely of one feature is of that feature too. At the
 * start or the end of a file's citations, one neighbour decides if it is close.
 */
function settledByNeighbours(snapshot: Snapshot, all: readonly CodeCitation[]): CodeCitation[] {
  const featureFor = ({ spec }: Requirement) => featureOf(snapshot, spec).path;
  const sure = all.filter(({ requirements, isAmbiguous }) => !isAmbiguous && requirements.length > 0);
  return all.map((citation) => {
    if (!citation.isAmbiguous) return citation;
    const { line } = citation.mention;
    const neighbours = [
      sure.findLast(({ mention }) => mention.line <= line),
      sure.find(({ mention }) => mention.line >= line),
    ].flatMap((each) => each ?? []);
    const features = new Set(neighbours.flatMap(({ requirements }) => requirements.map(featureFor)));
    const isClose =
      neighbours.length > 1 || neighbours.some(({ mention }) => Math.abs(mention.line - line) <= NEIGHBOUR_LINES);
    const requirements = citation.requirements.filter((each) => features.has(featureFor(each)));
    return isClose && features.size === 1 && requirements.length > 0
      ? { ...citation, requirements, isAmbiguous: false }
      : citation;
  });
}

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
    return settledByNeighbours(snapshot, all).filter(({ mention }) => isWanted(mention));
  });
}
