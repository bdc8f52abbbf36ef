import { IoriPromptError, lines, messageOf } from "../../core/base/error.js";
import { expectOption, refuseSnakeCase } from "../../core/schema/options.js";
import type { ResolvedPreset } from "../presets/resolve.js";
import { redact } from "./keys.js";
import { fallBack, type LoadPresetOptions, readServed, readTimeout, withinTime } from "./load-preset.js";

/** The options of {@link createPresetLoader}. */
export interface PresetLoaderOptions extends LoadPresetOptions {
  /** How long a result serves before the store is asked again. The default is 60,000. */
  ttlMs?: number;
}

/** `loadPreset` with a cache. */
export interface PresetLoader {
  get(name: string): Promise<ResolvedPreset>;
}

/** A read of one preset that callers wait for together. */
interface Reading {
  readonly deadline: number;
  readonly served: Promise<ResolvedPreset>;
  /** What the first caller to see its end made of it. */
  outcome?: ResolvedPreset;
}

/**
 * For a server: make one at start, and ask it on each request. Callers that arrive together share one read. While the
 * store is down or late, the last preset that it gave goes on. Where it has none, or a corrupt one, the fallback serves.
 *
 * @example
 * ```ts
 * const presets = createPresetLoader({ store: env.PROMPTS, fallback: createRegistry(exported) });
 * const bundle = buildPromptBundle(null, { preset: await presets.get("adr.triage"), inputs });
 * ```
 */
export function createPresetLoader(options: PresetLoaderOptions): PresetLoader {
  refuseSnakeCase(options, ["onWarning", "timeoutMs", "ttlMs"]);
  const { store, prefix, ttlMs = 60_000, onWarning } = options;
  expectOption("ttlMs", ttlMs, typeof ttlMs === "number" && ttlMs >= 0, "a number, 0 or more");
  const timeoutMs = readTimeout(options);
  const cache = new Map<string, { preset: ResolvedPreset; until: number }>();
  const readings = new Map<string, Reading>();

  const get = async (key: string) => {
    try {
      return await store.get(key);
    } catch (cause) {
      throw new IoriPromptError("STORE_UNAVAILABLE", messageOf(cause), { cause });
    }
  };

  const afterFailure = (name: string, error: unknown): ResolvedPreset => {
    const last = cache.get(name)?.preset;
    const isDown = error instanceof IoriPromptError && error.code === "STORE_UNAVAILABLE";
    if (!isDown || last?.source !== "store") return fallBack(name, error, options);
    onWarning?.(lines(`continuing with ${name}@${last.version}, which the store gave earlier`, redact(error.message)));
    return last;
  };

  const readingOf = (name: string): Reading => {
    const shared = readings.get(name);
    if (shared && shared.deadline > Date.now()) return shared;
    const reading = { deadline: Date.now() + timeoutMs, served: readServed({ get }, name, prefix) };
    readings.set(name, reading);
    return reading;
  };

  return {
    async get(name) {
      const cached = cache.get(name);
      if (cached && cached.until > Date.now()) return cached.preset;
      const reading = readingOf(name);
      // Each caller has a timer of its own: on an edge runtime, a read and its timer die with the request that began them.
      const [result] = await Promise.allSettled([withinTime(timeoutMs, reading.served)]);
      if (readings.get(name) === reading) readings.delete(name);
      if (!reading.outcome) {
        reading.outcome = result.status === "fulfilled" ? result.value : afterFailure(name, result.reason);
        // A failure is kept too, so that a store that is down costs one wait in each period, and not one in each request.
        cache.set(name, { preset: reading.outcome, until: Date.now() + ttlMs });
      }
      return reading.outcome;
    },
  };
}
