import { toText } from "../../../prompt/bundle/to-text.js";
import type { Provider } from "../../../prompt/providers/to-request.js";
import { buildFromFlags, type PromptFlags } from "../build-from-flags.js";
import type { Result, Shell } from "../shell.js";

export async function prompt(shell: Shell<PromptFlags>): Promise<Result> {
  const { format } = shell.flags;
  const build = await buildFromFlags(shell);
  if (format === "markdown") return { text: () => toText(build.texts) };
  const { bundle } = build;
  if (format === "json") return { json: bundle };
  const { toRequest } = await import("../../../prompt/providers/to-request.js");
  return { json: toRequest(bundle, format as Provider, { onWarning: shell.warn }) };
}
