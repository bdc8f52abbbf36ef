import type { OnWarning } from "../../core/base/error.js";
import type { Privacy } from "../../engine/privacy/policy.js";
import { type FoundConfig, fileThat } from "./find-config.js";
import { configPattern } from "./patterns.js";

/** What the config says of secrets. A pattern that does not compile is an error, for it would mask nothing. */
export function privacyOf(config: FoundConfig, warn: OnWarning): Privacy {
  const { secrets = "redact", secret_patterns = {} } = config.data.prompt?.context ?? {};
  const secretPatterns = Object.entries(secret_patterns).map(([kind, source]) => {
    const file = fileThat(config, ({ context }) => context?.secret_patterns?.[kind]);
    return { kind, pattern: configPattern(source, `${file}, prompt.context.secret_patterns.${kind}`) };
  });
  return { secrets, secretPatterns, warn };
}
