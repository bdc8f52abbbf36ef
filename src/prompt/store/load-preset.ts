import { attempt, IoriPromptError, lines, messageOf, raise } from "../../core/base/error.js";
import { expectOption, refuseSnakeCase } from "../../core/schema/options.js";
import { checkSchema } from "../../core/schema/user-schema.js";
import type { Registry } from "../presets/registry.js";
import { type ResolvedPreset, resolveLayers } from "../presets/resolve.js";
import { storedLayers } from "../presets/stored.js";
import { keysOf, parseEntry, parseOverrides, redact } from "./keys.js";
import { withOverrides } from "./overrides.js";

/** Anything with `get(key)`: a `Map`, a Redis client, an edge key-value binding. */
export interface StoreReader {
  /** The text under a key, or null or undefined where there is none. It may be a promise. */
  get(key: string): unknown;
}

/** The options of {@link loadPreset}. */
export interface LoadPresetOptions {
  store: StoreReader;
  /** The start of every key. The default is `iori`. */
  prefix?: string;
  /** Serves where the store cannot. Make it from the JSON of `presets --export`, with `createRegistry`. */
  fallback: Registry;
  /** How long the store may take. The default is 800. */
  timeoutMs?: number;
  /** Is told why the store's preset is not the one that serves. */
  onWarning?: (message: string) => void;
}

export function readTimeout({ timeoutMs }: LoadPresetOptions): number {
  expectOption("timeoutMs", timeoutMs, typeof timeoutMs === "number" && timeoutMs > 0, "a number above 0");
  // A longer timer would fire at once.
  return Math.min(timeoutMs ?? 800, 2 ** 31 - 1);
}

export async function withinTime<T>(milliseconds: number, work: Promise<T>): Promise<T> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const late = new Promise<never>((_, reject) => {
    const error = new IoriPromptError("STORE_UNAVAILABLE", `the store did not answer within ${milliseconds} ms`);
    timer = setTimeout(reject, milliseconds, error);
  });
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}

/** Checks a preset's schemas, so that a broken one is found before it is served. */
export function checkSchemas({ name, inputSchema, outputSchema }: ResolvedPreset): void {
  if (inputSchema) checkSchema(inputSchema, {}, "input", `preset ${name}`);
  if (outputSchema) checkSchema(outputSchema, {}, "output", `preset ${name}`);
}

/** One version of a preset, parsed and checked. */
export async function readVersion(
  store: StoreReader,
  name: string,
  version: string,
  prefix: string | undefined,
): Promise<ResolvedPreset> {
  const key = keysOf(name, prefix).version(version);
  const entry = await store.get(key);
  if (entry == null) throw new IoriPromptError("PRESET_NOT_FOUND", `the store has no ${name}@${version}`);
  const preset = resolveLayers(storedLayers(parseEntry(entry, key), "store"), raise);
  if (preset.name !== name || preset.version !== version) {
    throw new IoriPromptError(
      "STORE_INVALID",
      `the entry ${key} is corrupt: it holds ${preset.name}@${preset.version}`,
    );
  }
  checkSchemas(preset);
  return preset;
}

/** The active version, before the values of `store set`. */
export async function readActive(
  store: StoreReader,
  name: string,
  prefix: string | undefined,
): Promise<ResolvedPreset> {
  const version = await store.get(keysOf(name, prefix).active);
  if (version == null) throw new IoriPromptError("PRESET_NOT_FOUND", `the store has no active version of ${name}`);
  return readVersion(store, name, `${version}`.trim(), prefix);
}

/** What the store serves: the active version, with the values of `store set`. */
export async function readServed(
  store: StoreReader,
  name: string,
  prefix: string | undefined,
): Promise<ResolvedPreset> {
  const key = keysOf(name, prefix).params;
  const [preset, overrides] = await Promise.all([readActive(store, name, prefix), (async () => store.get(key))()]);
  return { ...withOverrides(preset, parseOverrides(overrides, key)), source: "store" };
}

/** The fallback's preset, with a warning that says what went wrong with the store's. */
export function fallBack(name: string, error: unknown, { fallback, onWarning }: LoadPresetOptions): ResolvedPreset {
  const reason = redact(messageOf(error));
  const preset = attempt(
    () => fallback.get(name),
    (missing) => {
      onWarning?.(reason);
      throw missing;
    },
  ) as ResolvedPreset;
  onWarning?.(lines(`using ${name} from the files`, reason));
  return { ...preset, source: "files" };
}

/**
 * The active version of a preset from a store. If the store is down, is late, or holds nothing usable, it
 * is the fallback's, with a warning. A bundle's `metadata.source` says which.
 *
 * @example
 * ```ts
 * const preset = await loadPreset("adr.triage", { store: redis, fallback: createRegistry(exported) });
 * const bundle = buildPromptBundle(null, { preset, inputs });
 * ```
 */
export async function loadPreset(name: string, options: LoadPresetOptions): Promise<ResolvedPreset> {
  refuseSnakeCase(options, ["onWarning", "timeoutMs"]);
  return withinTime(readTimeout(options), readServed(options.store, name, options.prefix)).catch((error) =>
    fallBack(name, error, options),
  );
}
