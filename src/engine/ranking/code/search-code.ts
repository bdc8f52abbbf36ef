import { resolve } from "node:path";
import { toList } from "../../../core/base/data.js";
import { stemOf } from "../../../core/base/names.js";
import { isInside, pathFrom } from "../../../core/files/paths.js";
import { shownPassage } from "../../code/passages.js";
import { type SourceFile, sourcesOf } from "../../code/source-files.js";
import type { Excerpt } from "../../documents/excerpts.js";
import { describeReasons } from "../../links/reasons.js";
import type { Snapshot } from "../../tree/snapshot.js";
import type { Brief } from "../brief.js";
import { bestFirst, type Scores, scoreOf } from "../scores.js";
import { findCode } from "./find-code.js";

/** The code's side of `search`. `within` are the paths that it is kept to. */
export function codeSearch(snapshot: Snapshot, within: string | readonly string[] | undefined) {
  const { root, bases } = snapshot.settings;
  const isIn = (path: string, file: string) => bases.some((base) => isInside(resolve(base, path), resolve(root, file)));
  const sources = sourcesOf(snapshot).sources.filter(
    ({ file }) => within === undefined || toList(within).some((path) => isIn(path, file)),
  );
  return {
    isOnlyCode: (path: string) =>
      sources.some(({ file }) => isIn(path, file)) &&
      !bases.some((base) => snapshot.below(pathFrom(root, resolve(base, path))).length > 0),

    hitOf(source: SourceFile, passage: Excerpt) {
      const { file } = source;
      const { trail, start_line, end_line, body } = shownPassage(source, passage);
      return { id: file, file, heading: trail.join(" > ") || stemOf(file), start_line, end_line, text: body };
    },
    /** As with the specs, each score is a share of the best one. */
    async scoresFor(brief: Brief, ofSpecs: Scores): Promise<Scores<SourceFile>> {
      const found = await findCode(snapshot, brief, ofSpecs, new Set(), sources);
      const files = found.filter(({ source }) => sources.includes(source));
      const scores = new Map(files.map(({ source, passages }) => [source, passages]));
      const first = bestFirst(scores)[0]?.passage;
      // A ranker's scores are on one scale already.
      const best = (first?.score_by_words === undefined && first?.score) || 1;
      return new Map(
        files.map(({ source, passages, reasons }) => [
          source,
          passages.map((passage) => ({
            // What stands around a diff's hunks is found with no word.
            ...(brief.diff && { terms: describeReasons(reasons).slice(0, 3) }),
            ...passage,
            score: Math.round((1e4 * scoreOf(passage)) / best) / 1e4,
          })),
        ]),
      );
    },
  };
}
