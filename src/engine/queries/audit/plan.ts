// What an audit asks about, and with which code.

import { groupBy, sumOf } from "../../../core/base/data.js";
import { IoriPromptError, lines } from "../../../core/base/error.js";
import type { Diff } from "../../../core/diff/diff.js";
import { bestGovernors } from "../../links/governing.js";
import type { LikelyOptions, LikelyPlace } from "../../links/likely.js";
import { likelyFinder } from "../../links/likely.js";
import { citedByTasks } from "../../links/links.js";
import { smallestOf } from "../../links/profiles.js";
import { verdictsOf } from "../../links/verdicts.js";
import type { Requirement } from "../../requirements/read-requirements.js";
import { requirementsOf } from "../../requirements/requirement-index.js";
import { whyNoRequirements } from "../../tasks/nothing-found.js";
import type { Tree } from "../../tree/tree.js";
import type { Target } from "../trace/targets.js";
import { placesNamed, targetOf, targetOfDiff } from "../trace/targets.js";

/** The places of each kind that a call may have, the requirements of one call, and the best places of one that must fit. */
const BOUNDS = { code: 16, tests: 2, requirements: 5, core: 3, coreBytes: 20_000 };
/** A test says what was meant, and the code what is so. A place under the least share of the best one's score stays out. */
const WEIGHTS = { test: 0.6, least: 0.4 };

/** One requirement, with the code to judge it by. */
export interface Inquiry {
  readonly requirement: Requirement;
  readonly places: readonly LikelyPlace[];
}

/** The smallest requirements of a target. For code or a diff, they are those that govern it. */
export function requirementsToAudit(tree: Tree, name: string | undefined, diff: Diff | undefined): Requirement[] {
  const all = requirementsOf(tree);
  const named = name === undefined ? undefined : placesNamed(tree, name);
  const target = named
    ? { requirements: [], places: named }
    : diff
      ? targetOfDiff(tree, all, diff)
      : targetOf(tree, all, name);
  const { requirements, places = [], tasks = [], specs }: Target = target;

  const files = new Set([...places.map(({ file }) => file), ...(diff?.files ?? []).map(({ file }) => file)]);
  const judged = [...verdictsOf(tree)].filter(
    ([, { evidence }]) => !named && evidence.some(({ file }) => files.has(file)),
  );
  const wanted = new Set([
    ...requirements.filter(({ block }) => block.end > block.start),
    ...bestGovernors(tree, places).map(({ requirement }) => requirement),
    ...citedByTasks(tree, all, tasks),
    ...judged.map(([requirement]) => requirement),
  ]);
  if (wanted.size === 0 && specs) {
    const hints = whyNoRequirements(tree, tree.specs.filter(specs));
    throw new IoriPromptError("NOTHING_FOUND", lines("no requirements were found, so no audit was had", ...hints));
  }
  return [...groupBy([...wanted], ({ spec }) => [spec]).values()].flatMap((own) =>
    smallestOf(own).toSorted((a, b) => a.block.start - b.block.start),
  );
}

/** The code of each requirement. `wordsFor` gives the words that a model has asked for. */
export function inquiriesOn(
  tree: Tree,
  requirements: readonly Requirement[],
  options: Pick<LikelyOptions, "citedIn" | "wordsFor">,
): Inquiry[] {
  const placesOf = likelyFinder(tree, requirements, { ...options, most: BOUNDS.code });
  return requirements.map((requirement) => {
    const all = placesOf(requirement).filter(({ score }) => score >= WEIGHTS.least);
    const tests = all.filter(({ kind }) => kind === "test").slice(0, BOUNDS.tests);
    const places = [
      ...all.filter(({ kind }) => kind === "code"),
      ...tests.map((place) => ({ ...place, score: place.score * WEIGHTS.test })),
    ];
    return { requirement, places };
  });
}

const coreOf = ({ places }: Inquiry) => places.slice(0, BOUNDS.core).flatMap(({ passages }) => passages);

/** Requirements of one file share a call where they share some of their best code, and all of that still fits. */
export function callsOf(inquiries: readonly Inquiry[]): Inquiry[][] {
  return [...groupBy(inquiries, ({ requirement }) => [requirement.spec]).values()].flatMap((own) => {
    const calls: Inquiry[][] = [];
    for (const inquiry of own) {
      const core = coreOf(inquiry);
      const takes = (call: readonly Inquiry[]) => {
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
