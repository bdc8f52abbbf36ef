// The code that a reviewer would open: what stands around each hunk, and then the definitions of the names that it uses.

import { holds, overlaps } from "../../../core/base/blocks.js";
import { groupBy } from "../../../core/base/data.js";
import type { Diff } from "../../../core/diff/diff.js";
import { definitionsIn } from "../../code/names.js";
import { codePassagesOf } from "../../code/passages.js";
import { ASIDE_WEIGHT, isTest } from "../../code/source-files.js";
import { blockOf, type Excerpt } from "../../documents/excerpts.js";
import type { Spec } from "../../documents/spec.js";
import { citationsInCode, citingAmong } from "../../links/code-citations.js";
import { placesOfEdited } from "../../links/old-values.js";
import { editedRequirements } from "../../requirements/edited-requirements.js";
import type { Requirement } from "../../requirements/read-requirements.js";
import { hintFor } from "../../requirements/requirement-mentions.js";
import type { Tree } from "../../tree/tree.js";
import type { Clues } from "./clues.js";
import type { FoundFile } from "./found-code.js";
import { MOST_REASONS } from "./found-code.js";
import { definersOf, weightedNames } from "./signals.js";

/** A definition that a diff uses, where the code around its hunks is 1. */
const USED_WEIGHT = 0.5;
/** Where more files define a name of a diff, none is meant. */
const DEFINITIONS = 2;
/** The edited requirements whose code is looked for. */
const EDITED = 10;

export function codeForDiff(tree: Tree, diff: Diff, clues: Clues, sources: readonly Spec[]): FoundFile[] {
  const definitions = [...definersOf(sources, [...weightedNames(clues.own).keys()])].flatMap(([name, { defining }]) => {
    const homes = defining.filter(({ file }) => !isTest(file));
    return homes.length > DEFINITIONS ? [] : homes.map((source) => ({ name, source, share: 1 / homes.length }));
  });
  const changes = groupBy(diff.files, ({ file }) => [file]);
  const definedIn = groupBy(definitions, ({ source }) => [source]);

  // What builds or tests a requirement that the diff edits must be brought in line.
  const edited = editedRequirements(
    tree,
    diff.files.filter(({ isNew }) => !isNew),
  ).slice(0, EDITED);
  const citations =
    edited.length > 0
      ? citationsInCode(tree, citingAmong(tree, sources, hintFor(edited, tree.settings.conventions)), () => undefined)
      : [];
  const citedIn = (requirement: Requirement) =>
    citations.flatMap(({ source, mention, requirements }) =>
      requirements.includes(requirement) ? { file: source.file, line: mention.line } : [],
    );
  const placesOf = edited.length > 0 && placesOfEdited(tree, edited, diff, { citedIn });
  const stale = groupBy(
    edited.flatMap((each) => (placesOf ? placesOf(each) : []).map((place) => ({ ...place, id: each.id }))),
    ({ source }) => [source],
  );

  return sources.flatMap((source) => {
    const resting = stale.get(source) ?? [];
    const hunks = changes.get(source.file)?.at(-1)?.hunks ?? [];
    const defined = definedIn.get(source) ?? [];
    if (hunks.length + defined.length + resting.length === 0) return [];
    const namesAt = ({ start_line, end_line }: Excerpt) =>
      defined.filter(({ name }) => {
        const line = definitionsIn(source).get(name) as number;
        return start_line <= line && line <= end_line;
      });
    const scoreOf = (passage: Excerpt) => {
      const block = blockOf(passage);
      // The diff shows it already.
      if (hunks.some((hunk) => holds(hunk, block))) return 0;
      if (hunks.some((hunk) => overlaps(hunk, block))) return isTest(source.file) ? ASIDE_WEIGHT : 1;
      const ofEdited = resting.map(({ block: own, score, reasons }) =>
        overlaps(own, block) ? score * (reasons[0]?.startsWith("still") ? 1 : USED_WEIGHT) : 0,
      );
      return Math.max(0, ...ofEdited, ...namesAt(passage).map(({ share }) => USED_WEIGHT * share));
    };
    const passages = codePassagesOf(source).map((passage) => ({ ...passage, score: scoreOf(passage) }));
    const names = passages.flatMap((passage) => (passage.score > 0 ? namesAt(passage) : [])).map(({ name }) => name);
    const reasons = [
      ...(hunks.length > 0 ? ["changed by the diff"] : []),
      ...new Set(
        resting.map(({ id, kind, reasons: [first = ""] }) =>
          first.startsWith("still") ? first : `likely ${kind === "code" ? "builds" : "tests"} ${id}`,
        ),
      ),
      ...names.map((name) => `defines ${name}`),
    ];
    return { source, passages, reasons: reasons.slice(0, MOST_REASONS), isNamed: false };
  });
}
