// What an audit still has to ask, and the prompt of each call.
import { type DataMap, groupBy, sumOf } from "../../core/base/data.js";
import { withDefaults } from "../../core/contracts/with-defaults.js";
import type { RecordedVerdict } from "../../core/generated/audit.js";
import { isCode } from "../../core/select/via.js";
import { releaseParses } from "../../engine/code/parse-cache.js";
import { sourceNamed } from "../../engine/code/source-files.js";
import { closestAmong, requirementsBeside } from "../../engine/links/closest.js";
import { placeIn } from "../../engine/links/code-places.js";
import { requirementState } from "../../engine/links/states.js";
import { type AuditItem, contextOfCall } from "../../engine/queries/audit/call-context.js";
import { candidateFinder, candidatesHasher } from "../../engine/queries/audit/candidates.js";
import { type AuditScope, budgetOfCall } from "../../engine/queries/audit/plan.js";
import { fullNameOf, placeNamed } from "../../engine/record/identity.js";
import { settledOverridesOf } from "../../engine/record/overrides.js";
import { verdictOf } from "../../engine/record/verdicts.js";
import type { Requirement } from "../../engine/requirements/read-requirements.js";
import type { Snapshot } from "../../engine/tree/snapshot.js";
import type { PromptOptions } from "../workspace.js";
import type { Opened } from "./open.js";

export const VERDICTS = { preset: "default.audit", key: "verdicts", work: "audit" };

/** What a second look shows for each requirement: the tokens of later requirements, and the places of the first look. */
const SECOND_LOOK = { laterTokens: 1500, places: 3 };

export interface AuditCall {
  readonly items: readonly AuditItem[];
  readonly isSecond: boolean;
}

/** The requirements that need a verdict: new ones, stale ones, and unknown ones whose likely code has changed. */
export function dueAmong(snapshot: Snapshot, { requirements, counts }: AuditScope, again = false): Requirement[] {
  const counted = requirements.filter(counts);
  const unknown = counted.filter((each) => verdictOf(snapshot, each)?.entry.verdict === "unknown");
  const hashCandidates = candidatesHasher(snapshot, unknown);
  return counted.filter((requirement) => {
    const { entry, isStale } = verdictOf(snapshot, requirement) ?? {};
    if (again || isStale || !entry?.verdict || entry.second_look) return true;
    return entry.verdict === "unknown" && entry.candidates !== hashCandidates(requirement);
  });
}

/** The entry of a first look that is still waiting for its second. */
export function waitingEntryOf(snapshot: Snapshot, requirement: Requirement): RecordedVerdict | undefined {
  const status = verdictOf(snapshot, requirement);
  return status && !status.isStale && status.entry.second_look ? status.entry : undefined;
}

/** Makes the calls for any of the requirements that are due. */
export function callMaker(snapshot: Snapshot, due: readonly Requirement[]) {
  const candidatesOf = candidateFinder(snapshot, due);
  const knownLater = (requirement: Requirement) => settledOverridesOf(snapshot, requirement).map(({ later }) => later);

  /** For a broken one, the later requirements that are closest to it and to the code that contradicts it. */
  function withLater(requirement: Requirement, { does, evidence }: RecordedVerdict): AuditItem {
    const candidates = evidence.flatMap(({ file, line }) => {
      const source = sourceNamed(snapshot, file);
      return source ? { source, block: { start: line - 1, end: line } } : [];
    });
    const more = [does, ...candidates.map(({ source, block }) => placeIn(source, block).near)].join("\n");
    const among = requirementsBeside(snapshot, requirement.spec, "later").filter(
      (each) => !requirementState(snapshot, each),
    );
    const closest = closestAmong(snapshot, [{ requirement }, { requirement, more }], among, SECOND_LOOK.laterTokens);
    return {
      requirement,
      candidates: [...candidates, ...candidatesOf(requirement).slice(0, SECOND_LOOK.places)],
      later: [...knownLater(requirement), ...closest],
    };
  }

  return {
    /** Those for which no code was found are asked apart, so that the others' code is not taken for theirs. */
    first(requirements: readonly Requirement[]): AuditCall[] {
      releaseParses();
      const items = requirements.map((requirement) => ({
        requirement,
        candidates: candidatesOf(requirement),
        later: knownLater(requirement),
      }));
      return Array.from(groupBy(items, ({ candidates }) => [candidates.length > 0]).values(), (own) => ({
        items: own,
        isSecond: false,
      }));
    },
    second(entries: ReadonlyMap<Requirement, RecordedVerdict>): AuditCall {
      const unknown = [...entries.keys()].filter((each) => entries.get(each)?.verdict === "unknown");
      const byWords = candidateFinder(snapshot, unknown, (each) => entries.get(each)?.second_look?.join("\n") ?? "");
      const items = [...entries].map(([requirement, entry]) => {
        if (entry.verdict !== "unknown") return withLater(requirement, entry);
        const candidates = byWords(requirement).toSpliced(
          SECOND_LOOK.places,
          0,
          ...candidatesOf(requirement).slice(0, SECOND_LOOK.places),
        );
        return { requirement, candidates, later: knownLater(requirement) };
      });
      return { items, isSecond: true };
    },
  };
}

/** With `namesInFull`, the reply can be recorded without this prompt at hand. */
export async function promptOfCall(
  { snapshot, diff }: Opened,
  { items, isSecond }: AuditCall,
  options: PromptOptions,
  namesInFull = false,
) {
  const requirements = items.map(({ requirement }) => ({
    ...placeNamed(requirement),
    ...(namesInFull && { id: fullNameOf(requirement) }),
  }));
  const context = withDefaults(await contextOfCall(snapshot, items, diff));
  const fixed = sumOf(
    context.items.filter((item) => !isCode(item)).flatMap(({ sections }) => sections),
    ({ approx_tokens }) => approx_tokens,
  );
  const budget = budgetOfCall(items.length);
  const maxTokens = options.maxTokens ?? Math.max(budget, 2 * fixed + budget / 2);
  const own = {
    requirements,
    second_look: isSecond,
    has_later: items.some(({ later }) => later.length > 0),
    has_diff: diff !== undefined,
  };
  return {
    context,
    prompt: { ...options, inputs: { ...(options.inputs as DataMap), ...own }, maxTokens: Math.round(maxTokens) },
  };
}
