import { IoriPromptError, messageOf } from "../base/error.js";
import { describeValue } from "../schema/faults.js";

/** Calls a plugin's function, and stamps a failure with the preset's name. */
export function callHook<T>(preset: string, hook: string, call: () => T): T {
  try {
    return call();
  } catch (cause) {
    // Ours, raised through the hook by `parent` or `order`.
    if (cause instanceof IoriPromptError) throw cause;
    throw new IoriPromptError("PLUGIN_FAILED", `the ${hook} of preset ${preset} threw: ${messageOf(cause)}`, { cause });
  }
}

export function wrongResult(preset: string, hook: string, wanted: string, result: unknown): IoriPromptError {
  // An async hook that also rejects must not end the host's process.
  if (result instanceof Promise) result.catch(() => {});
  const message = `the ${hook} of preset ${preset} must return ${wanted}, not ${describeValue(result)}`;
  return new IoriPromptError("PLUGIN_FAILED", message);
}
