// What an agent should hear about its change. To interrupt it takes better evidence than to list a requirement in a trace.
import { groupBy, hashOf } from "../../core/base/data.js";
import { clipped, oneLine } from "../../core/base/text.js";
import type { Diff } from "../../core/diff/diff.js";
import { documentOf, textOfLines } from "../documents/document.js";
import { placesOfDiff } from "../links/code-places.js";
import { gapsOfDiff } from "../links/diff-gaps.js";
import { guessesAndCitations, isJudgedElsewhere } from "../links/governing.js";
import { citedByTasks, traceLinksOf } from "../links/links.js";
import type { TraceGap } from "../links/result.js";
import { requirementState } from "../links/states.js";
import { tickedTasks } from "../links/tasks-of-diff.js";
import { isDirect, verdictsTouchedBy } from "../links/touched-verdicts.js";
import { withoutTrivialChanges } from "../links/trivial-changes.js";
import { withSecretsMode } from "../privacy/policy.js";
import { fullNameOf } from "../record/identity.js";
import { recordOf } from "../record/record-file.js";
import { verdictOf } from "../record/verdicts.js";
import type { Requirement } from "../requirements/read-requirements.js";
import { requirementsOf } from "../requirements/requirement-index.js";
import type { SpecSettings } from "../tree/settings.js";
import { takeSnapshot } from "../tree/snapshot.js";
import { readDiff } from "../work/read-diff.js";

const MOST = { verdicts: 5, citations: 3, guesses: 2, characters: 500 };
/** In a long function, a change that is more lines than this from a verdict's evidence is seldom about that requirement. */
const NEAR_LINES = 10;
/** A guess needs this share of the best score, and the changed lines must have this share of its words. */
const GUESS_SHARE = { score: 0.9, words: 0.3 };

export interface RemindedRequirement {
  readonly id: string;
  readonly place: string;
  /** Its name for `record_verdicts`. */
  readonly target: string;
  readonly text: string;
  /** The changed line, or the ticked task, that it is named for. */
  readonly at: string;
  readonly why: "changed" | "cited" | "guessed" | "finished";
  /** For `changed`, the definition that its verdict relies on. */
  readonly name: string;
  readonly sure: boolean;
  /** It was broken before this change. */
  readonly broken: boolean;
  /** The same reminder has the same key. After a new verdict, it has another. */
  readonly key: string;
}

export interface Reminder {
  readonly requirements: readonly RemindedRequirement[];
  /** The keys of the other verdicts that the change made stale. */
  readonly stale: readonly string[];
  readonly gaps: readonly TraceGap[];
}

/** `told` has the keys of what the agent has heard already. */
export function reminderFor(source: Uint8Array, told: ReadonlySet<string>, configured: SpecSettings): Reminder {
  // Nothing of the diff is passed on, so a key in it is no reason to fail.
  const settings = withSecretsMode(configured, "redact");
  const [snapshot, whole] = [takeSnapshot(settings), readDiff({ diff: source }, settings) as Diff];
  const diff = withoutTrivialChanges(snapshot, whole);
  const keyOf = (requirement: Requirement) =>
    `${requirement.spec.file} ${requirement.id} ${hashOf(verdictOf(snapshot, requirement)?.entry ?? null)}`;
  const rowOf = (
    requirement: Requirement,
    why: RemindedRequirement["why"],
    at: string,
    name = "",
  ): RemindedRequirement => {
    const { id, spec, block } = requirement;
    const text = oneLine(textOfLines(documentOf(spec), block)).replace(/^[-*#\s]+(?=\S)|\*\*/g, "");
    const broken = verdictOf(snapshot, requirement)?.entry.verdict === "broken";
    const place = `${spec.file}:${block.start + 1}`;
    return {
      id,
      place,
      target: fullNameOf(requirement),
      text: clipped(text, MOST.characters),
      at,
      why,
      name,
      sure: why !== "guessed",
      broken,
      key: keyOf(requirement),
    };
  };

  const touched = verdictsTouchedBy(snapshot, diff, true).filter(({ requirement }) => !told.has(keyOf(requirement)));
  const direct = touched
    .filter(({ watch, distance }) => watch.watch.role === "constant" || distance <= NEAR_LINES)
    .slice(0, MOST.verdicts);
  const watched = new Set(
    verdictsTouchedBy(snapshot, diff)
      .filter(isDirect)
      .map(({ requirement }) => requirement),
  );
  const matches = guessesAndCitations(snapshot, placesOfDiff(snapshot, diff)).filter(
    ({ requirement }) => !watched.has(requirement),
  );
  // A comment that lists many requirements is about the whole file.
  const byPlace = groupBy(
    matches.filter(({ isSure }) => isSure),
    ({ place }) => [place],
  );
  const cited = [...byPlace.values()]
    .flatMap((own) => (own.length > MOST.citations ? [] : own))
    .slice(0, MOST.verdicts);
  const guessed = (direct.length + cited.length + watched.size > 0 ? [] : matches)
    .filter(
      ({ score, overlap, requirement }) =>
        score >= GUESS_SHARE.score && overlap >= GUESS_SHARE.words && !isJudgedElsewhere(snapshot, requirement),
    )
    .slice(0, MOST.guesses);

  const ticked = tickedTasks(snapshot, whole);
  const finished = (recordOf(snapshot) ? ticked : []).flatMap((task) =>
    citedByTasks(snapshot, requirementsOf(snapshot), [task])
      .filter((each) => {
        if (requirementState(snapshot, each)) return false;
        const verdict = verdictOf(snapshot, each);
        return verdict?.isStale !== false || verdict.entry.by !== "agent";
      })
      .map((each) => rowOf(each, "finished", `${task.spec.file}:${task.place.start + 1}`)),
  );
  const rows = [
    ...direct.map(({ requirement, watch, line }) =>
      rowOf(requirement, "changed", `${watch.file}:${line}`, watch.watch.name),
    ),
    ...finished,
    ...[...cited, ...guessed].map(({ requirement, isSure, place }) =>
      rowOf(requirement, isSure ? "cited" : "guessed", `${place.file}:${place.line}`),
    ),
  ];
  const requirements = [...groupBy(rows, ({ key }) => (told.has(key) ? [] : [key])).values()].flatMap((alike) =>
    alike.slice(0, 1),
  );
  return {
    requirements,
    stale: touched
      .map(({ requirement }) => keyOf(requirement))
      .filter((key) => !requirements.some((each) => each.key === key)),
    gaps: gapsOfDiff(snapshot, whole, ticked, () => traceLinksOf(snapshot, requirementsOf(snapshot))),
  };
}
