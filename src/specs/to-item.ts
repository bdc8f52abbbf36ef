import { isWeakLink } from "../contracts/context.js";
import { present } from "../contracts/data.js";
import type { ContextItem } from "../contracts/generated/context-bundle.js";
import { estimateTokens } from "../contracts/text.js";
import { isBareHeading, leadOf } from "../presets/sections.js";
import { documentOf } from "./document.js";
import { textOf } from "./front-matter.js";
import { statusOf, titleOf } from "./identity.js";
import type { Reason } from "./neighbours.js";
import { ruleFor, type SectionRule } from "./section-schema.js";
import { type Part, splitSections } from "./split.js";
import type { Spec } from "./tree.js";

/** The lead, after the bare headings that stand over it. */
function leadAlone(parts: readonly Part[]): Part[] {
  const end = parts.indexOf(leadOf(parts) as Part);
  let start = end;
  while (start > 0 && isBareHeading(parts[start - 1] as Part, parts[start])) start--;
  return parts.slice(start, end + 1);
}

/** With `packedOnly`, the section schema filters. It does not touch a file that was asked for with `always`. */
export function toItem(
  spec: Spec,
  { via, distance, from, role, focus }: Reason & { role: string; focus?: string },
  schema: { rules: readonly SectionRule[]; packedOnly: boolean },
): ContextItem {
  const { id, file, meta } = spec;
  const kind = textOf(meta.kind);
  const parts = splitSections(documentOf(spec)).flatMap((part) => {
    const rule = ruleFor(schema.rules, part.rule_id, kind);
    return schema.packedOnly && via !== "always" && !rule?.packed ? [] : { ...part, rule_id: rule?.id ?? part.rule_id };
  });
  return {
    ...{ id, file, kind, scope: textOf(meta.scope), role, distance, title: titleOf(spec), via },
    ...present({ linked_from: from?.id, status: statusOf(spec) || undefined, focus: focus || undefined }),
    sections: (isWeakLink(via) ? leadAlone(parts) : parts).map((part) => ({
      ...part,
      approx_tokens: estimateTokens(part.heading, part.body),
    })),
  };
}
