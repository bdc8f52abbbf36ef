import type { PromptBundle } from "../generated/prompt-bundle.js";

export function paragraphs(...parts: readonly (string | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

/** The whole prompt as one text: system, context and user, parted by blank lines. An empty part is skipped. */
export function toText(bundle: Pick<PromptBundle, "system" | "context_markdown" | "user">): string {
  return paragraphs(bundle.system, bundle.context_markdown, bundle.user);
}
