import { printable } from "../../base/text.js";
import { passagesText } from "../../browse/passage-view.js";
import { searchSpecs } from "../../browse/search.js";
import type { SecretsMode } from "../../privacy/policy.js";
import type { Result, Shell } from "../shell.js";
import { readArgument } from "../shell.js";

export async function search({
  args,
  flags,
  open,
}: Shell<{
  diff?: string;
  in?: string[];
  limit?: number;
  withCode?: boolean;
  secrets?: SecretsMode;
}>): Promise<Result> {
  const workspace = await open();
  const diff = flags.diff === undefined ? undefined : await readArgument(flags.diff, "diff");
  const query = args.length > 0 ? args.join(" ") : [];
  const result = await searchSpecs(
    query,
    { diff, in: flags.in, limit: flags.limit, withCode: flags.withCode, secrets: flags.secrets },
    await workspace.specSettings(),
  );
  return { json: result, text: () => printable(passagesText(result.hits)) };
}
