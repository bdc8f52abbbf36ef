// The code and the documents by which a requirement is judged.
import type { Block } from "../../../core/base/blocks.js";
import { lazily } from "../../../core/base/data.js";
import { isMarkdown, nameOf } from "../../../core/base/names.js";
import { isComment, outlineOf } from "../../code/outline.js";
import { codePassagesOf } from "../../code/passages.js";
import { isSmallDefinition } from "../../code/references.js";
import { type SourceFile, sourceNamed } from "../../code/source-files.js";
import { documentOf, textOfLines } from "../../documents/document.js";
import { blockOf } from "../../documents/excerpts.js";
import type { Spec } from "../../documents/spec.js";
import { privateAmong } from "../../io/private-files.js";
import { type LikelyPlace, likelyFinder } from "../../links/likely.js";
import { sureLinksIn, traceLinksOf } from "../../links/links.js";
import { shortHash, withoutSpaces } from "../../record/identity.js";
import { resolverOf } from "../../record/make-watches.js";
import { verdictOf } from "../../record/verdicts.js";
import { watchedFileOf } from "../../record/watches.js";
import type { Requirement } from "../../requirements/read-requirements.js";
import { hasSignOfRequirements, requirementsOf } from "../../requirements/requirement-index.js";
import { featureOf } from "../../tree/features.js";
import type { Snapshot } from "../../tree/snapshot.js";
import { matchTexts } from "../../words/bm25.js";
import { queryOf } from "../../words/query.js";
import { termsOf } from "../../words/terms.js";

/** The places of each kind that are shown, and the best ones whose constants come too. */
const BOUNDS = { code: 24, tests: 2, documents: 3, followed: 3 };

/** Some lines to show for a requirement. */
export interface CodeCandidate {
  readonly source: SourceFile;
  readonly block: Block;
  /** It is shown as it is, and not as the passages that hold it. */
  readonly isExact?: boolean;
}

const ABOUT_DOCUMENTS =
  /\b(?:readme|changelog|docs|document(?:ed|ation)?|adrs?|decision records?|guide|manual)\b|\.md\b|ドキュメント|文書|手順書/i;

/** The Markdown files that a requirement may be about. A spec or a task list never proves that something was done. */
export function documentsFor(snapshot: Snapshot, { spec, block }: Requirement): SourceFile[] {
  const text = textOfLines(documentOf(spec), block);
  if (!ABOUT_DOCUMENTS.test(text)) return [];
  const isPlain = (other: Spec) =>
    isMarkdown(other.file) && featureOf(snapshot, other).parts.length === 0 && !hasSignOfRequirements(snapshot, other);
  const isMeant = ({ file }: Spec) =>
    text.toLowerCase().includes(
      nameOf(file)
        .toLowerCase()
        .replace(/(?<=^(?:readme|changelog|contributing))\.md$/, ""),
    ) || (/\badr|decision/i.test(text) ? /\b(?:adrs?|decisions)\b/i : /^docs?\/[^/]+$|^readme/i).test(file);
  const outside =
    !snapshot.at("README.md") && privateAmong(snapshot.settings.root, ["README.md"]).size === 0 ? ["README.md"] : [];
  return [
    ...snapshot.specs
      .filter(isMeant)
      .filter(isPlain)
      .map(({ file }) => file),
    ...outside,
  ].flatMap((file) => watchedFileOf(snapshot)(file) ?? []);
}

function inDocuments(snapshot: Snapshot, requirement: Requirement): CodeCandidate[] {
  const all = documentsFor(snapshot, requirement).flatMap((source) =>
    codePassagesOf(source).map((passage) => ({ source, passage })),
  );
  const query = queryOf([{ text: textOfLines(documentOf(requirement.spec), requirement.block), weight: 1 }]);
  return matchTexts(
    all.map(({ source, passage }) => termsOf(`${source.file}\n${passage.body}`)),
    query,
  )
    .flatMap(({ score }, at) => (score > 0 ? { score, ...(all[at] as (typeof all)[number]) } : []))
    .sort((a, b) => b.score - a.score)
    .slice(0, BOUNDS.documents)
    .map(({ source, passage }) => ({ source, block: blockOf(passage) }));
}

/** What the last verdict cited, and what has changed since. */
function ofLastVerdict(snapshot: Snapshot, requirement: Requirement): CodeCandidate[] {
  const { watches = [], evidence = [] } = verdictOf(snapshot, requirement) ?? {};
  const blocks = [
    ...evidence.map(({ file, line }) => ({ file, block: { start: line - 1, end: line } })),
    ...watches.filter(({ isChanged, watch }) => isChanged && watch.role !== "evidence"),
  ];
  return blocks.flatMap(({ file, block }) => {
    const source = sourceNamed(snapshot, file);
    return source ? { source, block } : [];
  });
}

function withCommentAbove(source: SourceFile, { start, end }: Block): Block {
  let first = start;
  while (isComment(source, first)) first--;
  return { start: first, end };
}

/** Each of the best places is followed by the constants that it uses, and the very best by its small helpers too. */
function withUsed(snapshot: Snapshot, places: readonly LikelyPlace[]): CodeCandidate[] {
  return places.flatMap((place, rank) => {
    const used = rank < BOUNDS.followed ? resolverOf(snapshot).usedBy(place.source, place.block) : [];
    const small = used.filter((each) => isSmallDefinition(each) && (rank === 0 || each.definition.kind === "constant"));
    return [
      place,
      ...small.map(({ source, definition }) => ({
        source,
        block: withCommentAbove(source, definition),
        isExact: true,
      })),
    ];
  });
}

/** Gives the candidates of any of some requirements, the best first. `wordsFor` gives the words that a second look searches for. */
export function candidateFinder(
  snapshot: Snapshot,
  requirements: readonly Requirement[],
  wordsFor?: (requirement: Requirement) => string,
) {
  const finder = lazily(() => {
    const links = wordsFor
      ? undefined
      : traceLinksOf(snapshot, [...new Set([...requirementsOf(snapshot), ...requirements])], {
          wanted: requirements,
          isSureOnly: true,
        });
    return likelyFinder(snapshot, requirements, { linksOf: links && sureLinksIn(links), wordsFor, most: BOUNDS.code });
  });
  return (requirement: Requirement): CodeCandidate[] => {
    const places = finder()(requirement);
    const [code, tests] = [places.filter(({ kind }) => kind === "code"), places.filter(({ kind }) => kind === "test")];
    const [best, rest] = [code.slice(0, BOUNDS.followed), code.slice(BOUNDS.followed)];
    return [
      ...ofLastVerdict(snapshot, requirement),
      ...inDocuments(snapshot, requirement),
      ...withUsed(snapshot, best),
      ...rest.filter(({ isSure }) => isSure),
      ...rest.filter(({ isSure }) => !isSure).toSpliced(BOUNDS.followed, 0, ...tests.slice(0, BOUNDS.tests)),
    ];
  };
}

/** Gives a hash of the code that words alone find for a requirement. When it changes, an unknown verdict is worth another call. */
export function candidatesHasher(
  snapshot: Snapshot,
  requirements: readonly Requirement[],
): (requirement: Requirement) => string {
  const finder = lazily(() => likelyFinder(snapshot, requirements));
  return (requirement) => {
    const places = finder()(requirement).filter(({ kind }) => kind === "code");
    const texts = places.map(({ source, block }) =>
      withoutSpaces(outlineOf(source).code().slice(block.start, block.end).join("")),
    );
    return shortHash(texts.sort().join("\n"));
  };
}
