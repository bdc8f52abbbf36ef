import { type Block, holds } from "../../core/base/blocks.js";
import { definitionIn } from "../documents/definitions.js";
import { documentOf } from "../documents/document.js";
import { placesOf } from "../documents/places.js";
import { ruleIdOf } from "../documents/rule-id.js";
import type { Spec } from "../documents/spec.js";
import type { Snapshot } from "../tree/snapshot.js";
import type { Citation } from "./citations.js";

/** The live spec that a delta changes. */
export function baseOf(snapshot: Snapshot, { file }: Spec): Spec | undefined {
  const base = snapshot.settings.conventions.deltaAt(file)?.base;
  return base === undefined ? undefined : snapshot.at(base);
}

/** Each requirement that a delta changes: its lines there, and the requirement as it stands in the base. */
export function changesIn(snapshot: Snapshot, delta: Spec): { lines: Block; citation: Citation }[] {
  const { conventions } = snapshot.settings;
  const [spec, places] = [baseOf(snapshot, delta), placesOf(delta)];
  if (!spec) return [];
  const sections = places.filter(
    ({ kind, words }) => kind === "heading" && conventions.deltaAt(delta.file)?.sections.test(ruleIdOf(words)),
  );
  return places.flatMap((lines) => {
    const anchor = /### (Requirement:[^`]+)/.exec(documentOf(delta).lines[lines.start] as string)?.[1]?.trim();
    if (!anchor || !sections.some((section) => holds(section, lines))) return [];
    const block = definitionIn(spec, { written: anchor, anchor }, conventions);
    return block ? { lines, citation: { spec, block, by: `${anchor}, which ${delta.id} changes` } } : [];
  });
}
