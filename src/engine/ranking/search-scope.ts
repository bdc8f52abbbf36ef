// Which specs a piece of work is ranked among.

import { isWeak } from "../../core/select/via.js";
import type { Spec } from "../documents/spec.js";
import { allSpecs } from "../tree/linked-contracts.js";
import { ruleFiles, standingRules } from "../tree/rules.js";
import type { Snapshot } from "../tree/snapshot.js";
import type { Origin } from "../work/neighbours.js";

export interface SearchScope {
  /** Those that belong with the work, the nearest first. All are ranked. */
  readonly near: ReadonlyMap<Spec, Origin>;
  /** The rest. Only those that may rank are parsed. */
  readonly others: readonly Spec[];
}

export interface ScopeOptions {
  /** The seeds and their neighbours. */
  readonly chosen?: ReadonlyMap<Spec, Origin>;
  /** Which other specs may come. */
  readonly isWanted?: (spec: Spec) => boolean;
  /** The files that the work is on, where it must obey the standing rules. Else those are searched as any file is. */
  readonly ruledFiles?: readonly string[];
}

export function searchScope(snapshot: Snapshot, options: ScopeOptions = {}): SearchScope {
  const { chosen = new Map<Spec, Origin>(), isWanted = () => true, ruledFiles } = options;
  const rules = ruleFiles(snapshot).filter(isWanted);
  const isToolkit = ({ file }: Spec) => ruledFiles !== undefined && snapshot.settings.conventions.is.directions(file);
  const near = new Map([...chosen].filter(([spec, reason]) => !isWeak(reason) || !isToolkit(spec)));
  for (const rule of ruledFiles ? standingRules(snapshot, rules, ruledFiles) : []) {
    if (isWanted(rule) && isFoundOnly(near, rule)) near.set(rule, { via: "rule", distance: 1 });
  }
  const searched = [
    ...allSpecs(snapshot).filter((spec) => isWanted(spec) && !rules.includes(spec) && !isToolkit(spec)),
    ...(ruledFiles ? [] : rules),
  ];
  return { near, others: [...new Set(searched)].filter((spec) => !near.has(spec)) };
}

/** Nothing but a search or a weak link brings it. */
export const isFoundOnly = (near: SearchScope["near"], spec: Spec): boolean =>
  isWeak(near.get(spec) ?? { via: "mention" });
