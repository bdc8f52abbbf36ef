// What an audit asks about, and with which code.

import { groupBy, sumOf } from "../../../core/base/data.js";
import { IoriPromptError } from "../../../core/base/error.js";
import type { Diff } from "../../../core/diff/diff.js";
import { bestMatches } from "../../links/governing.js";
import { type LikelyOptions, type LikelyPlace, likelyFinder } from "../../links/likely.js";
import { citedByTasks } from "../../links/links.js";
import { smallestOf } from "../../links/requirement-texts.js";
import { verdictsOf } from "../../links/verdicts.js";
import type { Requirement } from "../../requirements/read-requirements.js";
import { requirementsOf } from "../../requirements/requirement-index.js";
import { noRequirementsText } from "../../tasks/nothing-found.js";
import type { Snapshot } from "../../tree/snapshot.js";
import { INDIRECT_WEIGHT } from "../../words/query.js";
import { placesNamed, type Target, targetOf, targetOfDiff } from "../trace/targets.js";

/** The places of each kind that a call may have, the requirements of one call, and the best places of one that must fit. */
const BOUNDS = { code: 16, tests: 2, requirements: 5, core: 3, coreBytes: 20_000 };
/** A place under this share of the best one's score stays out. */
const LEAST_SCORE = 0.4;

/** One requirement, with the code to judge it by. */
export interface AuditItem {
  readonly requirement: Requirement;
  readonly places: readonly LikelyPlace[];
}

/** The smallest requirements of a target. For code or a diff, they are those that govern it. */
export function requirementsToAudit(
  snapshot: Snapshot,
  name: string | undefined,
  diff: Diff | undefined,
): Requirement[] {
  const all = requirementsOf(snapshot);
  const named = name === undefined ? undefined : placesNamed(snapshot, name);
  const target = named
    ? { requirements: [], places: named }
    : diff
      ? targetOfDiff(snapshot, all, diff)
      : targetOf(snapshot, all, name);
  const { requirements, places = [], tasks = [], specs }: Target = target;

  const files = new Set([...places.map(({ file }) => file), ...(diff?.files ?? []).map(({ file }) => file)]);
  const judged = [...verdictsOf(snapshot)].filter(
    ([, { evidence }]) => !named && evidence.some(({ file }) => files.has(file)),
  );
  const wanted = new Set([
    ...requirements.filter(({ block }) => block.end > block.start),
    ...bestMatches(snapshot, places).map(({ requirement }) => requirement),
    ...citedByTasks(snapshot, all, tasks),
    ...judged.map(([requirement]) => requirement),
  ]);
  if (wanted.size === 0 && specs) {
    throw new IoriPromptError("NOTHING_FOUND", noRequirementsText(snapshot, snapshot.specs.filter(specs)));
  }
  return [...groupBy([...wanted], ({ spec }) => [spec]).values()].flatMap((own) =>
    smallestOf(own).toSorted((a, b) => a.block.start - b.block.start),
  );
}

/** The code of each requirement. `wordsFor` gives the words that a model has asked for. */
export function inquiriesOn(
  snapshot: Snapshot,
  requirements: readonly Requirement[],
  options: Pick<LikelyOptions, "linksOf" | "wordsFor">,
): AuditItem[] {
  const placesOf = likelyFinder(snapshot, requirements, { ...options, most: BOUNDS.code });
  return requirements.map((requirement) => {
    const all = placesOf(requirement).filter(({ score, isSure }) => isSure || score >= LEAST_SCORE);
    const tests = all.filter(({ kind }) => kind === "test").slice(0, BOUNDS.tests);
    const places = [
      ...all.filter(({ kind }) => kind === "code"),
      ...tests.map((place) => ({ ...place, score: place.score * INDIRECT_WEIGHT })),
    ];
    return { requirement, places };
  });
}

const coreOf = ({ places }: AuditItem) => places.slice(0, BOUNDS.core).flatMap(({ passages }) => passages);

/** Requirements of one file share a call where they share some of their best code, and all of that still fits. */
export function callsOf(inquiries: readonly AuditItem[]): AuditItem[][] {
  return [...groupBy(inquiries, ({ requirement }) => [requirement.spec]).values()].flatMap((own) => {
    const calls: AuditItem[][] = [];
    for (const inquiry of own) {
      const core = coreOf(inquiry);
      const takes = (call: readonly AuditItem[]) => {
        const theirs = call.flatMap(coreOf);
        const isShared = core.some((passage) => theirs.includes(passage)) || core.length + theirs.length === 0;
        const bytes = sumOf([...new Set([...theirs, ...core])], ({ body }) => body.length);
        const isApart = call.every(({ requirement }) => requirement.id !== inquiry.requirement.id);
        return call.length < BOUNDS.requirements && isShared && isApart && bytes <= BOUNDS.coreBytes;
      };
      const call = calls.slice(-BOUNDS.requirements).findLast(takes);
      if (call) call.push(inquiry);
      else calls.push([inquiry]);
    }
    return calls;
  });
}
