import { LENGTH_IN } from "../../bundle/offsets.js";
import { renderContext } from "../../bundle/render-context.js";
import { readContext } from "../../contracts/read-context.js";
import { MARKDOWN } from "../../presets/renderers.js";
import { applyRules } from "../../select/ordering.js";
import { type ContextFlags, contextOptionsOf } from "../build-from-flags.js";
import type { Result, Shell } from "../shell.js";

export async function context({ args, flags, open }: Shell<ContextFlags>): Promise<Result> {
  const workspace = await open();
  const bundle = await workspace.context(args, { ...(await contextOptionsOf(flags)), maxTokens: flags.maxTokens });
  const entries = () => applyRules(readContext(bundle).items, {});
  return {
    json: bundle,
    text: () => `${renderContext({ entries: entries(), frames: MARKDOWN }, LENGTH_IN.utf16).text}\n`,
  };
}
