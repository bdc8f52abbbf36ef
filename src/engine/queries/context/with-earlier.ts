// A change that adds or edits requirements may override earlier ones, so its review holds the closest of those.

import { groupBy } from "../../../core/base/data.js";
import type { Diff } from "../../../core/diff/diff.js";
import type { ContextItem } from "../../../core/generated/context-bundle.js";
import { closestAmong, requirementsBeside } from "../../links/closest.js";
import { smallestInEach } from "../../links/requirement-texts.js";
import { editedRequirements } from "../../requirements/edited-requirements.js";
import type { Snapshot } from "../../tree/snapshot.js";
import { withRequirements } from "./with-overrides.js";

/** At most this much is offered. The prompt's budget then keeps the closest. */
const EARLIER_TOKENS = 6000;

export function withEarlierRequirements(
  snapshot: Snapshot,
  items: readonly ContextItem[],
  diff: Diff,
): readonly ContextItem[] {
  const bySpec = groupBy(smallestInEach(editedRequirements(snapshot, diff.files)), ({ spec }) => [spec]);
  const wanted = [...bySpec].flatMap(([spec, own]) =>
    closestAmong(
      snapshot,
      own.map((requirement) => ({ requirement })),
      requirementsBeside(snapshot, spec, "earlier"),
      EARLIER_TOKENS / bySpec.size,
    ).map((requirement, rank) => ({ requirement, score: own.length / (own.length + rank) })),
  );
  return wanted.length > 0 ? withRequirements(snapshot, items, wanted, "") : items;
}
