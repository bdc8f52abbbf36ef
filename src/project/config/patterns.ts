import { IoriPromptError, lines, messageOf } from "../../core/base/error.js";
import { userPattern } from "../../core/base/text.js";

/** A regular expression of a config, which finds all matches. `place` is the file and the key. */
export function configPattern(source: string, place: string): RegExp {
  try {
    return userPattern(source, "gm");
  } catch (cause) {
    const reason = messageOf(cause).split(": ").at(-1);
    throw new IoriPromptError("CONFIG_INVALID", lines(`${place} is not a regular expression`, reason), { cause });
  }
}
