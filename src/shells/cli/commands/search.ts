import { printable } from "../../../core/base/text.js";
import type { SecretsMode } from "../../../engine/privacy/policy.js";
import { passagesText } from "../../../engine/queries/browse/passage-view.js";
import { searchSpecs } from "../../../engine/queries/browse/search.js";
import type { DiffFlags, Result, Shell } from "../shell.js";
import { diffOptionsOf } from "../shell.js";

export async function search({
  args,
  flags,
  open,
}: Shell<
  DiffFlags & {
    in?: string[];
    terms?: string[];
    limit?: number;
    withCode?: boolean;
    secrets?: SecretsMode;
  }
>): Promise<Result> {
  const workspace = await open();
  const query = args.length > 0 ? args.join(" ") : [];
  const result = await searchSpecs(
    query,
    {
      ...(await diffOptionsOf(flags)),
      in: flags.in,
      terms: flags.terms,
      limit: flags.limit,
      withCode: flags.withCode,
      secrets: flags.secrets,
    },
    await workspace.specSettings(),
  );
  return { json: result, text: () => printable(passagesText(result.hits)) };
}
