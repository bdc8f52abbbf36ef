// From requirements to the code that builds them and the tests that check them. Files are ranked first, and then their passages.

import type { Block } from "../../core/base/blocks.js";
import { hasLine } from "../../core/base/blocks.js";
import { countWhile, groupBy, remember } from "../../core/base/data.js";
import { stemOf, withoutEnding } from "../../core/base/names.js";
import { CODE_CONVENTIONS } from "../code/conventions.js";
import { codePassagesOf } from "../code/passages.js";
import { ASIDE_WEIGHT, codeOf, isTest, kindAt } from "../code/source-files.js";
import type { Excerpt } from "../documents/excerpts.js";
import type { Spec } from "../documents/spec.js";
import type { Requirement } from "../requirements/read-requirements.js";
import type { Tree } from "../tree/tree.js";
import type { Match } from "../words/bm25.js";
import { matchTexts } from "../words/bm25.js";
import { queryOf } from "../words/query.js";
import { scanForAll } from "../words/shortlist.js";
import { termsOf } from "../words/terms.js";
import type { Home } from "./homes.js";
import { changedWith, homesOf, NAMED_WEIGHT, namesOfText, namingOf, TIED_SCORE } from "./homes.js";
import type { Profile } from "./profiles.js";
import { profilesOf } from "./profiles.js";

/**
 * A file scores by the requirement's words, by being named by it, its bridge or its feature, and by these. A passage has its
 * file's share, and these. Each is times a value from 0 to 1.
 */
const WEIGHTS = {
  /** The file was changed with the feature. */
  history: 0.7,
  /** The passage has the requirement's words, and those of its bridge. */
  words: 0.8,
  bridge: 0.4,
  /** What cites the requirement goes before all else. */
  cited: 3,
  /** Words that are asked for count so many times, and the requirement's own then that much less. */
  asked: 2.5,
};

/** The words that are looked for, the files of each kind that are cut into passages, and the places of each kind that are given. */
const LIKELY = { needles: 30, files: 10, places: 5, lines: 79 };

export interface LikelyPlace {
  readonly kind: "code" | "test";
  readonly source: Spec;
  readonly passages: readonly Excerpt[];
  readonly block: Block;
  /** A share of the best one's of its kind. */
  readonly score: number;
  readonly reasons: readonly string[];
}

/** The profiles of any requirements, whether or not they are the smallest. */
export function profilesFor(tree: Tree, requirements: readonly Requirement[]): Profile[] {
  const homeAt = new Map(homesOf(tree).flatMap((home) => home.specs.map((spec) => [spec, home])));
  const alone = (spec: Spec): Home => ({ path: spec.file, specs: [spec], context: [spec], features: [spec.file] });
  return [...groupBy(requirements, ({ spec }) => [remember(homeAt, spec, () => alone(spec))])].flatMap(([home, own]) =>
    profilesOf(tree, home, own),
  );
}

/** Neighbouring passages of one file go together, while they are short. */
function joined<Place extends LikelyPlace>(ranked: readonly Place[], most: number): Place[] {
  const places: Place[] = [];
  for (const each of ranked) {
    const span = ({ block }: Place) => ({
      start: Math.min(block.start, each.block.start),
      end: Math.max(block.end, each.block.end),
    });
    const at = places.findIndex(
      (place) =>
        place.source === each.source &&
        place.block.start <= each.block.end + 2 &&
        each.block.start <= place.block.end + 2 &&
        span(place).end - span(place).start <= LIKELY.lines,
    );
    const beside = places[at];
    if (beside) places[at] = { ...beside, block: span(beside), passages: [...beside.passages, ...each.passages] };
    else if (places.length === most) break;
    else places.push(each);
  }
  return places;
}

export interface LikelyOptions {
  /** The lines of a file that are known to be about a requirement. */
  citedIn?(requirement: Requirement): readonly { readonly file: string; readonly line: number }[];
  /** More words to look for. */
  wordsFor?(requirement: Requirement): string;
  /** How many places of each kind. */
  readonly most?: number;
}

