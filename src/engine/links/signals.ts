// The one scorer between a text and a piece of code. It serves a requirement that looks for its code, a line that looks for
// its requirement, and a task that looks for the files to change.
import { nameOf, stemOf, withoutEnding } from "../../core/base/names.js";
import { CODE_CONVENTIONS } from "../code/conventions.js";
import { INDIRECT_WEIGHT } from "../words/query.js";

/** Each is from 0 to 1. The text's context is what was written around it: its tasks, its design or its feature. */
export interface Signals {
  /** The code cites the text, or a verdict cites the code. */
  readonly cited?: number;
  /** The text names the file or a definition in it. */
  readonly named?: number;
  /** The text and these lines share words. */
  readonly words?: number;
  /** The larger units share words: the whole file, or the whole feature. */
  readonly broadWords?: number;
  /** The file was changed together with the text's feature. */
  readonly changedTogether?: number;
  readonly contextNamed?: number;
  readonly contextWords?: number;
  readonly changedLately?: number;
}

/** A link that somebody wrote down outweighs the guesses. */
const CITED_WEIGHT = 4;

/** A plain sum, because weights that were fitted to some repositories did worse on others. Indirect evidence counts half. */
export function combine(signals: Signals): number {
  const { cited = 0, named = 0, words = 0, broadWords = 0, changedTogether = 0 } = signals;
  const { contextNamed = 0, contextWords = 0, changedLately = 0 } = signals;
  const indirect = contextNamed + contextWords + changedLately;
  return CITED_WEIGHT * cited + named + words + broadWords + changedTogether + INDIRECT_WEIGHT * indirect;
}

/** How surely a text names a file: fully by its name or path, and by half as a class or a module has it. */
export function namingOf(has: (name: string) => boolean, file: string): number {
  const [name, stem, tail] = [nameOf(file), stemOf(file), file.split("/").slice(-2).join("/")];
  if (CODE_CONVENTIONS.plainStems.test(stem)) return Number(has(tail));
  if (!has(stem)) return 0;
  return has(name) || has(tail) ? 1 : /[a-z][A-Z_-]./.test(stem) ? INDIRECT_WEIGHT : 0;
}

/** Every name of a file that a text may hold. */
export function fileNamesIn(text: string): Set<string> {
  const paths = new Set(text.match(/[\w.-]*\w(?:\/[\w.-]*\w)*/g));
  return new Set(
    [...paths].flatMap((path) => [
      path.split("/").slice(-2).join("/"),
      ...path.split("/").flatMap((name) => [name, withoutEnding(name)]),
    ]),
  );
}
