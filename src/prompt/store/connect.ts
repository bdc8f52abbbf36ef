import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { IoriPromptError, lines, messageOf, type OnWarning } from "../../core/base/error.js";
import type { Registry } from "../presets/registry.js";
import type { ResolvedPreset } from "../presets/resolve.js";
import type { Backend } from "./backend.js";
import { fileBackend } from "./file-backend.js";
import { redact } from "./keys.js";
import { loadPreset, type StoreReader, withinTime } from "./load-preset.js";
import { redisBackend } from "./redis-backend.js";

const WRITE_TIMEOUT_MS = 10_000;

/** Checks the URL at once, and gives the way to open its store. */
function opener(url: string, base: string): () => Promise<Backend> {
  if (/^file:\/\/\//.test(url) && URL.canParse(url)) return async () => fileBackend(fileURLToPath(url));
  if (/^file:./.test(url)) return async () => fileBackend(resolve(base, url.replace(/^file:(\/\/)?/, "")));
  if (/^rediss?:\/\//.test(url) && URL.canParse(url)) return () => redisBackend(url);
  // A URL that does not parse may hold its password anywhere, so none of it is shown.
  const hint = "Write file:FOLDER, redis://HOST:PORT or rediss://HOST:PORT, with any password percent-encoded.";
  throw new IoriPromptError("USAGE", lines("the store's URL is not valid", hint));
}

function unavailable(url: string, cause: unknown): IoriPromptError {
  if (cause instanceof IoriPromptError) return cause;
  const reason = messageOf(cause) || (cause as NodeJS.ErrnoException).code;
  return new IoriPromptError("STORE_UNAVAILABLE", redact(`cannot use the store ${url}: ${reason}`), { cause });
}

/** Opens a store for one piece of work, and closes it, so that no connection keeps a program alive. */
export async function usingStore<T>(url: string, base: string, work: (backend: Backend) => Promise<T>): Promise<T> {
  const backend = await opener(url, base)().catch((cause) => Promise.reject(unavailable(url, cause)));
  try {
    return await withinTime(WRITE_TIMEOUT_MS, work(backend));
  } catch (cause) {
    throw unavailable(url, cause);
  } finally {
    backend.close();
  }
}

/** `loadPreset` for a project, whose store may be a URL. Only a URL that is not valid is an error. */
export async function presetFromStore(
  name: string,
  { at, base, prefix }: { at: string | StoreReader; base: string; prefix: string | undefined },
  fallback: Registry,
  onWarning: OnWarning,
): Promise<ResolvedPreset> {
  if (typeof at !== "string") return loadPreset(name, { store: at, prefix, fallback, onWarning });
  const opening = opener(at, base)();
  // Loading the client does not count against the store's time to answer.
  const backend = await opening.catch(() => undefined);
  const get = (key: string) =>
    opening.then((opened) => opened.get(key)).catch((cause) => Promise.reject(unavailable(at, cause)));
  return loadPreset(name, { store: { get }, prefix, fallback, onWarning }).finally(() => backend?.close());
}
