import { IoriPromptError, lines, messageOf } from "../../core/base/error.js";

/** A regular expression of a config, which finds all matches. `place` is the file and the key. */
export function configPattern(source: string, place: string): RegExp {
  try {
    // With the `u` flag, a needless escape such as `\-` is an error. So only a pattern that needs it gets it.
    return new RegExp(source, /\\[pPu]\{/.test(source) ? "gmu" : "gm");
  } catch (cause) {
    const reason = messageOf(cause).split(": ").at(-1);
    throw new IoriPromptError("CONFIG_INVALID", lines(`${place} is not a regular expression`, reason), { cause });
  }
}
