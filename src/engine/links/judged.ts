// What every result says of a requirement: its state, its verdict and its overrides.
import { present } from "../../core/base/data.js";
import { placeNamed } from "../record/identity.js";
import { overridesOf, settledOverridesOf } from "../record/overrides.js";
import { verdictOf } from "../record/verdicts.js";
import type { FoundOverride } from "../record/written-overrides.js";
import type { Requirement } from "../requirements/read-requirements.js";
import type { Snapshot } from "../tree/snapshot.js";
import type { Judged } from "./result.js";
import { requirementState } from "./states.js";

export function judgedFields(snapshot: Snapshot, requirement: Requirement): Judged {
  const [mark, status, { byEarlier, byLater }] = [
    requirementState(snapshot, requirement),
    verdictOf(snapshot, requirement),
    overridesOf(snapshot),
  ];
  const linksTo = (end: "later" | "earlier", all: readonly FoundOverride[] | undefined) =>
    all?.map((each) => ({ ...placeNamed(each[end]), extent: each.extent, by: each.by }));
  const isReplaced = settledOverridesOf(snapshot, requirement).some(({ extent }) => extent === "whole");
  const entry = isReplaced && status?.entry.verdict !== "superseded" ? undefined : status?.entry;
  const isStale = !isReplaced && status?.isStale;
  return present({
    state: mark?.state,
    state_because: mark?.why,
    verdict: isReplaced ? ("superseded" as const) : entry?.verdict,
    by: entry?.verdict && (entry.by ?? "model"),
    does: entry?.verdict && entry.does,
    stale: isStale || undefined,
    stale_because: isStale ? status.staleBecause : undefined,
    accepted: entry && status?.accepted,
    overridden_by: linksTo("later", byEarlier.get(requirement)),
    overrides: linksTo("earlier", byLater.get(requirement)),
  });
}
