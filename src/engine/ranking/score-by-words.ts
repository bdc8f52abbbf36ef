import type { Block } from "../../core/base/blocks.js";
import { overlaps } from "../../core/base/blocks.js";
import { remember } from "../../core/base/data.js";
import { withoutEnding } from "../../core/base/names.js";
import type { Work } from "../../core/contracts/context.js";
import { headingText } from "../../core/select/sections.js";
import type { Excerpt } from "../documents/excerpts.js";
import { blockOf } from "../documents/excerpts.js";
import { aliasesOf, titleOf } from "../documents/identity.js";
import type { Spec } from "../documents/spec.js";
import type { Citation } from "../requirements/citations.js";
import type { Conventions } from "../toolkits/merge.js";
import type { PassageKind } from "../tree/text-kinds.js";
import { KIND_WEIGHTS, passageJudge, weightOfKind } from "../tree/text-kinds.js";
import type { Match, PassageTerms, SearchedFile } from "../words/bm25.js";
import { rank } from "../words/bm25.js";
import type { Query } from "../words/query.js";
import { termsOf } from "../words/terms.js";
import { type Scores, withCitation } from "./scores.js";

/** "Must" and "shall" are what the work is judged by. */
const NORMATIVE_WEIGHT = 1.25;

/** A spec to rank. */
export interface Candidate {
  readonly spec: Spec;
  readonly excerpts: readonly Excerpt[];
  /** Of the file as a whole. */
  readonly weight: number;
  readonly citations: readonly Citation[];
  /** The work's own lines. They are in the instruction already. */
  readonly own: readonly Block[];
}

const knownTerms = new WeakMap<Excerpt, PassageTerms>();
const knownKinds = new WeakMap<readonly Excerpt[], PassageKind[]>();

export function passageTermsOf(excerpt: Excerpt, previous: Excerpt | undefined): PassageTerms {
  const { heading, trail, table_header = "", body, level } = excerpt;
  return remember(knownTerms, excerpt, () => ({
    body: termsOf(body),
    headings: termsOf(trail.concat(heading, table_header).join("\n")),
    section: [...trail, headingText(heading)].filter(Boolean).slice(0, 2).join("\n"),
    continues: previous !== undefined && (heading === "" || level > previous.level || level > 3),
  }));
}

function searchedFile(
  { spec, excerpts, weight, citations, own }: Candidate,
  work: Work,
  conventions: Conventions,
): SearchedFile {
  const kinds = remember(knownKinds, excerpts, () => excerpts.map(passageJudge(spec, conventions)));
  const isCited = (excerpt: Excerpt) => citations.some(({ block }) => overlaps(block, blockOf(excerpt)));
  const weightOf = (excerpt: Excerpt, index: number) => {
    if (excerpt.body === "" || own.some((block) => overlaps(block, blockOf(excerpt)))) return 0;
    const isNormative = work.kind !== "question" && conventions.normativeWords.test(excerpt.body);
    return (
      weight *
      (isCited(excerpt) ? KIND_WEIGHTS.near : weightOfKind(kinds[index] as PassageKind)) *
      (isNormative ? NORMATIVE_WEIGHT : 1)
    );
  };
  return {
    name: termsOf(
      [...withoutEnding(spec.file).split("/").slice(-2), titleOf(spec), ...aliasesOf(spec, conventions.aliasKeys)].join(
        "\n",
      ),
    ),
    passages: excerpts.map((excerpt, index) => passageTermsOf(excerpt, excerpts[index - 1])),
    weights: excerpts.map(weightOf),
    cited: new Set(excerpts.flatMap((excerpt, index) => (isCited(excerpt) ? index : []))),
  };
}

/** Each candidate's passages with their scores, and with what cites them. */
export function scoreByWords(
  candidates: readonly Candidate[],
  query: Query,
  work: Work,
  conventions: Conventions,
): Scores {
  const matches = rank(
    candidates.map((candidate) => searchedFile(candidate, work, conventions)),
    query,
  );
  return new Map(
    candidates.map(({ spec, excerpts, citations }, place) => {
      const passages: readonly Excerpt[] = excerpts.map((excerpt, index) => {
        const { score, terms } = (matches[place] as Match[])[index] as Match;
        return { ...excerpt, score, ...(score > 0 && terms.length > 0 && { terms }) };
      });
      return [spec, citations.reduce(withCitation, passages)];
    }),
  );
}
