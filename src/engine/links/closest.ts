// The requirements of other features that say most nearly the same thing. One of them may override the other.
import { groupBy, remember } from "../../core/base/data.js";
import { estimateTokens } from "../../core/base/text.js";
import { documentOf, textOfLines } from "../documents/document.js";
import { withoutReferences } from "../documents/references.js";
import type { Spec } from "../documents/spec.js";
import { mayBeLater } from "../record/feature-order.js";
import type { Requirement } from "../requirements/read-requirements.js";
import { requirementsOf } from "../requirements/requirement-index.js";
import { ownRetirementOf } from "../requirements/retired-specs.js";
import { perSnapshot, type Snapshot } from "../tree/snapshot.js";
import { matchTexts } from "../words/bm25.js";
import { queryOf } from "../words/query.js";
import { termsOf } from "../words/terms.js";
import { smallestInEach } from "./requirement-texts.js";
import { combine } from "./signals.js";
import { retirementOf } from "./states.js";

/** A query for one requirement. `more` is what else is known, such as the code that contradicts it. */
export interface ClosestQuery {
  readonly requirement: Requirement;
  readonly more?: string;
}

/** What the lines that frame a requirement in a prompt cost. */
const FRAME_TOKENS = 15;

const wordsOf = ({ spec, block }: Requirement) => textOfLines(documentOf(spec), block);

export const tokensOfRequirement = (requirement: Requirement): number =>
  estimateTokens("", wordsOf(requirement)) + FRAME_TOKENS;

const termsByRequirement = perSnapshot(() => new Map<Requirement, string[]>());

function termsOfRequirement(snapshot: Snapshot, requirement: Requirement): string[] {
  return remember(termsByRequirement(snapshot), requirement, () => {
    const { spec, block } = requirement;
    const heading = documentOf(spec).headings.findLast(({ start }) => start < block.start)?.text ?? "";
    return termsOf(withoutReferences(`${heading}\n${wordsOf(requirement)}`, snapshot.settings.conventions));
  });
}

const comparableOf = perSnapshot((snapshot) =>
  groupBy(
    smallestInEach(requirementsOf(snapshot)).filter((each) => !ownRetirementOf(snapshot, each)),
    ({ spec }) => [spec],
  ),
);

/** The requirements that are not retired, of the features on one side of a spec. Where the order is unknown, a feature is on both. */
export function requirementsBeside(snapshot: Snapshot, spec: Spec, side: "earlier" | "later"): Requirement[] {
  return [...comparableOf(snapshot)]
    .filter(([other]) => (side === "later" ? mayBeLater(snapshot, other, spec) : mayBeLater(snapshot, spec, other)))
    .flatMap(([, own]) => own.filter((each) => !retirementOf(snapshot, each)));
}

/** The queries take turns to add their next best match, until the tokens are used up. */
export function closestAmong(
  snapshot: Snapshot,
  queries: readonly ClosestQuery[],
  among: readonly Requirement[],
  tokens: number,
): Requirement[] {
  const textOfQuery = ({ requirement, more = "" }: ClosestQuery) =>
    `${withoutReferences(wordsOf(requirement), snapshot.settings.conventions)}\n${more}`;
  const terms = among.map((each) => termsOfRequirement(snapshot, each));
  const bySpec = groupBy([...among.keys()], (at) => [among[at]?.spec]);
  const ofSpecs = matchTexts(
    [...bySpec.values()].map((own) => own.flatMap((at) => terms[at] ?? [])),
    queryOf(queries.map((each) => ({ text: textOfQuery(each), weight: 1 }))),
  );
  const specScores = new Map([...bySpec.keys()].map((spec, at) => [spec, ofSpecs[at]?.score]));
  const turns = queries.flatMap((query) =>
    matchTexts(terms, queryOf([{ text: textOfQuery(query), weight: 1 }]))
      .flatMap(({ score: words }, at) =>
        words > 0 ? { at, score: combine({ words, contextWords: specScores.get(among[at]?.spec) }) } : [],
      )
      .sort((a, b) => b.score - a.score)
      .slice(0, tokens / FRAME_TOKENS)
      .map(({ at }, turn) => ({ requirement: among[at] as Requirement, turn })),
  );
  let left = tokens;
  return [...new Set(turns.sort((a, b) => a.turn - b.turn).map(({ requirement }) => requirement))].filter((each) => {
    const cost = tokensOfRequirement(each);
    const fits = cost <= left;
    if (fits) left -= cost;
    return fits;
  });
}
