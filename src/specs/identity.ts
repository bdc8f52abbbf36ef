import { stemOf } from "../contracts/context.js";
import { oneLine } from "../contracts/text.js";
import { documentOf, textOfLines } from "./document.js";
import { textOf } from "./front-matter.js";
import { ruleIdOf } from "./rule-id.js";
import { titleHeading } from "./split.js";
import { keyOf, type Spec } from "./tree.js";

export function titleOf(spec: Spec): string {
  const { id, meta, file } = spec;
  const title = oneLine(
    textOf(meta.spec_title) || textOf(meta.title) || titleHeading(documentOf(spec))?.text || stemOf(file),
  );
  const open = title.replace(/^\[/, "");
  const rest = keyOf(open.slice(0, id.length)) === keyOf(id) ? open.slice(id.length) : "";
  // A word that is the ID is part of the title ("Design of the cache"), unless punctuation sets it apart.
  const separator = /\d/.test(id) ? /^(?:\]|[\s:：—–]|[-.]\s)+/ : /^(?:\]\s*|\s*[:：—–]\s*|\s+-\s+)/;
  return (separator.test(rest) && rest.replace(separator, "")) || title;
}

export function statusOf(spec: Spec): string {
  if (textOf(spec.meta.status)) return textOf(spec.meta.status);
  const document = documentOf(spec);
  const index = document.headings.findIndex(
    ({ text, level }) => level <= 2 && /^(status|ステータス|状態)$/.test(ruleIdOf(text)),
  );
  const heading = document.headings[index];
  if (!heading) return "";
  const body = textOfLines(document, {
    start: heading.end,
    end: document.headings[index + 1]?.start ?? document.lines.length,
  });
  return (body.split("\n", 1)[0] as string).trim();
}
