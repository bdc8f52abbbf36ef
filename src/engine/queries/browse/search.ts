import { present, toList } from "../../../core/base/data.js";
import { IoriPromptError } from "../../../core/base/error.js";
import { isMarkdown } from "../../../core/base/names.js";
import { clipped } from "../../../core/base/text.js";
import { isRanked, LEAST_SCORE } from "../../../core/select/work.js";
import type { SourceFile } from "../../code/source-files.js";
import type { Excerpt } from "../../documents/excerpts.js";
import { statusOf } from "../../documents/identity.js";
import type { Spec } from "../../documents/spec.js";
import { type SecretsMode, withSecretsMode } from "../../privacy/policy.js";
import { withSecretsReported } from "../../privacy/shown-text.js";
import { type Brief, briefOf, readQueries, readTerms, withTerms } from "../../ranking/brief.js";
import { nothingFound, rankWork } from "../../ranking/rank-work.js";
import { bestFirst, isCited, isMatch, scoreOf } from "../../ranking/scores.js";
import { searchScope } from "../../ranking/search-scope.js";
import { withoutGuesses } from "../../ranking/weak-answer.js";
import { type Consultant, helpedBy, type RankOptions, withRanker } from "../../ranking/with-ranker.js";
import { specsWithin } from "../../tree/seeds.js";
import type { SpecSettings } from "../../tree/settings.js";
import { type Snapshot, takeSnapshot, warnOfBroken, warnOfFrontMatter, withOuterIds } from "../../tree/snapshot.js";
import { isArchived } from "../../tree/text-kinds.js";
import { termsOf } from "../../words/terms.js";
import { type DiffOptions, readDiff } from "../../work/read-diff.js";
import { type Passage, passageOf } from "./passage-view.js";

/** The options of `project.search`. */
export interface SearchOptions extends DiffOptions, RankOptions {
  /** Only in these specs or folders. */
  in?: string | readonly string[];
  /** The default is 10. */
  limit?: number;
  /** Searches the source code too. `in` may then name its files and folders. */
  withCode?: boolean;
  secrets?: SecretsMode;
}

/** A passage that a search found. */
export interface Hit extends Passage {
  /** A share of the best one's. */
  readonly score: number;
  readonly text: string;
  /** Where its spec no longer holds: its status, or what has taken its place. */
  readonly retired?: string;
}

function retirementOf(spec: Spec, successor: Spec | undefined, { conventions }: SpecSettings): string | undefined {
  if (successor) return `superseded by ${successor.file}`;
  const status = isMarkdown(spec.file) ? statusOf(spec, conventions.statusSection) : "";
  return conventions.retiredStatus.test(status)
    ? clipped(status, 80)
    : isArchived(spec, conventions)
      ? "archived"
      : undefined;
}

async function scoresFor(snapshot: Snapshot, brief: Brief, { in: within, withCode }: SearchOptions) {
  const code = withCode ? (await import("../../ranking/code/search-code.js")).codeSearch(snapshot, within) : undefined;
  const seeds = toList(within).filter((seed) => !code?.isOnlyCode(seed));
  const scope =
    within === undefined ? searchScope(snapshot) : { near: new Map(), others: [...specsWithin(snapshot, seeds)] };
  warnOfBroken(snapshot);
  const { scores, successors } = await rankWork(snapshot, brief, scope);
  const ofCode = (await code?.scoresFor(brief, scores)) ?? [];
  return {
    scores: new Map<Spec | SourceFile, readonly Excerpt[]>([...scores, ...ofCode]),
    successors,
    hitOfCode: code?.hitOf,
  };
}

async function hitsFor(
  stated: Brief,
  consultant: Consultant | undefined,
  options: SearchOptions,
  settings: SpecSettings,
) {
  const { limit = 10 } = options;
  const snapshot = withOuterIds(takeSnapshot(settings));
  const brief = await helpedBy(consultant, snapshot, stated);
  const { scores, successors, hitOfCode } = await scoresFor(snapshot, brief, options);
  const shown = bestFirst(await withoutGuesses(snapshot, brief, scores))
    .filter(({ passage }) => isCited(passage) || (isMatch(passage) && scoreOf(passage) >= LEAST_SCORE))
    .slice(0, limit)
    .map(({ spec, passage }) => {
      const hit: Hit = {
        ...("isSource" in spec
          ? (hitOfCode as NonNullable<typeof hitOfCode>)(spec, passage)
          : {
              ...passageOf(spec, passage),
              ...present({ retired: retirementOf(spec, successors.get(spec), settings) }),
            }),
        score: passage.cited_by === undefined ? (passage.score ?? 0) : 1,
      };
      return { spec, lines: [hit], data: hit };
    });
  if (shown.length === 0) {
    const error = await nothingFound(brief.diff ? ["the diff"] : brief.work.queries, snapshot);
    if (error.code !== "NOTHING_FOUND" || (!brief.diff && termsOf(brief.work.queries.join(" ")).length === 0))
      throw error;
    settings.warn(error.message);
  }
  warnOfFrontMatter(
    snapshot,
    shown.flatMap(({ spec }) => ("isSource" in spec ? [] : spec)),
  );
  const hits = shown.map(({ data }) => data);

  return { result: { hits }, shown };
}

/** The passages that best match some words or a diff, the best first. With none, a warning says why. */
export async function searchSpecs(
  query: string | readonly string[],
  options: SearchOptions,
  configured: SpecSettings,
): Promise<{ hits: Hit[] }> {
  const settings = withSecretsMode(configured, options.secrets);
  const stated = briefOf([], readDiff(options, settings), readQueries(query, settings));
  const brief = withTerms(stated, readTerms(options.terms, settings));

  if (!isRanked(brief.work)) throw new IoriPromptError("USAGE", "a search needs some words, or a diff");
  return withRanker(options, settings, (consultant) =>
    withSecretsReported(settings, (masking) => hitsFor(brief, consultant, options, masking)),
  );
}
