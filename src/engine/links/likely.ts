// From requirements to the code that builds them and the tests that check them. Files are ranked first, and then their passages.
import { type Block, hasLine } from "../../core/base/blocks.js";
import { countWhile, groupBy, highest, remember } from "../../core/base/data.js";
import { stemOf } from "../../core/base/names.js";
import { CODE_CONVENTIONS } from "../code/conventions.js";
import { codePassagesOf } from "../code/passages.js";
import { ASIDE_WEIGHT, kindAt, type SourceFile, sourcesOf } from "../code/source-files.js";
import type { Excerpt } from "../documents/excerpts.js";
import type { Requirement } from "../requirements/read-requirements.js";
import type { Snapshot } from "../tree/snapshot.js";
import { type Match, matchTexts } from "../words/bm25.js";
import { INDIRECT_WEIGHT, type Query, queryOf } from "../words/query.js";
import { scanForAll } from "../words/shortlist.js";
import { termsOf } from "../words/terms.js";
import type { RequirementGroup } from "./groups.js";
import { changedWith, historyOf, TIED_SCORE } from "./history.js";
import type { Reason } from "./reasons.js";
import { type RequirementText, requirementTextsFor } from "./requirement-texts.js";
import type { TraceLink } from "./result.js";
import { combine, fileNamesIn, namingOf, type Signals } from "./signals.js";

/** The words that are looked for, the files of each kind that are cut into passages, the places of each kind that are given, and their lines. */
const BOUNDS = { searchTerms: 30, files: 10, places: 5, lines: 79 };

export interface LikelyPlace {
  readonly kind: "code" | "test";
  readonly source: SourceFile;
  readonly passages: readonly Excerpt[];
  readonly block: Block;
  /** A share of the best one's of its kind. */
  readonly score: number;
  readonly reasons: readonly Reason[];
  /** It is the best place of a file that a sure link leads to. */
  readonly isSure?: boolean;
}

export type SureLink = Pick<TraceLink, "file" | "line" | "by" | "commit">;

export interface LikelyOptions {
  /** The links that are known for a requirement. */
  linksOf?(requirement: Requirement): readonly SureLink[];
  /** More words to look for. They count for more than the requirement's own. */
  wordsFor?(requirement: Requirement): string;
  /** How many places of each kind. */
  readonly most?: number;
}

/** One requirement's search. */
interface Search {
  readonly own: Query;
  readonly context: Query;
  readonly links: ReadonlyMap<string, readonly SureLink[]>;
  /** The signals of a file, by its index among the sources. */
  signalsAt(index: number): Signals;
}

const isOfLine = ({ by }: SureLink) => by === "cites" || by === "audit";

/** Indexes of the top `count` positive values, the highest first. */
function topIndexes(values: readonly number[], count: number, isWanted: (index: number) => boolean): number[] {
  const best: number[] = [];
  values.forEach((value, index) => {
    if (value <= (best.length < count ? 0 : (values[best.at(-1) as number] as number)) || !isWanted(index)) return;
    const at = countWhile(best, (other) => (values[other] as number) >= value);
    best.splice(at, 0, index);
    best.length = Math.min(best.length, count);
  });
  return best;
}

/** Joins neighbouring passages of one file while they are short. Past `most` places, only the sure ones are added. */
function joined<Place extends Omit<LikelyPlace, "reasons">>(ranked: readonly Place[], most: number): Place[] {
  const places: Place[] = [];
  let isFull = false;
  for (const each of ranked) {
    if (isFull && !each.isSure) continue;
    const span = ({ block }: Place) => ({
      start: Math.min(block.start, each.block.start),
      end: Math.max(block.end, each.block.end),
    });
    const at = places.findIndex(
      (place) =>
        place.source === each.source &&
        place.block.start <= each.block.end + 2 &&
        each.block.start <= place.block.end + 2 &&
        span(place).end - span(place).start <= BOUNDS.lines,
    );
    const beside = places[at];
    isFull ||= !beside && places.length >= most;
    if (beside) places[at] = { ...beside, block: span(beside), passages: [...beside.passages, ...each.passages] };
    else if (!isFull || each.isSure) places.push(each);
  }
  return places;
}

function reasonsOf(signals: Signals, own: Match, context: Match, link: SureLink | undefined): Reason[] {
  const reasons: (Reason | undefined | false | "" | 0)[] = [
    link &&
      isOfLine(link) && { kind: "cited", at: `line ${link.line}`, how: link.by === "audit" ? "verdict" : undefined },
    link?.commit && { kind: "commit", commit: link.commit },
    signals.named
      ? { kind: "named", by: "it, its tasks or its design" }
      : signals.contextNamed && { kind: "named", by: "its feature" },
    own.score > 0
      ? { kind: "words", terms: own.terms }
      : context.score > 0 && { kind: "words", terms: context.terms, inContext: true },
    (signals.changedTogether ?? 0) >= TIED_SCORE && { kind: "changedTogether" },
  ];
  return reasons.flatMap((reason) => reason || []);
}

const knownTerms = new WeakMap<Excerpt, string[]>();
const termsOfCode = (passage: Excerpt) =>
  remember(knownTerms, passage, () => termsOf([...passage.trail, passage.body].join("\n")));

const weightOfFile = ({ file }: SourceFile) => (CODE_CONVENTIONS.noLogic.test(file) ? ASIDE_WEIGHT : 1);

