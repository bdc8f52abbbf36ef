import { IoriPromptError, lines } from "../../base/error.js";
import { LENGTH_IN } from "../../bundle/offsets.js";
import { renderContext } from "../../bundle/render-context.js";
import { readContext } from "../../contracts/read-context.js";
import { COMPACT, MARKDOWN } from "../../presets/renderers.js";
import { withCodeUnfitted } from "../../select/code-room.js";
import { applyRules } from "../../select/ordering.js";
import { isRanked, worthRoom } from "../../select/work.js";
import { type ContextFlags, contextOptionsOf, namesWork } from "../build-from-flags.js";
import type { Result, Shell } from "../shell.js";

export async function context({ args, flags, open }: Shell<ContextFlags>): Promise<Result> {
  if (!namesWork(args, flags)) {
    throw new IoriPromptError(
      "USAGE",
      lines("context needs SEED..., --next, --query, --diff or --base", "Usage: iori-prompt context [SEED...]"),
    );
  }
  const workspace = await open();
  const bundle = await workspace.context(args, { ...(await contextOptionsOf(flags)), maxTokens: flags.maxTokens });
  const text = () => {
    const { items, work } = readContext(bundle);
    const entries = withCodeUnfitted(worthRoom(applyRules(items, {}), work, isRanked(work)));
    return `${renderContext({ entries, frames: isRanked(work) ? COMPACT : MARKDOWN, work }, LENGTH_IN.utf16).text}\n`;
  };
  return { json: bundle, text };
}
