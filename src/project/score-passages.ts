import { remember } from "../base/data.js";
import { withoutEnding } from "../base/names.js";
import { LETTER, utf8Length } from "../base/text.js";
import type { Work } from "../contracts/context.js";
import type { Citation } from "../graph/citations.js";
import type { Conventions } from "../graph/conventions.js";
import { passageWeigher } from "../graph/text-kinds.js";
import type { Query } from "../select/query.js";
import type { Match, Searchable, SearchedFile } from "../select/rank.js";
import { rank } from "../select/rank.js";
import { headingText } from "../select/sections.js";
import { termsOf } from "../select/terms.js";
import { WEIGHTS } from "../select/weights.js";
import type { Block } from "../specs/document.js";
import { overlaps } from "../specs/document.js";
import { titleOf } from "../specs/identity.js";
import type { Part } from "../specs/parts.js";
import { blockOf } from "../specs/parts.js";
import type { Spec } from "../specs/spec.js";

/** A section or a passage, with what the ranking says of it. */
export interface Scored extends Part {
  score?: number;
  terms?: readonly string[];
  cited_by?: string;
  repeats?: string;
}

/** A spec to rank. */
export interface RankedSpec {
  readonly spec: Spec;
  readonly parts: readonly Part[];
  /** Of the file as a whole. */
  readonly weight: number;
  readonly citations: readonly Citation[];
  /** The work's own lines. They are in the instruction already. */
  readonly own: readonly Block[];
}

/** Of a longer section that is cited, only the best passages are, up to this size. */
const MOST_CITED_BYTES = 6000;

const searchables = new WeakMap<Part, Searchable>();
const kindWeights = new WeakMap<readonly Part[], number[]>();

function searchableOf(part: Part, previous: Part | undefined): Searchable {
  const { heading, trail, table_header = "", body, level } = part;
  return remember(searchables, part, () => ({
    body: termsOf(body),
    headings: termsOf(trail.concat(heading, table_header).join("\n")),
    section: [...trail, headingText(heading)].filter(Boolean).slice(0, 2).join("\n"),
    continues: previous !== undefined && (heading === "" || level > previous.level || level > 3),
  }));
}

function searchedFile(
  { spec, parts, weight, citations, own }: RankedSpec,
  work: Work,
  conventions: Conventions,
): SearchedFile {
  const kinds = remember(kindWeights, parts, () => parts.map(passageWeigher(spec, conventions)));
  const isCited = (part: Part) => citations.some(({ block }) => overlaps(block, blockOf(part)));
  const weightOf = (part: Part, index: number) => {
    if (part.body === "" || own.some((block) => overlaps(block, blockOf(part)))) return 0;
    const isNormative = work.kind !== "question" && conventions.normativeWords.test(part.body);
    return weight * (isCited(part) ? WEIGHTS.named : (kinds[index] as number)) * (isNormative ? WEIGHTS.normative : 1);
  };
  return {
    name: termsOf(`${withoutEnding(spec.file).split("/").slice(-2).join(" ")}\n${titleOf(spec)}`),
    passages: parts.map((part, index) => searchableOf(part, parts[index - 1])),
    weights: parts.map(weightOf),
    cited: new Set(parts.flatMap((part, index) => (isCited(part) ? index : []))),
  };
}

/** Marks the passages that a citation names. */
export function markCited(passages: readonly Scored[], { block, by }: Citation): void {
  const named = passages.filter((passage) => passage.body !== "" && overlaps(block, blockOf(passage)));
  const [first, ...rest] = named;
  let bytes = 0;
  for (const passage of first ? [first, ...rest.sort((a, b) => (b.score ?? 0) - (a.score ?? 0))] : []) {
    bytes += utf8Length(passage.body);
    if (passage === first || bytes <= MOST_CITED_BYTES) passage.cited_by ??= by;
  }
}

/** Each candidate's parts with their scores. */
export function scorePassages(
  candidates: readonly RankedSpec[],
  query: Query,
  work: Work,
  conventions: Conventions,
): Map<Spec, Scored[]> {
  const matches = rank(
    candidates.map((candidate) => searchedFile(candidate, work, conventions)),
    query,
  );
  return new Map(
    candidates.map(({ spec, parts, citations }, place) => {
      const passages = parts.map((part, index): Scored => {
        const { score, terms } = (matches[place] as Match[])[index] as Match;
        return { ...part, score, ...(score > 0 && terms.length > 0 && { terms }) };
      });
      for (const citation of citations) markCited(passages, citation);
      return [spec, passages];
    }),
  );
}

/** All passages with their specs: the cited, and then by score. Ties keep the order of the specs. */
export function bestFirst(scored: ReadonlyMap<Spec, readonly Scored[]>): { spec: Spec; passage: Scored }[] {
  const rankOf = ({ score = 0, cited_by }: Scored) => score + (cited_by === undefined ? 0 : 2);
  return [...scored]
    .flatMap(([spec, passages]) => passages.map((passage) => ({ spec, passage })))
    .sort((a, b) => rankOf(b.passage) - rankOf(a.passage));
}

/** A passage that has this share of its text in better ones adds nothing. */
const REPEATED = 0.9;
const HAS_WORDS = new RegExp(`[${LETTER}]`, "u");

/** Specs are often copied: from feature to feature, into shards, from a delta to its base. Only the best copy counts. */
export function markRepeats(scored: ReadonlyMap<Spec, readonly Scored[]>): void {
  const seen = new Map<string, { spec: Spec; passage: Scored }>();
  for (const each of bestFirst(scored)) {
    const { spec, passage } = each;
    if (passage.cited_by === undefined && (passage.score ?? 0) < WEIGHTS.least) break;
    const rows = passage.body
      .split("\n")
      .map((row) => row.trim())
      .filter((row) => HAS_WORDS.test(row));
    // Within one file, the same words under another heading are another rule.
    const repeated = rows.filter((row) => (seen.get(row)?.spec ?? spec) !== spec);
    const [size, copied] = [rows.join("").length, repeated.join("").length];
    const original =
      size > 80 && copied >= REPEATED * size && passage.cited_by === undefined && seen.get(repeated[0] as string);
    if (original) Object.assign(passage, { score: 0, repeats: `${original.spec.file}:${original.passage.start_line}` });
    else for (const row of rows) remember(seen, row, () => each);
  }
}
