import { IoriPromptError, lines, messageOf } from "../../core/base/error.js";
import { describeValue } from "../../core/schema/faults.js";

/** Where an error was thrown, as `file:line:column`, less the frames inside Node and other packages' loaders. */
export function placeOfError(error: unknown): string | undefined {
  const frames =
    error instanceof Error
      ? (error.stack ?? "").matchAll(/^\s+at (?:.*?\()?(?:file:\/\/)?(.+?)(?:\?iori-edit=\d+)?(:\d+:\d+)\)?$/gm)
      : [];
  return Array.from(frames, ([, file, position]) => `${file}${position}`).find(
    (place) => !/^node:|[\\/]jiti[\\/]/.test(place),
  );
}

/** Calls a plugin's function, and stamps a failure with the preset's name, and with where the function comes from. */
export function callHook<T>(preset: string, hook: string, origin: string, call: () => T): T {
  try {
    return call();
  } catch (cause) {
    // Ours, raised through the hook by `parent` or `order`.
    if (cause instanceof IoriPromptError) throw cause;
    const headline = `the ${hook} of preset ${preset} threw: ${messageOf(cause)}`;
    throw new IoriPromptError("PLUGIN_FAILED", lines(headline, `It comes from ${origin}.`, placeOfError(cause)), {
      cause,
    });
  }
}

export function wrongResult(preset: string, hook: string, wanted: string, result: unknown): IoriPromptError {
  // An async hook that also rejects must not end the host's process.
  if (result instanceof Promise) result.catch(() => {});
  const message = `the ${hook} of preset ${preset} must return ${wanted}, not ${describeValue(result)}`;
  return new IoriPromptError("PLUGIN_FAILED", message);
}
