// The places that a model cites, held against the prompt that it had.

import { isAbsolute, posix } from "node:path";
import { pathFrom, realPathOf } from "../../core/files/paths.js";
import type { PromptBundle } from "../../core/generated/prompt-bundle.js";
import { prefixOf } from "../../engine/io/git/files.js";
import { type Cited, faultOf, fileMeant } from "../../prompt/replies/check-citations.js";
import { shownLinesOf } from "../../prompt/replies/shown-lines.js";

/** Where the project is. */
export interface RootPaths {
  readonly root: string;
  /** The way to the root from the top of the repository, with a last `/`. */
  readonly prefix: string;
}

export const rootPathsOf = (root: string): RootPaths => ({ root, prefix: prefixOf(root) });

/** Gives a place under its file's own name, or with why it is false. A model may also start a path at the top, or at `/`. */
export function citationChecker(bundle: PromptBundle, { root, prefix }: RootPaths) {
  const shown = shownLinesOf(bundle);
  return <Place extends Cited>(given: Place): { place: Place; fault?: string } => {
    const written = given.file.replace(/^file:\/\//, "");
    const fromRoot = isAbsolute(written)
      ? pathFrom(root, realPathOf(written) ?? written)
      : posix.relative(`/${prefix}`, `/${written}`);
    const checked = (isAbsolute(written) ? [fromRoot, written] : [written, fromRoot]).map((file) => {
      const place = { ...given, file: fileMeant(shown, file) ?? given.file };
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
