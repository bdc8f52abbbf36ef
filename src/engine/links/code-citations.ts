import { groupBy, lazily, remember } from "../../core/base/data.js";
import { cleanText } from "../../core/base/text.js";
import { CODE_CONVENTIONS } from "../code/conventions.js";
import type { Spec } from "../documents/spec.js";
import type { Requirement } from "../requirements/read-requirements.js";
import type { Meant, Surroundings } from "../requirements/requirement-index.js";
import { meaningFinder, requirementsOf } from "../requirements/requirement-index.js";
import type { Mention } from "../requirements/requirement-mentions.js";
import { mentionsIn } from "../requirements/requirement-mentions.js";
import type { SpecSettings } from "../tree/settings.js";
import type { Tree } from "../tree/tree.js";

/** A line of code that cites requirements. */
export interface CodeCitation extends Meant {
  readonly source: Spec;
  readonly mention: Mention;
}

const finders = new WeakMap<SpecSettings, ReturnType<typeof meaningFinder>>();

/** `homesOf` gives the features that have had to do with a file, and `more` are requirements that no spec has any longer. */
export function citationsInCode(
  tree: Tree,
  sources: readonly Spec[],
  hint: RegExp,
  homesOf: (file: string) => Surroundings["homes"],
  more: readonly Requirement[] = [],
): CodeCitation[] {
  const finderOf = () => meaningFinder(tree, [...requirementsOf(tree), ...more]);
  const meaningOf = lazily(() => (more.length > 0 ? finderOf() : remember(finders, tree.settings, finderOf)));
  return sources.flatMap((source) => {
    const text = CODE_CONVENTIONS.prose.test(source.file) ? "" : cleanText(source.bytes.toString());
    const mentions = mentionsIn(text, hint, tree.settings.conventions);
    const surroundings = { text, homes: mentions.length > 0 ? homesOf(source.file) : undefined };
    return [...groupBy(mentions, ({ line }) => [line]).values()].flatMap((beside) =>
      beside.map((mention) => ({ source, mention, ...meaningOf()(mention, surroundings, beside) })),
    );
  });
}
