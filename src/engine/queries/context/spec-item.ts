import { present } from "../../../core/base/data.js";
import { estimateTokens } from "../../../core/base/text.js";
import type { ContextItem, ContextSection } from "../../../core/generated/context-bundle.js";
import { holesAmong } from "../../../core/select/holes.js";
import { isBareHeading } from "../../../core/select/sections.js";
import { isAlways } from "../../../core/select/via.js";
import type { Excerpt } from "../../documents/excerpts.js";
import { scalarOf } from "../../documents/front-matter.js";
import { statusOf, titleOf } from "../../documents/identity.js";
import { readSectionRules, ruleFor } from "../../documents/section-schema.js";
import type { Spec } from "../../documents/spec.js";
import { roleFinder } from "../../tree/roles.js";
import type { Snapshot } from "../../tree/snapshot.js";
import type { Origin } from "../../work/neighbours.js";

/** What it takes to turn specs into the items of a ContextBundle. */
export interface ItemMaker {
  /** The excerpts under the names of the section schema, less those that it filters out. */
  named<P extends Excerpt>(spec: Spec, reason: Origin, excerpts: readonly P[]): P[];
  /** `all` are the spec's excerpts, and `kept` those of them that the item holds. */
  item(
    spec: Spec,
    reason: Origin,
    all: readonly Excerpt[],
    kept: readonly Excerpt[],
    extras?: Partial<ContextItem>,
  ): ContextItem;
}

/** Some of the excerpts, with the bare headings that stand over them. */
export function withHeadings<P extends Excerpt>(excerpts: readonly P[], isWanted: (excerpt: P) => boolean): P[] {
  const wanted = excerpts.map(isWanted);
  for (let index = excerpts.length - 2; index >= 0; index--) {
    wanted[index] ||= (wanted[index + 1] as boolean) && isBareHeading(excerpts[index] as P, excerpts[index + 1]);
  }
  return excerpts.filter((_, index) => wanted[index]);
}

/** With `packedOnly`, the section schema filters. It does not touch a file that was asked for with `always`. */
export function itemMaker(snapshot: Snapshot, packedOnly: boolean): ItemMaker {
  const { settings } = snapshot;
  const [rules, roleOf] = [readSectionRules(settings, settings.sectionSchema, packedOnly), roleFinder(snapshot)];
  return {
    named: (spec, reason, excerpts) =>
      excerpts.flatMap((excerpt) => {
        const rule = ruleFor(rules, excerpt.rule_id, scalarOf(spec.meta.kind));
        return packedOnly && !isAlways(reason) && !rule?.packed
          ? []
          : { ...excerpt, rule_id: rule?.id ?? excerpt.rule_id };
      }),

    item(spec, { via, distance, from }, all, kept, extras) {
      const { id, file, meta } = spec;
      const starts = new Set(kept.map(({ start_line }) => start_line));
      const holes = holesAmong(all, (excerpt) => starts.has(excerpt.start_line as number)).map(({ hole }) => hole);
      return {
        ...{
          id,
          file,
          kind: scalarOf(meta.kind),
          scope: scalarOf(meta.scope),
          role: roleOf(spec),
          distance,
          title: titleOf(spec),
          via,
        },
        ...present({
          linked_from: from?.id,
          status: statusOf(spec, settings.conventions.statusSection) || undefined,
          ...extras,
        }),
        sections: kept.map(
          (excerpt) => ({ ...excerpt, approx_tokens: estimateTokens(excerpt.heading, excerpt.body) }) as ContextSection,
        ),
        ...(holes.length > 0 && { holes: holes as ContextItem["holes"] }),
      };
    },
  };
}
