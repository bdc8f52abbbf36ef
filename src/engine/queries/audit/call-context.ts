// The context of one call of an audit. Code that several requirements need is shown once.

import { overlaps } from "../../../core/base/blocks.js";
import { groupBy } from "../../../core/base/data.js";
import { estimateTokens } from "../../../core/base/text.js";
import type { Diff, FileChange } from "../../../core/diff/diff.js";
import type { ContextBundle, ContextItem, ContextSection } from "../../../core/generated/context-bundle.js";
import { codePassagesOf, shownExcerpt } from "../../code/passages.js";
import { blockOf, type Excerpt } from "../../documents/excerpts.js";
import { withSecretsReported } from "../../privacy/shown-text.js";
import type { Requirement } from "../../requirements/read-requirements.js";
import type { Snapshot } from "../../tree/snapshot.js";
import { diffItem } from "../context/attachments.js";
import { AS_CODE, type CodeItems } from "../context/code-items.js";
import { requirementItems } from "../context/requirement-items.js";
import type { CodeCandidate } from "./candidates.js";

/** One requirement of a call, with what it is judged by. */
export interface AuditItem {
  readonly requirement: Requirement;
  /** The best first. */
  readonly candidates: readonly CodeCandidate[];
  /** The later requirements that override it, or that may. */
  readonly later: readonly Requirement[];
}

/** The candidates of several requirements take turns by their size, so each requirement gets an equal share of a budget. */
function scoredExcerpts(lists: readonly (readonly CodeCandidate[])[]) {
  const all = lists.flatMap((candidates) => {
    let tokens = 0;
    return candidates.flatMap(({ source, block, isExact }) => {
      const blocks = isExact
        ? [block]
        : codePassagesOf(source)
            .map(blockOf)
            .filter((each) => overlaps(each, block));
      return blocks.map((each) => {
        const excerpt = { ...shownExcerpt(source, each), score: 1000 / (1000 + tokens) };
        tokens += estimateTokens("", excerpt.body);
        return { source, excerpt };
      });
    });
  });
  return groupBy(
    all.sort((a, b) => b.excerpt.score - a.excerpt.score),
    ({ source }) => [source.file],
  );
}

/** Each excerpt is an item of its own, so that a model counts lines from a mark that is close by. */
export function candidateItems(lists: readonly (readonly CodeCandidate[])[]): CodeItems {
  const shown = [...scoredExcerpts(lists).values()].flatMap((own) => {
    const { source } = own[0] as (typeof own)[number];
    // Where excerpts overlap, the one that ranks lower keeps only its other lines.
    const kept: Excerpt[] = [];
    for (const { excerpt } of own) {
      const inner = kept
        .filter((other) => overlaps(blockOf(other), blockOf(excerpt)))
        .sort((a, b) => a.start_line - b.start_line);
      const starts = [excerpt.start_line - 1, ...inner.map(({ end_line }) => end_line)];
      for (const [at, start] of starts.entries()) {
        const end = Math.min((inner[at]?.start_line ?? Number.POSITIVE_INFINITY) - 1, excerpt.end_line);
        const part =
          inner.length === 0
            ? excerpt
            : start < end && { ...shownExcerpt(source, { start, end }), score: excerpt.score };
        if (part && part.body !== "") kept.push(part);
      }
    }
    return kept
      .sort((a, b) => a.start_line - b.start_line)
      .map((excerpt) => {
        const sections = [
          { ...excerpt, trail: [...excerpt.trail], approx_tokens: estimateTokens("", excerpt.body) } as ContextSection,
        ];
        const data: ContextItem = {
          id: `${source.file}:${excerpt.start_line}`,
          file: source.file,
          ...AS_CODE,
          title: source.file,
          sections,
        };
        return { spec: source, lines: sections, data };
      });
  });
  return { items: shown.map(({ data }) => data), shown };
}

/** The most that a diff takes of a call. A larger one is cut down to the files that the call is about. */
const DIFF_TOKENS = 6000;

function diffFor(diff: Diff, call: readonly AuditItem[]): Diff {
  const order = [...new Set(call.flatMap(({ candidates }) => candidates.map(({ source }) => source.file)))];
  const rankOf = ({ file }: FileChange) => (order.includes(file) ? order.indexOf(file) : order.length);
  let left = DIFF_TOKENS;
  const files = diff.files
    .toSorted((a, b) => rankOf(a) - rankOf(b))
    .filter(({ text }) => {
      const fits = estimateTokens("", text) <= left;
      if (fits) left -= estimateTokens("", text);
      return fits;
    });
  const leftOut = diff.files
    .filter((each) => !files.includes(each) && order.includes(each.file))
    .map(({ file }) => ({ file, why: "too large" }));
  return { header: "", files, leftOut };
}

export function contextOfCall(
  snapshot: Snapshot,
  call: readonly AuditItem[],
  diff: Diff | undefined,
): Promise<ContextBundle> {
  return withSecretsReported(snapshot.settings, () => {
    const wanted = [...call, ...call.flatMap(({ later }) => later.map((requirement) => ({ requirement })))];
    const parts = [
      requirementItems(snapshot, wanted, "the audit"),
      candidateItems(call.map(({ candidates }) => candidates)),
    ];
    const own = diff && diffFor(diff, call);
    const ofDiff = own?.files[0] ? [diffItem(own, { ...snapshot.settings, warn() {} })] : [];
    return {
      result: { items: [...parts.flatMap(({ items }) => items), ...ofDiff], work: { kind: "task" as const } },
      shown: parts.flatMap(({ shown }) => shown),
    };
  });
}
