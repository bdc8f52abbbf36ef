// What the stages of a ranking hand on. None of them changes it: each returns a new one.

import { overlaps } from "../../core/base/blocks.js";
import { utf8Length } from "../../core/base/text.js";
import { LEAST_SCORE } from "../../core/select/work.js";
import { blockOf, type Excerpt } from "../documents/excerpts.js";
import type { Spec } from "../documents/spec.js";
import type { Citation } from "../requirements/citations.js";

/** Of a longer section that is cited, only the best passages are, up to this size. */
const CITED_BYTES = 6000;

/** The passages of each spec that was ranked, in the order of its file. */
export type Scores<File = Spec> = ReadonlyMap<File, readonly Excerpt[]>;

export const scoreOf = ({ score = 0 }: Excerpt): number => score;
export const isCited = ({ cited_by }: Excerpt): boolean => cited_by !== undefined;

/** It is cited, it has a word of the work, or a ranker says that it serves the work. */
export const isMatch = (passage: Excerpt): boolean =>
  isCited(passage) ||
  passage.terms !== undefined ||
  (passage.score_by_words !== undefined && scoreOf(passage) >= LEAST_SCORE);

/** The scores, with one spec's passages as `change` gives them. */
export function revised(
  scores: Scores,
  spec: Spec,
  change: (passages: readonly Excerpt[]) => readonly Excerpt[],
): Scores {
  const passages = scores.get(spec);
  return passages ? new Map(scores).set(spec, change(passages)) : scores;
}

/** The passage with at least this score, unless it is empty or a copy of another. */
export function raisedTo(passage: Excerpt, score: number): Excerpt {
  const canRise = passage.body !== "" && passage.repeats === undefined;
  return canRise ? { ...passage, score: Math.max(scoreOf(passage), score) } : passage;
}

/** The passages, with those marked that a citation names: its first, and of a long section then the best. */
export function withCitation(passages: readonly Excerpt[], { block, by }: Citation): readonly Excerpt[] {
  const [first, ...rest] = passages.filter((passage) => passage.body !== "" && overlaps(block, blockOf(passage)));
  if (!first) return passages;
  const cited = new Set([first]);
  let bytes = utf8Length(first.body);
  for (const passage of rest.sort((a, b) => scoreOf(b) - scoreOf(a))) {
    bytes += utf8Length(passage.body);
    if (bytes <= CITED_BYTES) cited.add(passage);
  }
  return passages.map((passage) => (cited.has(passage) && !isCited(passage) ? { ...passage, cited_by: by } : passage));
}

/** All passages with their specs: the cited, and then by score. Ties keep the order of the specs. */
export function bestFirst<File>(scores: Scores<File>): { spec: File; passage: Excerpt }[] {
  return [...scores]
    .flatMap(([spec, passages]) => passages.map((passage) => ({ spec, passage })))
    .sort((a, b) => Number(isCited(b.passage)) - Number(isCited(a.passage)) || scoreOf(b.passage) - scoreOf(a.passage));
}
