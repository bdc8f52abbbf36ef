import { remember } from "../base/data.js";
import { globMatcher } from "../base/glob.js";
import type { Entry, Item, Section } from "../contracts/context.js";
import type { PriorityBasis } from "./priority.js";
import { prioritize, type SortedSpec } from "./priority.js";
import { GROUPS, isBackground, isNeighbour, meaningOf } from "./via.js";

/** An ordering as data. The last three are globs on `rule_id`, and the earlier glob goes first. */
export interface OrderingRules {
  /**
   * The order of neighbours at one distance. Seeds print first and attachments last.
   * @example ["req", "if", "data"]
   */
  roles?: readonly string[] | null;
  /**
   * Print these first in each spec, after its preamble. The rest keep their order.
   * @example ["llm_brief", "*summary"]
   */
  sections?: readonly string[] | null;
  /**
   * Under a budget, keep these before a spec's other sections.
   * @example ["*acceptance*"]
   */
  prefer?: readonly string[] | null;
  /**
   * Leave these out of neighbours. In a seed they are the first to go.
   * @example ["copyright"]
   */
  exclude?: readonly string[] | null;
}

const NONE = Number.MAX_SAFE_INTEGER;
const rankers = new WeakMap<readonly string[], (text: string) => number>();

/** Gives the place of the first glob that matches. Specs share few section names, so each is matched once. */
function ranker(globs: readonly string[] | null | undefined): (text: string) => number {
  if (!globs) return () => NONE;
  return remember(rankers, globs, () => {
    const matchers = globs.map(globMatcher);
    const ranks = new Map<string, number>();
    return (text) => {
      if (ranks.size > 10_000) ranks.clear();
      const found = remember(ranks, text, () => matchers.findIndex((matches) => matches(text)));
      return found < 0 ? NONE : found;
    };
  });
}

const groupOf = (item: Item) => GROUPS.indexOf(meaningOf(item).group);

/** The entries in the order in which the rules print them. Only a budget needs their `priority`, and for that gives its `basis`. */
export function applyRules(items: readonly Item[], rules: OrderingRules, basis?: PriorityBasis): Entry[] {
  const [role, first, exclude] = [ranker(rules.roles), ranker(rules.sections), ranker(rules.exclude)];
  const isExcluded = ({ rule_id, cited_by }: Section) => exclude(rule_id) !== NONE && cited_by === undefined;
  const place = ({ rule_id }: Section) => (rule_id === "preamble" ? -1 : first(rule_id));
  const byItem = (a: Item, b: Item) =>
    groupOf(a) - groupOf(b) || (isNeighbour(a) ? a.distance - b.distance || role(a.role) - role(b.role) : 0);

  const specs = items.toSorted(byItem).map((item) => {
    const sections = item.sections.filter((section) => !isBackground(item) || !isExcluded(section));
    return { item, sections: rules.sections ? sections.sort((a, b) => place(a) - place(b)) : sections };
  });
  const entries: Entry[] = [];
  if (!basis) {
    for (const { item, sections } of specs) for (const section of sections) entries.push({ item, section });
    return entries;
  }

  const prefer = ranker(rules.prefer);
  const priorities = prioritize(
    specs.map(({ item, sections }): SortedSpec => {
      const wanted = sections.filter((section) => !isExcluded(section)).sort((a, b) => a.index - b.index);
      const preferred = wanted.filter(({ rule_id }) => prefer(rule_id) !== NONE);
      preferred.sort((a, b) => prefer(a.rule_id) - prefer(b.rule_id));
      return { item, wanted, preferred, excluded: sections.filter(isExcluded) };
    }),
    basis,
  );
  return specs.flatMap(({ item, sections }) =>
    sections.map((section) => ({ item, section, ...priorities.get(section) })),
  );
}
