// Items that hold just the lines of some requirements.
import { groupBy, highest } from "../../../core/base/data.js";
import { documentOf } from "../../documents/document.js";
import { excerptMaker } from "../../documents/excerpts.js";
import type { Requirement } from "../../requirements/read-requirements.js";
import type { Snapshot } from "../../tree/snapshot.js";
import type { CodeItems } from "./code-items.js";
import { itemMaker } from "./spec-item.js";

/** A requirement for a prompt. One with no `score` is cited, so a budget keeps it first. */
export interface WantedRequirement {
  readonly requirement: Requirement;
  readonly score?: number;
}

/** One item for each spec, in the order in which the specs first come. `citedBy` says why the cited ones are there. */
export function requirementItems(snapshot: Snapshot, wanted: readonly WantedRequirement[], citedBy: string): CodeItems {
  const maker = itemMaker(snapshot, false);
  const shown = Array.from(
    groupBy(wanted, ({ requirement }) => [requirement.spec]),
    ([spec, own]) => {
      const excerptOf = excerptMaker(documentOf(spec));
      const excerpts = [...groupBy(own, ({ requirement }) => [requirement.block.start]).values()]
        .map((alike) => highest(alike, ({ score = 2 }) => score)[0] as WantedRequirement)
        .sort((a, b) => a.requirement.block.start - b.requirement.block.start)
        .map(({ requirement, score }) => ({
          ...excerptOf("requirement", 2, requirement.block),
          ...(score === undefined ? { score: 1, cited_by: citedBy } : { score }),
        }));
      const item = maker.item(spec, { via: "governing", distance: 0 }, excerpts, excerpts);
      return { spec, lines: item.sections, data: item };
    },
  );
  return { items: shown.map(({ data }) => data), shown };
}
