import { present } from "../base/data.js";
import { estimateTokens } from "../base/text.js";
import type { ContextItem } from "../generated/context-bundle.js";
import type { Conventions } from "../graph/conventions.js";
import type { Reason } from "../graph/neighbours.js";
import { leadOf } from "../select/reading-order.js";
import { isBareHeading } from "../select/sections.js";
import { isAlways, isWeak } from "../select/via.js";
import { documentOf } from "../specs/document.js";
import { scalarOf } from "../specs/front-matter.js";
import { statusOf, titleOf } from "../specs/identity.js";
import { ruleFor, type SectionRule } from "../specs/section-schema.js";
import type { Spec } from "../specs/spec.js";
import { type Part, splitSections } from "../specs/split.js";

/** The lead, after the bare headings that stand over it. */
function leadAlone(parts: readonly Part[], conventions: Conventions): Part[] {
  const end = parts.indexOf(leadOf(conventions, parts) as Part);
  let start = end;
  while (start > 0 && isBareHeading(parts[start - 1] as Part, parts[start])) start--;
  return parts.slice(start, end + 1);
}

/** With `packedOnly`, the section schema filters. It does not touch a file that was asked for with `always`. */
export function specItem(
  spec: Spec,
  { via, distance, from, role, focus }: Reason & { role: string; focus?: string },
  schema: { rules: readonly SectionRule[]; packedOnly: boolean },
  conventions: Conventions,
): ContextItem {
  const { id, file, meta } = spec;
  const kind = scalarOf(meta.kind);
  const parts = splitSections(documentOf(spec)).flatMap((part) => {
    const rule = ruleFor(schema.rules, part.rule_id, kind);
    return schema.packedOnly && !isAlways({ via }) && !rule?.packed
      ? []
      : { ...part, rule_id: rule?.id ?? part.rule_id };
  });
  return {
    ...{ id, file, kind, scope: scalarOf(meta.scope), role, distance, title: titleOf(spec), via },
    ...present({
      linked_from: from?.id,
      status: statusOf(spec, conventions.statusSection) || undefined,
      focus: focus || undefined,
    }),
    sections: (isWeak({ via }) ? leadAlone(parts, conventions) : parts).map((part) => ({
      ...part,
      approx_tokens: estimateTokens(part.heading, part.body),
    })),
  };
}
