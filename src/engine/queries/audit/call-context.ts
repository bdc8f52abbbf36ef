import { overlaps } from "../../../core/base/blocks.js";
import { groupBy } from "../../../core/base/data.js";
import type { ContextBundle } from "../../../core/generated/context-bundle.js";
import { codePassagesOf } from "../../code/passages.js";
import { blockOf } from "../../documents/excerpts.js";
import { passagesOf } from "../../documents/passages.js";
import { withSecretsReported } from "../../privacy/shown-text.js";
import type { FoundFile } from "../../ranking/code/found-code.js";
import type { Snapshot } from "../../tree/snapshot.js";
import { codeItems } from "../context/code-items.js";
import { itemMaker } from "../context/spec-item.js";
import type { AuditItem } from "./plan.js";

/** The requirements of one call, which are cited, and their code, of which a budget keeps each one's best. */
export function contextOfCall(snapshot: Snapshot, call: readonly AuditItem[]): Promise<ContextBundle> {
  return withSecretsReported(snapshot.settings, () => {
    const { spec } = (call[0] as AuditItem).requirement;
    const all = passagesOf(
      spec,
      call.map(({ requirement }) => requirement.block),
    );
    const cited = all.flatMap((passage) => {
      const own = call.find(({ requirement }) => overlaps(requirement.block, blockOf(passage)));
      return own ? { ...passage, score: 1, cited_by: `the audit of ${own.requirement.id}` } : [];
    });
    const item = itemMaker(snapshot, false).item(spec, { via: "governing", distance: 0 }, all, cited);

    // By rank, so that the requirements take turns.
    const ranked = call.flatMap(({ places }) =>
      places.toSorted((a, b) => b.score - a.score).map((place, rank) => ({ ...place, score: 1 / (1 + rank) })),
    );
    const files = Array.from(
      groupBy(
        ranked.sort((a, b) => b.score - a.score),
        ({ source }) => [source],
      ),
      ([source, places]): FoundFile => {
        const passages = codePassagesOf(source).map((passage) => ({
          ...passage,
          score: places.find((place) => place.passages.some((each) => overlaps(blockOf(each), blockOf(passage))))
            ?.score,
        }));
        return { source, passages, reasons: places[0]?.reasons ?? [], isNamed: false };
      },
    );
    const code = codeItems(files, undefined);
    // A model must count lines from the last mark, and cannot do that through a whole file.
    const pieces = code.items.flatMap(({ holes: _, ...file }) =>
      file.sections.map((section) => ({ ...file, id: `${file.id}:${section.start_line}`, sections: [section] })),
    );
    return {
      result: { items: [item, ...pieces], work: { kind: "task" as const } },
      shown: [{ spec, lines: item.sections, data: item }, ...code.shown],
    };
  });
}
