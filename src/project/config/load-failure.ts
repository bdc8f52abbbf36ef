import { messageOf } from "../../core/base/error.js";
import { placeOfError } from "../../prompt/presets/hooks.js";

const NOT_INSTALLED =
  'Node does not look among global packages. Run "npm link iori-prompt" in the project, or install it there. Or import nothing: export the plain object, with kind: "pack" for a pack.';

/** Why a user's module could not be loaded, and what to do or where to look. */
export function whyNotLoaded(cause: unknown): [reason: string, hint: string | undefined] {
  const reason = messageOf(cause).replace(/\nRequire stack:.*/s, "");
  return [reason, /find (?:package|module) '?iori-prompt\b/.test(reason) ? NOT_INSTALLED : placeOfError(cause)];
}
