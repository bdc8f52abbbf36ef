// The code that a reviewer would open: what stands around each hunk, and then the definitions of the names that it uses.
import { groupBy } from "../../../core/base/data.js";
import type { FileChange } from "../../../core/diff/diff.js";
import { CODE_BOUNDS, CODE_WEIGHTS } from "../../../core/select/weights.js";
import { definitionsIn } from "../../code/names.js";
import { codePassagesOf } from "../../code/passages.js";
import { isTest, type Source } from "../../code/source-files.js";
import { type Block, holds, overlaps } from "../../documents/document.js";
import { blockOf, type Excerpt } from "../../documents/excerpts.js";
import type { Clues } from "./clues.js";
import type { FoundFile } from "./found-code.js";
import { definersOf, weightedNames } from "./signals.js";

export function codeForDiff(
  changes: ReadonlyMap<string, FileChange>,
  clues: Clues,
  sources: readonly Source[],
): FoundFile[] {
  const definitions = [...definersOf(sources, [...weightedNames(clues.own).keys()])].flatMap(([name, { defining }]) => {
    const homes = defining.filter(({ file }) => !isTest(file));
    return homes.length > CODE_BOUNDS.definitions
      ? []
      : homes.map((source) => ({ name, source, share: 1 / homes.length }));
  });
  const definedIn = groupBy(definitions, ({ source }) => [source]);

  return sources.flatMap((source) => {
    const hunks: readonly Block[] = changes.get(source.file)?.hunks ?? [];
    const defined = definedIn.get(source) ?? [];
    if (hunks.length + defined.length === 0) return [];
    const namesAt = ({ start_line, end_line }: Excerpt) =>
      defined.filter(({ name }) => {
        const line = definitionsIn(source).get(name) as number;
        return start_line <= line && line <= end_line;
      });
    const scoreOf = (passage: Excerpt) => {
      const block = blockOf(passage);
      // The diff shows it already.
      if (hunks.some((hunk) => holds(hunk, block))) return 0;
      if (hunks.some((hunk) => overlaps(hunk, block))) return isTest(source.file) ? CODE_WEIGHTS.test : 1;
      return CODE_WEIGHTS.usedByDiff * Math.max(0, ...namesAt(passage).map(({ share }) => share));
    };
    const passages = codePassagesOf(source).map((passage) => ({ ...passage, score: scoreOf(passage) }));
    const names = passages.flatMap((passage) => (passage.score > 0 ? namesAt(passage) : [])).map(({ name }) => name);
    const reasons = [...(hunks.length > 0 ? ["changed by the diff"] : []), ...names.map((name) => `defines ${name}`)];
    return { source, passages, reasons: reasons.slice(0, CODE_BOUNDS.reasons), isNamed: false };
  });
}
