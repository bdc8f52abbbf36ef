import { groupBy, memoized } from "../../core/base/data.js";
import { cleanText } from "../../core/base/text.js";
import { CODE_CONVENTIONS } from "../code/conventions.js";
import type { Spec } from "../documents/spec.js";
import type { Requirement } from "../requirements/read-requirements.js";
import type { Meant, Surroundings } from "../requirements/requirement-index.js";
import { meaningFinder, namesOfOwner, requirementsOf } from "../requirements/requirement-index.js";
import type { Mention } from "../requirements/requirement-mentions.js";
import { mentionsIn } from "../requirements/requirement-mentions.js";
import { featureOf } from "../tree/features.js";
import type { Tree } from "../tree/tree.js";
import { homesOf } from "./homes.js";

/** A line of code that cites requirements. */
export interface CodeCitation extends Meant {
  readonly source: Spec;
  readonly mention: Mention;
}

interface CitationOptions {
  /** Requirements that no spec has any longer. */
  readonly more?: readonly Requirement[];
  isWanted?(mention: Mention): boolean;
  /** The specs that are asked about, and those of `homesAt`. An ambiguous mention may then lack the requirements of others. */
  readonly near?: readonly Spec[];
}

/** The specs that decide what some mentions mean. Once two features define an ID, it matters only which of them the code names. */
function specsDeciding(tree: Tree, near: readonly Spec[], text: string, mentions: readonly Mention[]): Spec[] {
  const folderOf = (spec: Spec) => featureOf(tree, spec).folder;
  const isNamed = memoized(100_000, (path) => namesOfOwner(path).some((name) => text.includes(name)));
  const first = new Set([
    ...near,
    ...homesOf(tree)
      .flatMap(({ specs }) => specs)
      .filter((spec) => [folderOf(spec), spec.file].some(isNamed)),
  ]);
  const byKey = groupBy(requirementsOf(tree, [...first]), ({ keys }) => keys);
  const open = mentions.filter(
    ({ keys: [key = ""] }) => new Set(byKey.get(key)?.map(({ spec }) => folderOf(spec))).size < 2,
  );
  const numbers = [...new Set(open.map(({ keys }) => /[1-9]\d*/.exec(keys.at(-1) ?? "")?.[0] ?? ""))];
  return tree.specs.filter((spec) => first.has(spec) || numbers.some((number) => spec.bytes.includes(number)));
}

/** A source file that may cite requirements. */
export interface CitingSource {
  readonly source: Spec;
  readonly text: string;
  readonly mentions: readonly Mention[];
}

export function citingAmong(tree: Tree, sources: readonly Spec[], hint: RegExp): CitingSource[] {
  return sources.flatMap((source) => {
    const text = CODE_CONVENTIONS.prose.test(source.file) ? "" : cleanText(source.bytes.toString());
    const mentions = mentionsIn(text, hint, tree.settings.conventions);
    return mentions.length > 0 ? { source, text, mentions } : [];
  });
}

/** `homesAt` gives the features that have had to do with a file. */
export function citationsInCode(
  tree: Tree,
  sources: readonly CitingSource[],
  homesAt: (file: string) => Surroundings["homes"],
  { more = [], isWanted = () => true, near }: CitationOptions = {},
): CodeCitation[] {
  const citing = sources.filter(({ mentions }) => mentions.some(isWanted));
  if (citing.length === 0) return [];
  const specs =
    near &&
    specsDeciding(
      tree,
      near,
      citing.map(({ text }) => text.toLowerCase()).join("\n"),
      citing.flatMap(({ mentions }) => mentions),
    );
  const meaningOf = meaningFinder(tree, [...requirementsOf(tree, specs), ...more]);
  return citing.flatMap(({ source, text, mentions }) => {
    const surroundings = { text, homes: homesAt(source.file) };
    return [...groupBy(mentions, ({ line }) => [line]).values()].flatMap((beside) =>
      beside.filter(isWanted).map((mention) => ({ source, mention, ...meaningOf(mention, surroundings, beside) })),
    );
  });
}
