// Turns one verdict of a reply into an entry of the record. A model's reply and an agent's both come through here.
import { hasLine } from "../../core/base/blocks.js";
import { present, remember } from "../../core/base/data.js";
import { clipped } from "../../core/base/text.js";
import type { RecordedOverride, RecordedVerdict } from "../../core/generated/audit.js";
import type { Spec } from "../../engine/documents/spec.js";
import { requirementsBeside } from "../../engine/links/closest.js";
import { requirementState } from "../../engine/links/states.js";
import { maskQuotes } from "../../engine/privacy/shown-text.js";
import { candidatesHasher } from "../../engine/queries/audit/candidates.js";
import { mayBeLater } from "../../engine/record/feature-order.js";
import { hasWords, recordedNameOf, wordsHashOf } from "../../engine/record/identity.js";
import { watchesFor } from "../../engine/record/make-watches.js";
import { settledOverridesOf } from "../../engine/record/overrides.js";
import { recordOf } from "../../engine/record/record-file.js";
import { verdictOf } from "../../engine/record/verdicts.js";
import type { Requirement } from "../../engine/requirements/read-requirements.js";
import { requirementsIn } from "../../engine/requirements/requirement-index.js";
import type { Snapshot } from "../../engine/tree/snapshot.js";
import { evidenceChecker } from "./evidence.js";
import type { RecordChange } from "./keeper.js";
import type { GivenVerdict } from "./result.js";

const MOST = { searchWords: 8, characters: 1000 };

export interface Judgement {
  readonly requirement: Requirement;
  readonly entry: RecordedVerdict;
  readonly overrides: readonly RecordedOverride[];
  /** Why the verdict was not taken as it was given. The entry then holds what can safely be said instead. */
  readonly fault?: string;
}

export const changeOf = (judgements: readonly Judgement[]): RecordChange => ({
  verdicts: new Map(judgements.map(({ requirement, entry }) => [requirement, entry])),
  overrides: judgements.flatMap(({ overrides }) => overrides),
});

/** Of two verdicts on one requirement in one reply, the worse one counts. */
export const worstOf = <Given extends Pick<GivenVerdict, "verdict">>(all: readonly Given[]): Given | undefined =>
  all.find(({ verdict }) => verdict === "broken") ?? all.find(({ verdict }) => verdict === "unknown") ?? all[0];

/** The requirement at a cited line of a spec. */
export function requirementAt(
  snapshot: Snapshot,
  { file, line }: { file: string; line: number },
): Requirement | undefined {
  const spec = snapshot.at(file.replace(/^\.\//, ""));
  return spec && requirementsIn(snapshot, spec).findLast(({ block }) => hasLine(block, line));
}

/** A wrong override hides a real fault, so the later requirement must be one that holds today. */
function checkLater(
  snapshot: Snapshot,
  earlier: Requirement,
  place: { file: string; line: number },
): Requirement | string {
  const [later, name] = [requirementAt(snapshot, place), `${place.file}:${place.line}`];
  if (!later) return `no requirement stands at ${name}`;
  if (!mayBeLater(snapshot, later.spec, earlier.spec)) return `${name} is not of a later feature`;
  const mark = requirementState(snapshot, later);
  if (mark) return `${name} is ${mark.state}, because ${mark.why}`;
  const isRejected = recordOf(snapshot)?.overrides.some(
    (each) => each.by === "rejected" && hasWords(later, each.later.words) && hasWords(earlier, each.earlier.words),
  );
  return isRejected ? `a person has decided that ${name} does not override it` : later;
}

/** `requirements` are all that may be judged. */
export function judgeFor(snapshot: Snapshot, requirements: readonly Requirement[], by: "model" | "agent") {
  const [checkEvidence, hashCandidates] = [evidenceChecker(snapshot), candidatesHasher(snapshot, requirements)];
  const withLater = new Map<Spec, boolean>();
  const hasLater = ({ spec }: Requirement) =>
    remember(withLater, spec, () => requirementsBeside(snapshot, spec, "later").length > 0);

  /** `first` is the entry of the first look, if this is the second. */
  return (requirement: Requirement, given: GivenVerdict, first?: RecordedVerdict): Judgement => {
    const status = verdictOf(snapshot, requirement);
    const last = first ?? (status?.isStale ? undefined : status?.entry);

    const claims = given.verdict !== "unknown" && given.verdict !== "not_code";
    const evidence = claims
      ? checkEvidence(requirement, given.verdict, given.evidence ?? [])
      : { cited: [], fault: undefined };
    const checked = (claims ? (given.overridden_by ?? []) : []).map((place) =>
      checkLater(snapshot, requirement, place),
    );
    const later = checked.filter((each) => typeof each !== "string");
    const ofOverride =
      checked.find((each) => typeof each === "string") ??
      (given.verdict === "superseded" && later.length === 0
        ? '"superseded" needs the later requirement under "overridden_by"'
        : undefined);
    const fault = evidence.fault ?? ofOverride;
    // If the code contradicts it and no later requirement explains that, it is broken.
    const verdict = evidence.fault
      ? "unknown"
      : ofOverride && given.verdict === "superseded"
        ? "broken"
        : given.verdict;
    // Not to find the code is no reason to forget a verdict that still holds.
    if (verdict === "unknown" && last && last.evidence.length > 0)
      return { requirement, entry: { ...last, second_look: undefined }, overrides: [], fault };

    const files = [requirement.spec, ...evidence.cited.map(({ source }) => source)];
    const masked = (text = "") => clipped(maskQuotes(text, files, snapshot.settings), MOST.characters);
    const does = masked(
      fault ? `The verdict "${given.verdict}" was not taken (${fault}). ${given.does ?? ""}` : given.does,
    );
    const name = recordedNameOf(snapshot, requirement);
    const extent = verdict === "superseded" ? "whole" : "part";
    const overriding = fault ? [] : later;
    const partly = [
      ...settledOverridesOf(snapshot, requirement).map((each) => each.later),
      ...(extent === "part" ? overriding : []),
    ];
    const search = (given.search ?? []).slice(0, MOST.searchWords).map(masked);
    // Each of the two kinds of second look happens once, so an unknown that turns out broken gets both.
    const needsLook =
      verdict === "unknown" ? search.length > 0 : verdict === "broken" && later.length === 0 && hasLater(requirement);
    const entry: RecordedVerdict = {
      ...name,
      verdict,
      by,
      demands: masked(given.demands),
      does,
      ...present({
        second_look:
          needsLook && !(last?.second_look && last.verdict === verdict)
            ? verdict === "unknown"
              ? search
              : []
            : undefined,
        candidates: verdict === "unknown" ? hashCandidates(requirement) : undefined,
        judged_with: partly.length > 0 ? [...new Set(partly.map(wordsHashOf))] : undefined,
      }),
      ...watchesFor(snapshot, evidence.fault ? [] : evidence.cited),
    };
    const overrides = overriding.map(
      (each): RecordedOverride => ({
        later: recordedNameOf(snapshot, each),
        earlier: name,
        extent,
        why: does,
        by: "audit",
      }),
    );
    return { requirement, entry, overrides, fault };
  };
}
