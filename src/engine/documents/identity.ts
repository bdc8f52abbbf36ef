import { toList } from "../../core/base/data.js";
import { foldName, stemOf } from "../../core/base/names.js";
import { oneLine } from "../../core/base/text.js";
import { documentOf, textOfLines } from "./document.js";
import { scalarOf } from "./front-matter.js";
import { ruleIdOf } from "./rule-id.js";
import type { Spec } from "./spec.js";

export function titleOf(spec: Spec): string {
  const { id, meta, file } = spec;
  const title = oneLine(
    scalarOf(meta.spec_title) || scalarOf(meta.title) || documentOf(spec).title?.text || stemOf(file),
  );
  const open = title.replace(/^\[/, "");
  const rest = foldName(open.slice(0, id.length)) === foldName(id) ? open.slice(id.length) : "";
  // A word that is the ID is part of the title ("Design of the cache"), unless punctuation sets it apart.
  const separator = /\d/.test(id) ? /^(?:\]|[\s:：—–]|[-.]\s)+/ : /^(?:\]\s*|\s*[:：—–]\s*|\s+-\s+)/;
  return (separator.test(rest) && rest.replace(separator, "")) || title;
}

export function statusOf(spec: Spec, sectionName: RegExp): string {
  if (scalarOf(spec.meta.status)) return scalarOf(spec.meta.status);
  const document = documentOf(spec);
  const index = document.headings.findIndex(({ text, level }) => level <= 2 && sectionName.test(ruleIdOf(text)));
  const heading = document.headings[index];
  if (!heading) return "";
  const body = textOfLines(document, {
    start: heading.end,
    end: document.headings[index + 1]?.start ?? document.lines.length,
  });
  return (body.split("\n", 1)[0] as string).trim();
}

export const aliasesOf = ({ meta }: Spec, keys: readonly string[]): string[] =>
  keys.flatMap((key) => toList(meta[key]).map(scalarOf));
