import { IoriPromptError, lines, messageOf, type OnWarning } from "../base/error.js";
import type { Privacy } from "../privacy/policy.js";
import type { FoundConfig } from "./find-config.js";

/** What the config says of secrets. A pattern that does not compile is an error, for it would mask nothing. */
export function privacyOf({ name: file, data }: FoundConfig, warn: OnWarning): Privacy {
  const { secrets = "redact", secret_patterns = {} } = data.prompt?.context ?? {};
  const secretPatterns = Object.entries(secret_patterns).map(([kind, source]) => {
    try {
      // With the `u` flag, a needless escape such as `\-` is an error. So only a pattern that needs it gets it.
      return { kind, pattern: new RegExp(source, /\\[pPu]\{/.test(source) ? "gmu" : "gm") };
    } catch (cause) {
      const headline = `${file}, prompt.context.secret_patterns.${kind} is not a regular expression`;
      throw new IoriPromptError("CONFIG_INVALID", lines(headline, messageOf(cause).split(": ").at(-1)), { cause });
    }
  });
  return { secrets, secretPatterns, warn };
}
