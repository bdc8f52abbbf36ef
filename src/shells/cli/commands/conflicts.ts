import { plural } from "../../../core/base/text.js";
import {
  conflictPrompts,
  conflictsOf,
  decideOverrides,
  OVERRIDES,
  recordProposals,
} from "../../../project/audit/conflicts.js";
import { conflictPromptsText, conflictsText } from "../../views/conflicts-text.js";
import { askOf, modeOf, type RecordFlags, readReply, recordOptionsOf } from "../record-flags.js";
import type { Result, Shell } from "../shell.js";

export async function conflicts({
  args: [target],
  flags,
  open,
  warn,
}: Shell<RecordFlags & { reject?: boolean }>): Promise<Result> {
  const [mode, workspace] = [modeOf(flags, ["print", "reply", "accept", "reject"]), await open()];
  const options = await recordOptionsOf(flags, workspace, OVERRIDES.preset);
  if (mode === "print") {
    const bundles = await conflictPrompts(workspace, target, options);
    return {
      json: { bundles },
      text: () => conflictPromptsText(bundles, 'Pipe your reply to "iori-prompt conflicts --reply -".'),
    };
  }
  const result =
    mode === "reply"
      ? await recordProposals(workspace, await readReply(flags.reply as string))
      : mode === "accept" || mode === "reject"
        ? await decideOverrides(workspace, target, mode === "accept" ? "person" : "rejected", flags.reason)
        : await conflictsOf(workspace, target, {
            ...options,
            save: true,
            dryRun: flags.dryRun,
            ask: askOf(flags, warn),
          });
  const error = mode === "reply" && result.refused ? `refused ${plural(result.refused.length, "override")}` : undefined;
  return {
    json: result,
    text: () => conflictsText(result, mode === "run" || mode === "reply"),
    failed: !result.ok && !error,
    error,
  };
}
