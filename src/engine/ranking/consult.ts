// Asks a ranker on behalf of one request, and believes nothing that it has not checked.

import { overlaps } from "../../core/base/blocks.js";
import { messageOf } from "../../core/base/error.js";
import { clipped, oneLine } from "../../core/base/text.js";
import type { Ranker } from "../../core/contracts/plugins.js";
import { LEAST_SCORE } from "../../core/select/work.js";
import { blockOf, type Excerpt } from "../documents/excerpts.js";
import { maskSecrets } from "../privacy/secrets.js";
import type { TextFile } from "../privacy/text-file.js";
import type { SpecSettings } from "../tree/settings.js";
import type { Brief } from "./brief.js";
import { rankedPassage, rankedWork } from "./ranker-view.js";
import { bestFirst, type Scores, scoreOf } from "./scores.js";
import type { Consultant } from "./with-ranker.js";

const RANKER = {
  /** What it is shown and how long it has, unless it or the user says otherwise. */
  passages: 120,
  /** The words that it may add. */
  terms: 40,
  termLength: 80,
};
/** The best passage that it was not shown comes this near to the worst that it was. */
const UNSHOWN_WEIGHT = 0.9;

class RankerFailure extends Error {}

async function inTime<Answer>(seconds: number, ask: (signal: AbortSignal) => Answer): Promise<unknown> {
  const control = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const late = new Promise((_, reject) => {
    const giveUp = () => {
      reject(new Error(`it timed out after ${seconds} s`));
      control.abort();
    };
    timer = setTimeout(giveUp, Math.min(seconds, 86_400) * 1000);
  });
  try {
    return await Promise.race([late, ask(control.signal)]);
  } catch (error) {
    throw new RankerFailure(messageOf(error));
  } finally {
    clearTimeout(timer);
  }
}

function checkedTerms(answer: unknown): string[] {
  if (!Array.isArray(answer) || answer.some((term) => typeof term !== "string"))
    throw new RankerFailure("its terms are not a list of texts");
  const terms = answer.map((term) => clipped(oneLine(term).trim(), RANKER.termLength)).filter(Boolean);
  return [...new Set(terms)].slice(0, RANKER.terms);
}

function checkedScores(answer: unknown, count: number): number[] {
  const scores = Array.isArray(answer) || ArrayBuffer.isView(answer) ? Array.from(answer as unknown[]) : undefined;
  if (scores?.length !== count)
    throw new RankerFailure(`it gave ${scores ? scores.length : "no list of"} scores for ${count} passages`);
  const wrong = scores.findIndex((score) => typeof score !== "number" || !(score >= 0 && score <= 1));
  if (wrong >= 0) throw new RankerFailure(`its score ${wrong + 1} is not a number from 0 to 1`);
  return scores as number[];
}

/** Brings scores that go up to `top` under `lowest`, and keeps over the least that counts those that it can. */
function keptUnder(lowest: number, top: number): (score: number) => number {
  const least = LEAST_SCORE;
  const most = lowest > least ? least + (lowest - least) * UNSHOWN_WEIGHT : lowest;
  return (score) =>
    top <= most || score <= least || most <= least
      ? Math.min(score, most)
      : least + ((score - least) * (most - least)) / (top - least);
}

const keyOf = ({ file }: TextFile, { start_line }: Excerpt) => `${start_line} ${file}`;
const rounded = (score: number) => Math.round(score * 1e4) / 1e4;

function consultantOf(ranker: Ranker, seconds: number, settings: SpecSettings): Consultant {
  const limit = ranker.limit ?? RANKER.passages;

  /** For each passage that was shown, its score before and after. */
  async function judge(scores: Scores<TextFile>, brief: Brief) {
    const isOwn = (spec: TextFile, passage: Excerpt) =>
      brief.work.kind === "task" &&
      brief.tasks.some((task) => task.spec === spec && task.blocks.some((block) => overlaps(block, blockOf(passage))));
    const shown = bestFirst(scores)
      .filter(({ spec, passage }) => passage.body !== "" && !isOwn(spec, passage))
      .filter(({ passage }) => passage.repeats === undefined || limit === Number.POSITIVE_INFINITY)
      .slice(0, limit);
    const passages = shown.map(({ spec, passage }) => rankedPassage(spec, passage));
    const before = passages.map(({ score }) => score);
    const work = rankedWork(brief, settings);
    const answer =
      shown.length > 0 ? await inTime(seconds, (signal) => ranker.score?.({ work, passages, signal })) : [];
    const after = checkedScores(answer, shown.length);
    return new Map(
      shown.map(({ spec, passage }, at) => [keyOf(spec, passage), { before: before[at], after: after[at] as number }]),
    );
  }

  return {
    name: ranker.name,
    seesAll: ranker.score !== undefined && limit === Number.POSITIVE_INFINITY,

    async terms(snapshot, brief) {
      if (!ranker.terms) return [];
      const languages = (await import("../tree/languages.js")).specLanguages(snapshot);
      const work = rankedWork(brief, settings);
      return inTime(seconds, (signal) => ranker.terms?.({ work, languages, signal })).then(checkedTerms);
    },

    async rescore(scores, brief) {
      if (!ranker.score) return scores;
      const verdict = await judge(scores, brief);
      if ([...verdict.values()].every(({ before, after }) => before === after)) return scores;
      const top = bestFirst(scores).find(
        ({ spec, passage }) => !passage.cited_by && !verdict.has(keyOf(spec, passage)),
      );
      const lowest = [...verdict.values()].reduce((least, { after }) => Math.min(least, after), 1);
      const lowered = keptUnder(lowest, top ? scoreOf(top.passage) : 0);
      const judged = (spec: TextFile, passage: Excerpt): Excerpt => {
        const { before, after } = verdict.get(keyOf(spec, passage)) ?? {};
        if (after === undefined) return { ...passage, score: rounded(lowered(scoreOf(passage))) };
        const { repeats: _, ...own } = passage;
        return after === before ? passage : { ...own, score: rounded(after), score_by_words: scoreOf(passage) };
      };
      return new Map([...scores].map(([spec, passages]) => [spec, passages.map((passage) => judged(spec, passage))]));
    },
  };
}

/** Runs some work with a ranker's help. If that fails at any step, the work starts again without it. */
export async function consulting<Result>(
  ranker: Ranker,
  seconds: number,
  settings: SpecSettings,
  work: (consultant?: Consultant) => Promise<Result>,
): Promise<Result> {
  try {
    return await work(consultantOf(ranker, seconds, settings));
  } catch (error) {
    if (!(error instanceof RankerFailure)) throw error;
    const why = clipped(oneLine(maskSecrets(error.message, settings).text), 600);
    settings.warn(`the ranker ${ranker.name} failed, so the passages are ranked by words alone: ${why}`);
    return work();
  }
}
