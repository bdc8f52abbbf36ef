// A prompt must show what holds today. So an overridden passage is marked, and brings the requirement that overrides it.
import { hasLine, overlaps } from "../../../core/base/blocks.js";
import { groupBy, present } from "../../../core/base/data.js";
import type { ContextItem, ContextSection } from "../../../core/generated/context-bundle.js";
import { LEAST_SCORE } from "../../../core/select/work.js";
import type { Task } from "../../documents/tasks.js";
import { isSettled, overridesOf, settledOverridesOf } from "../../record/overrides.js";
import type { Requirement } from "../../requirements/read-requirements.js";
import type { Snapshot } from "../../tree/snapshot.js";
import { requirementItems, type WantedRequirement } from "./requirement-items.js";

const linesOf = ({ start_line = 1, end_line = 0 }: ContextSection) => ({ start: start_line - 1, end: end_line });
const holdsRequirement = (file: string, section: ContextSection, { spec, block }: Requirement) =>
  spec.file === file && hasLine(linesOf(section), block.start + 1);

/** Makes sure that the items hold some requirements, with at least the given scores. */
export function withRequirements(
  snapshot: Snapshot,
  items: readonly ContextItem[],
  wanted: readonly WantedRequirement[],
  citedBy: string,
): ContextItem[] {
  const found = new Set<WantedRequirement>();
  const raised = items.map((item) => ({
    ...item,
    sections: item.sections.map((section) => {
      const own = wanted.filter(({ requirement }) => holdsRequirement(item.file, section, requirement));
      for (const each of own) found.add(each);
      const score = Math.max(section.score ?? 0, ...own.map((each) => each.score ?? 1));
      return own.length === 0 || section.score === undefined ? section : { ...section, score };
    }),
  }));
  const added = requirementItems(
    snapshot,
    wanted.filter((each) => !found.has(each)),
    citedBy,
  ).items;
  const idFor = ({ id, sections }: ContextItem) =>
    items.some((item) => item.id === id) ? `${id}:${sections[0]?.start_line}` : id;
  return [...raised, ...added.map((item) => ({ ...item, id: idFor(item), distance: 1 }))];
}

export function withOverriding(
  snapshot: Snapshot,
  items: readonly ContextItem[],
  tasks: readonly Task[],
): readonly ContextItem[] {
  const byFile = groupBy(overridesOf(snapshot).all.filter(isSettled), ({ earlier }) => [earlier.spec.file]);
  const overridesIn = (file: string, section: ContextSection) =>
    byFile.get(file)?.filter(({ earlier }) => holdsRequirement(file, section, earlier)) ?? [];
  if (!items.some(({ file }) => byFile.has(file))) return items;
  // A requirement that is the work itself stands in the prompt's focus, and in no section.
  const inFocus = (file: string) =>
    byFile
      .get(file)
      ?.filter(({ earlier }) =>
        tasks.some(({ spec, place }) => spec.file === file && overlaps(place, earlier.block)),
      ) ?? [];
  const focusOf = ({ file, focus }: ContextItem) =>
    focus &&
    [
      focus,
      ...inFocus(file).map(
        ({ later, extent }) =>
          `[${extent === "whole" ? "replaced" : "changed in part"} by ${later.id} at ${later.spec.file}:${later.block.start + 1}]`,
      ),
    ].join("\n");
  const ofFocus = items.flatMap(({ file }) => inFocus(file)).map(({ later }) => ({ requirement: later }));
  const wanted = items.flatMap(({ file, sections }) =>
    sections.flatMap((section) => {
      const { score, cited_by } = section;
      const first =
        score === undefined || cited_by !== undefined || score >= LEAST_SCORE ? overridesIn(file, section) : [];
      const chain = new Set(first.map(({ later }) => later));
      for (const each of chain) for (const { later } of settledOverridesOf(snapshot, each)) chain.add(later);
      return Array.from(chain, (requirement) => ({ requirement, score: cited_by === undefined ? score : undefined }));
    }),
  );
  return withRequirements(snapshot, items, [...ofFocus, ...wanted], "an override").map((item) => ({
    ...item,
    ...present({ focus: focusOf(item) }),
    sections: item.sections.map((section) => {
      const overridden = overridesIn(item.file, section).map(({ earlier, later, extent }) => ({
        line: earlier.block.start + 1,
        extent,
        by: { file: later.spec.file, line: later.block.start + 1 },
      }));
      return overridden.length > 0 ? { ...section, overridden } : section;
    }),
  }));
}