/** Gives the likely places of each of these requirements, those of code first. All files are scanned once, for all of them. */
export function likelyFinder(
  tree: Tree,
  requirements: readonly Requirement[],
  { citedIn, wordsFor, most = LIKELY.places }: LikelyOptions = {},
): (requirement: Requirement) => LikelyPlace[] {
  const sources = codeOf(tree).sources.filter(({ file }) => !CODE_CONVENTIONS.prose.test(file));
  const asked = new Map(
    profilesFor(tree, requirements).map((profile) => {
      const more = wordsFor?.(profile.requirement) ?? "";
      const own = queryOf([
        { text: profile.text, weight: more ? 1 / WEIGHTS.asked : 1 },
        { text: more, weight: WEIGHTS.asked },
      ]);
      return [profile.requirement, { profile, own, bridge: queryOf([{ text: profile.bridge, weight: 1 }]) }];
    }),
  );
  const scan = scanForAll(
    sources.map((source) => [source]),
    [...asked.values()].map(({ own }) => own),
    LIKELY.needles,
  );
  const byStem = groupBy([...sources.keys()], (at) => [stemOf((sources[at] as Spec).file)]);
  /** How surely a text names each of the files that it names at all. */
  const namedBy = (text: string) => {
    const has = namesOfText(text);
    const stems = [...new Set(text.match(/[\w.-]*\w/g)?.flatMap((name) => [name, withoutEnding(name)]))];
    return new Map(
      stems.flatMap((stem) => byStem.get(stem) ?? []).map((at) => [at, namingOf(has, (sources[at] as Spec).file)]),
    );
  };
  const ofHomes = new Map<Home, { named: Map<number, number>; changed: ReadonlyMap<string, number> }>();
  const kinds = sources.map(({ file, bytes }) => ({
    isTest: isTest(file),
    hasBoth: file.endsWith(".rs") && bytes.includes("#[cfg("),
    weight: CODE_CONVENTIONS.noLogic.test(file) ? ASIDE_WEIGHT : 1,
  }));

  return (requirement) => {
    const { profile, own, bridge } = asked.get(requirement) as NonNullable<ReturnType<typeof asked.get>>;
    const { home } = profile;
    const { named, changed } = remember(ofHomes, home, () => ({
      named: namedBy(home.context.map(({ bytes }) => bytes).join("\n")),
      changed: changedWith(tree, home),
    }));
    const [words, bridged] = [scan(own), namedBy(`${profile.text}\n${profile.bridge}`)];
    const cited = groupBy(citedIn?.(requirement) ?? [], ({ file }) => [file]);
    const worths = sources.map(
      ({ file }, at) =>
        (kinds[at]?.weight as number) *
        ((words[at] as number) +
          NAMED_WEIGHT * ((bridged.get(at) ?? 0) + (named.get(at) ?? 0)) +
          WEIGHTS.history * (changed.get(file) ?? 0) +
          WEIGHTS.cited * Number(cited.has(file))),
    );
    return (["code", "test"] as const).flatMap((kind) => {
      const files = bestOf(worths, LIKELY.files, (at) => kinds[at]?.hasBoth || kinds[at]?.isTest === (kind === "test"));
      const all = files.flatMap((at) => {
        const source = sources[at] as Spec;
        return codePassagesOf(source).flatMap((passage) =>
          kindAt(source, passage.end_line) === kind ? { at, source, passage } : [],
        );
      });
      const terms = all.map(({ passage }) => termsOfCode(passage));
      const [byOwn, byBridge] = [matchTexts(terms, own), matchTexts(terms, bridge)];
      const scored = all
        .flatMap(({ at, source, passage }, n) => {
          const [ofOwn, ofBridge] = [byOwn[n], byBridge[n]] as [Match, Match];
          const block = {
            start: passage.start_line - 1,
            end: Math.min(passage.end_line, passage.start_line + LIKELY.lines - 1),
          };
          const citing = cited.get(source.file)?.find(({ line }) => hasLine(block, line));
          const score =
            (worths[at] as number) / (worths[files[0] as number] as number) +
            WEIGHTS.words * ofOwn.score +
            WEIGHTS.bridge * ofBridge.score +
            (citing ? WEIGHTS.cited : 0);
          const reasons = () =>
            [
              citing && `line ${citing.line} cites it`,
              bridged.get(at)
                ? "it, its tasks or its design name the file"
                : named.get(at) && "its feature names the file",
              ofOwn.score > 0
                ? `has the words ${ofOwn.terms.slice(0, 4).join(", ")}`
                : ofBridge.score > 0 && `has its tasks' words ${ofBridge.terms.slice(0, 4).join(", ")}`,
              (changed.get(source.file) ?? 0) >= TIED_SCORE && "was changed with its feature",
            ].flatMap((reason) => reason || []);
          return citing || bridged.get(at) || ofOwn.score + ofBridge.score > 0
            ? { kind, source, passages: [passage], block, score, reasons: [], why: reasons }
            : [];
        })
        .sort((a, b) => b.score - a.score);
      return joined(scored, most).map(({ why, ...place }) => ({
        ...place,
        score: Math.round((100 * place.score) / (scored[0]?.score ?? 1)) / 100,
        reasons: why(),
      }));
    });
  };
}

/** The places of the highest values over 0, the highest first. */
function bestOf(values: readonly number[], count: number, isWanted: (at: number) => boolean): number[] {
  const best: number[] = [];
  values.forEach((value, at) => {
    if (value <= (best.length < count ? 0 : (values[best.at(-1) as number] as number)) || !isWanted(at)) return;
    best.splice(
      countWhile(best, (other) => (values[other] as number) >= value),
      0,
      at,
    );
    best.length = Math.min(best.length, count);
  });
  return best;
}

const known = new WeakMap<Excerpt, string[]>();
const termsOfCode = (passage: Excerpt) =>
  remember(known, passage, () => termsOf([...passage.trail, passage.body].join("\n")));
