// The places that a model cites, held against the prompt that it had.

import { isAbsolute, posix } from "node:path";
import { pathFrom, realPathOf } from "../../core/files/paths.js";
import type { PromptBundle } from "../../core/generated/prompt-bundle.js";
import { prefixOf } from "../../engine/io/git/files.js";
import { type Cited, faultOf, fileMeant, linesWithQuote } from "../../prompt/replies/check-citations.js";
import { shownLinesOf } from "../../prompt/replies/shown-lines.js";

/** Where the project is. */
export interface RootPaths {
  readonly root: string;
  /** The way to the root from the top of the repository, with a last `/`. */
  readonly prefix: string;
}

export const rootPathsOf = (root: string): RootPaths => ({ root, prefix: prefixOf(root) });

/** The paths from the project root that a cited path may mean. A model may also start one at the top of the repository, or at `/`. */
export function pathsMeant(given: string, { root, prefix }: RootPaths): string[] {
  const written = given.trim().replace(/^file:\/\//, "");
  return isAbsolute(written)
    ? [pathFrom(root, realPathOf(written) ?? written), written]
    : [written, posix.relative(`/${prefix}`, `/${written}`)];
}

/** Gives a place under its file's own name, or with why it is false. A wrong line is corrected if the quote was shown only once. */
export function citationChecker(bundle: PromptBundle, paths: RootPaths) {
  const shown = shownLinesOf(bundle);
  return <Place extends Cited>(given: Place): { place: Place; fault?: string } => {
    const checked = pathsMeant(given.file, paths).map((written) => {
      const file = fileMeant(shown, written) ?? given.file;
      const [line = given.line, rival] = given.quote
        ? linesWithQuote(shown.get(file) ?? new Map(), given.line, given.quote)
        : [];
      const place = { ...given, file, line: rival ? given.line : line };
      const fault = faultOf(shown, place);
      return { place, fault: fault && `${given.file}:${given.line}: ${fault}` };
    });
    return (
      checked.find(({ fault }) => !fault) ??
      checked.find(({ place }) => shown.has(place.file)) ??
      (checked[0] as (typeof checked)[number])
    );
  };
}