/** The passages of one kind in some files, the best first. */
function scoredPassages(
  files: readonly { source: SourceFile; signals: Signals }[],
  kind: LikelyPlace["kind"],
  search: Search,
) {
  const all = files.flatMap((file) =>
    codePassagesOf(file.source).flatMap((passage) =>
      kindAt(file.source, passage.end_line) === kind ? { ...file, passage } : [],
    ),
  );
  const terms = all.map(({ passage }) => termsOfCode(passage));
  const [byOwn, byContext] = [matchTexts(terms, search.own), matchTexts(terms, search.context)];
  const bestFile = Math.max(...files.map(({ source, signals }) => weightOfFile(source) * combine(signals)));
  const scored = all.flatMap(({ source, signals, passage }, at) => {
    const [own, context] = [byOwn[at], byContext[at]] as [Match, Match];
    const block = {
      start: passage.start_line - 1,
      end: Math.min(passage.end_line, passage.start_line + BOUNDS.lines - 1),
    };
    const links = search.links.get(source.file) ?? [];
    const citing = links.find((link) => isOfLine(link) && hasLine(block, link.line));
    if (links.length === 0 && !signals.named && own.score + context.score === 0) return [];
    const broadWords = (weightOfFile(source) * combine(signals)) / bestFile;
    const score = combine({ broadWords, words: own.score, contextWords: context.score, cited: citing && 1 });
    const why = () => reasonsOf(signals, own, context, citing ?? links.find(({ commit }) => commit));
    return { kind, source, passages: [passage], block, score, why, isSure: citing !== undefined };
  });
  for (const [source, own] of groupBy(scored, ({ source }) => [source]))
    if (search.links.has(source.file))
      for (const best of highest(own, ({ score }) => score).slice(0, 1)) best.isSure = true;
  return scored.sort((a, b) => b.score - a.score);
}

/** Gives how surely a text names each of the files that it names at all, by their indexes. */
function namingsAmong(sources: readonly SourceFile[]): (text: string) => Map<number, number> {
  const byStem = groupBy([...sources.keys()], (at) => [stemOf((sources[at] as SourceFile).file)]);
  return (text) => {
    const names = fileNamesIn(text);
    const indexes = [...names].flatMap((name) => byStem.get(name) ?? []);
    return new Map(indexes.map((at) => [at, namingOf((name) => names.has(name), (sources[at] as SourceFile).file)]));
  };
}

/** Prepares the search of each requirement. All files are scanned once, for all of them. */
function searchesFor(
  snapshot: Snapshot,
  sources: readonly SourceFile[],
  requirements: readonly Requirement[],
  options: LikelyOptions,
) {
  const queryFor = ({ text, requirement }: RequirementText) => {
    const more = options.wordsFor?.(requirement) ?? "";
    return queryOf([
      { text, weight: more ? INDIRECT_WEIGHT : 1 },
      { text: more, weight: 1 / INDIRECT_WEIGHT },
    ]);
  };
  const texts = new Map(requirementTextsFor(snapshot, requirements).map((text) => [text.requirement, text]));
  const scan = scanForAll(
    sources.map((source) => [source]),
    (function* () {
      for (const text of texts.values()) yield queryFor(text);
    })(),
    BOUNDS.searchTerms,
  );
  const namedBy = namingsAmong(sources);
  const ofGroups = new Map<RequirementGroup, { named: Map<number, number>; changed: ReadonlyMap<string, number> }>();
  return (requirement: Requirement): Search => {
    const text = texts.get(requirement) as RequirementText;
    const { group, citingText } = text;
    const ofGroup = remember(ofGroups, group, () => ({
      named: namedBy(group.context.map(({ bytes }) => bytes).join("\n")),
      changed: changedWith(historyOf(snapshot), group.features),
    }));
    const own = queryFor(text);
    const [words, named] = [scan(own), namedBy(`${text.text}\n${citingText}`)];
    const links = groupBy(options.linksOf?.(requirement) ?? [], ({ file }) => [file]);
    const signalsAt = (index: number) => {
      const { file } = sources[index] as SourceFile;
      const own = links.get(file);
      return {
        cited: own?.some(isOfLine) ? 1 : 0,
        named: own ? 1 : INDIRECT_WEIGHT * (named.get(index) ?? 0),
        broadWords: words[index],
        changedTogether: ofGroup.changed.get(file),
        contextNamed: ofGroup.named.get(index),
      };
    };
    return { own, context: queryOf([{ text: citingText, weight: 1 }]), links, signalsAt };
  };
}

/** Gives the likely places of each of these requirements, those of code first. */
export function likelyFinder(
  snapshot: Snapshot,
  requirements: readonly Requirement[],
  options: LikelyOptions = {},
): (requirement: Requirement) => LikelyPlace[] {
  const sources = sourcesOf(snapshot).sources.filter(({ file }) => !CODE_CONVENTIONS.prose.test(file));
  const searchOf = searchesFor(snapshot, sources, requirements, options);
  const weights = sources.map(weightOfFile);
  const kinds = sources.map((source) => [kindAt(source, 1), kindAt(source, Number.MAX_SAFE_INTEGER)]);
  const indexOf = new Map(sources.map(({ file }, index) => [file, index]));
  return (requirement) => {
    const search = searchOf(requirement);
    const worths = weights.map((weight, index) => weight * combine(search.signalsAt(index)));
    const linked = [...search.links.keys()].flatMap((file) => indexOf.get(file) ?? []);
    return (["code", "test"] as const).flatMap((kind) => {
      const hasKind = (index: number) => kinds[index]?.includes(kind) === true;
      const files = [...new Set([...topIndexes(worths, BOUNDS.files, hasKind), ...linked.filter(hasKind)])].map(
        (index) => ({
          source: sources[index] as SourceFile,
          signals: search.signalsAt(index),
        }),
      );
      const scored = scoredPassages(files, kind, search);
      return joined(scored, options.most ?? BOUNDS.places).map(({ why, ...place }) => ({
        ...place,
        score: Math.round((100 * place.score) / (scored[0]?.score ?? 1)) / 100,
        reasons: why(),
      }));
    });
  };
}
