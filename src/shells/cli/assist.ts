import type { Ranker } from "../../core/contracts/plugins.js";
import { askCommand } from "../../project/model/ask.js";
import { modelRanker } from "../../project/model/model-ranker.js";
import type { Workspace } from "../../project/workspace.js";
import { showProgress } from "./streams.js";

/** The ranker of `--assist`. Its time is kept as any ranker's is. */
export function assistRanker(
  command: string,
  { send = "markdown", model, quiet }: { send?: string; model?: string; quiet?: boolean },
  workspace: Workspace,
): Ranker {
  const ask = askCommand(command, { send, model, seconds: Number.POSITIVE_INFINITY, warn: workspace.warn });
  return modelRanker(
    (bundle, options) => {
      if (!quiet) showProgress(`waiting for the model, on ${bundle.preset}`);
      return ask(bundle, options).finally(() => quiet || showProgress(""));
    },
    { prompt: async (_, options) => (await workspace.build(null, options)).bundle },
  );
}
