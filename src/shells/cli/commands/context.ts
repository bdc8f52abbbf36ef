import { IoriPromptError, lines } from "../../../core/base/error.js";
import { withDefaults } from "../../../core/contracts/with-defaults.js";
import { withCodeUnfitted } from "../../../core/select/code-room.js";
import { applyRules } from "../../../core/select/ordering.js";
import { isRanked, worthRoom } from "../../../core/select/work.js";
import { namesWork } from "../../../project/work-options.js";
import { renderContext } from "../../../prompt/bundle/render-context.js";
import { COMPACT, MARKDOWN } from "../../../prompt/presets/renderers.js";
import { type ContextFlags, contextOptionsOf } from "../build-from-flags.js";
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
    const { items, work } = withDefaults(bundle);
    const entries = withCodeUnfitted(worthRoom(applyRules(items, {}), work, isRanked(work)));
    return `${renderContext({ entries, frames: isRanked(work) ? COMPACT : MARKDOWN, work }).text}\n`;
  };
  return { json: bundle, text };
}
