import { present } from "../base/data.js";
import { estimateTokens } from "../base/text.js";
import type { ContextItem, ContextSection } from "../generated/context-bundle.js";
import type { Reason } from "../graph/neighbours.js";
import { roleFinder } from "../graph/roles.js";
import type { SpecSettings } from "../graph/settings.js";
import { holesAmong } from "../select/holes.js";
import { isBareHeading } from "../select/sections.js";
import { isAlways } from "../select/via.js";
import { scalarOf } from "../specs/front-matter.js";
import { statusOf, titleOf } from "../specs/identity.js";
import type { Part } from "../specs/parts.js";
import { readSectionRules, ruleFor } from "../specs/section-schema.js";
import type { Spec } from "../specs/spec.js";
import type { Scored } from "./score-passages.js";

/** What it takes to turn specs into the items of a ContextBundle. */
export interface ItemMaker {
  /** The parts under the names of the section schema, less those that it filters out. */
  named<P extends Part>(spec: Spec, reason: Reason, parts: readonly P[]): P[];
  /** `all` are the spec's parts, and `kept` those of them that the item holds. */
  item(
    spec: Spec,
    reason: Reason,
    all: readonly Part[],
    kept: readonly Scored[],
    extras?: Partial<ContextItem>,
  ): ContextItem;
}

/** Some of the parts, with the bare headings that stand over them. */
export function withHeadings<P extends Part>(parts: readonly P[], isWanted: (part: P) => boolean): P[] {
  const wanted = parts.map(isWanted);
  for (let index = parts.length - 2; index >= 0; index--) {
    wanted[index] ||= (wanted[index + 1] as boolean) && isBareHeading(parts[index] as P, parts[index + 1]);
  }
  return parts.filter((_, index) => wanted[index]);
}

/** With `packedOnly`, the section schema filters. It does not touch a file that was asked for with `always`. */
export function itemMaker(settings: SpecSettings, packedOnly: boolean): ItemMaker {
  const [rules, roleOf] = [readSectionRules(settings, settings.sectionSchema, packedOnly), roleFinder(settings)];
  return {
    named: (spec, reason, parts) =>
      parts.flatMap((part) => {
        const rule = ruleFor(rules, part.rule_id, scalarOf(spec.meta.kind));
        return packedOnly && !isAlways(reason) && !rule?.packed ? [] : { ...part, rule_id: rule?.id ?? part.rule_id };
      }),

    item(spec, { via, distance, from }, all, kept, extras) {
      const { id, file, meta } = spec;
      const starts = new Set(kept.map(({ start_line }) => start_line));
      const holes = holesAmong(all, (part) => starts.has(part.start_line as number)).map(({ hole }) => hole);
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
          (part) => ({ ...part, approx_tokens: estimateTokens(part.heading, part.body) }) as ContextSection,
        ),
        ...(holes.length > 0 && { holes: holes as ContextItem["holes"] }),
      };
    },
  };
}
