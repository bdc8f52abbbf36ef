// The code that a reviewer would open: what stands around each hunk, and then the definitions of the names that it uses.

import { holds, overlaps } from "../../../core/base/blocks.js";
import { groupBy } from "../../../core/base/data.js";
import type { Diff } from "../../../core/diff/diff.js";
import { definitionsNamed } from "../../code/outline.js";
import { codePassagesOf } from "../../code/passages.js";
import { ASIDE_WEIGHT, isTest, type SourceFile } from "../../code/source-files.js";
import { blockOf, type Excerpt } from "../../documents/excerpts.js";
import { citationsInCode, citingAmong } from "../../links/code-citations.js";
import { placesOfEdited } from "../../links/old-values.js";
import type { Reason } from "../../links/reasons.js";
import { editedRequirements } from "../../requirements/edited-requirements.js";
import type { Requirement } from "../../requirements/read-requirements.js";
import { hintFor } from "../../requirements/requirement-mentions.js";
import type { Snapshot } from "../../tree/snapshot.js";
import { INDIRECT_WEIGHT } from "../../words/query.js";
import { definersOf, weightedNames } from "./clue-signals.js";
import type { Clues } from "./clues.js";
import type { FoundFile } from "./found-code.js";

/** Where more files define a name of a diff, none is meant. */
const DEFINITIONS = 2;
/** The edited requirements whose code is looked for. */
const EDITED = 10;

export function codeForDiff(snapshot: Snapshot, diff: Diff, clues: Clues, sources: readonly SourceFile[]): FoundFile[] {
  const definitions = [...definersOf(sources, [...weightedNames(clues.own).keys()])].flatMap(([name, { defining }]) => {
    const owners = defining.filter(({ file }) => !isTest(file));
    return owners.length > DEFINITIONS ? [] : owners.map((source) => ({ name, source, share: 1 / owners.length }));
  });
  const changes = groupBy(diff.files, ({ file }) => [file]);
  const definedIn = groupBy(definitions, ({ source }) => [source]);

  // What builds or tests a requirement that the diff edits must be brought in line.
  const edited = editedRequirements(
    snapshot,
    diff.files.filter(({ isNew }) => !isNew),
  ).slice(0, EDITED);
  const citations =
    edited.length > 0
      ? citationsInCode(
          snapshot,
          citingAmong(snapshot, sources, hintFor(edited, snapshot.settings.conventions)),
          () => undefined,
        )
      : [];
  const linksOf = (requirement: Requirement) =>
    citations.flatMap(({ source, mention, requirements }) =>
      requirements.includes(requirement) ? { file: source.file, line: mention.line, by: "cites" as const } : [],
    );
  const placesOf = edited.length > 0 && placesOfEdited(snapshot, edited, diff, { linksOf });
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
      defined.filter(({ name }) =>
        definitionsNamed(source, name).some(({ line }) => start_line <= line && line <= end_line),
      );
    const scoreOf = (passage: Excerpt) => {
      const block = blockOf(passage);
      // The diff shows it already.
      if (hunks.some((hunk) => holds(hunk, block))) return 0;
      if (hunks.some((hunk) => overlaps(hunk, block))) return isTest(source.file) ? ASIDE_WEIGHT : 1;
      const ofEdited = resting.map(({ block: own, score, reasons }) =>
        overlaps(own, block) ? score * (reasons[0]?.kind === "oldValue" ? 1 : INDIRECT_WEIGHT) : 0,
      );
      return Math.max(0, ...ofEdited, ...namesAt(passage).map(({ share }) => INDIRECT_WEIGHT * share));
    };
    const passages = codePassagesOf(source).map((passage) => ({ ...passage, score: scoreOf(passage) }));
    const names = passages.flatMap((passage) => (passage.score > 0 ? namesAt(passage) : [])).map(({ name }) => name);
    const reasons: Reason[] = [
      ...(hunks.length > 0 ? [{ kind: "inDiff" } as const] : []),
      ...resting.map(
        ({ id, kind, reasons: [first] }): Reason =>
          first?.kind === "oldValue" ? first : { kind: "likely", id, as: kind },
      ),
      ...names.map((name) => ({ kind: "defines", name }) as const),
    ];
    return { source, passages, reasons, isNamed: false };
  });
}
