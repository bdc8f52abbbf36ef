import { freeSuffix } from "../../core/base/text.js";
import type { PromptBundle } from "../../core/generated/prompt-bundle.js";

export function paragraphs(...parts: readonly (string | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

/** The whole prompt as one text: system, turns, context and user, parted by blank lines. An empty part is skipped. */
export function toText(bundle: Pick<PromptBundle, "system" | "turns" | "context_markdown" | "user">): string {
  const { system, turns = [], context_markdown: context, user } = bundle;
  // The turns stand in tags that no text of the prompt opens or closes.
  const texts = turns.length > 0 ? [system, context, user, ...turns.map(({ content }) => content)] : [];
  const suffix = freeSuffix(
    texts.map((text) => text.replace(/<(?=\s*\w)/g, "</")),
    "user|assistant",
  );
  const said = turns.map(({ role, content }) => `<${role}${suffix}>\n${content}\n</${role}${suffix}>`);
  return paragraphs(system, said.join("\n\n"), context, user);
}
