import semver from "semver";
import type { JsonSchema } from "../../core/base/data.js";
import { byText, type DataMap, hashOf } from "../../core/base/data.js";
import { attempt, IoriPromptError, lines } from "../../core/base/error.js";
import { suggest } from "../../core/base/near-match.js";
import { inputFromText } from "../../core/schema/inputs.js";
import type { ResolvedPreset } from "../presets/resolve.js";
import type { StoredPreset } from "../presets/stored.js";
import { formatOfValues, toStored } from "../presets/stored.js";
import type { Backend } from "./backend.js";
import { DEFAULT_PREFIX, keysOf, parseEntry, parseOverrides } from "./keys.js";
import { checkSchemas, readActive, readVersion } from "./load-preset.js";
import { schemaAt, withOverrides } from "./overrides.js";

export interface Store {
  readonly backend: Backend;
  readonly prefix: string | undefined;
}

/** Changes a key without losing a change that another writer makes meanwhile. */
async function update(backend: Backend, key: string, change: (current: string | null) => string): Promise<void> {
  for (;;) {
    const current = await backend.get(key);
    if (await backend.swap(key, current, change(current))) return;
  }
}

/** A preset as a version of a store, if it can be one. */
export function toVersion(preset: ResolvedPreset): StoredPreset & { version: string } {
  const stored = toStored(preset);
  const { name, version } = stored;
  if (!version)
    throw new IoriPromptError(
      "PRESET_INVALID",
      lines(`preset ${name} has no version`, 'Give it one: version: "1.0.0".'),
    );
  return { ...stored, version };
}

/** Stores a version, which can then never change. False if the very same was there already. */
export async function pushPreset({ backend, prefix }: Store, preset: ResolvedPreset): Promise<boolean> {
  const stored = toVersion(preset);
  const { name, version } = stored;
  checkSchemas(preset);
  const key = keysOf(name, prefix).version(version);
  if (await backend.swap(key, null, JSON.stringify(stored))) return true;
  if (hashOf(parseEntry(await backend.get(key), key)) === hashOf(stored)) return false;
  const hint = "A version never changes. Give the preset a new one.";
  throw new IoriPromptError("STORE_CONFLICT", lines(`the store already has another text as ${name}@${version}`, hint));
}

/** Throws unless a version is there, and it and the values of `store set` fit together. */
async function expectServable({ backend, prefix }: Store, name: string, version: string): Promise<void> {
  const keys = keysOf(name, prefix);
  const preset = await readVersion(backend, name, version, prefix);
  const overrides = parseOverrides(await backend.get(keys.params), keys.params);
  attempt(
    () => withOverrides(preset, overrides),
    (cause) => {
      const hint = `Take it back first: iori-prompt store set ${name} --unset KEY`;
      throw new IoriPromptError(
        "STORE_CONFLICT",
        lines(`a value from "store set" does not fit ${name}@${version}`, cause.message, hint),
        { cause },
      );
    },
  );
}

/** Makes some versions the ones that are served. If any cannot be, none is. */
export async function activateVersions(
  store: Store,
  versions: readonly { name: string; version: string }[],
): Promise<void> {
  for (const { name, version } of versions) await expectServable(store, name, version);
  for (const { name, version } of versions)
    await update(store.backend, keysOf(name, store.prefix).active, () => version);
}

/** As far as it decides whether typed text is read as JSON. */
function schemaOfParam(name: string | undefined, text: string): JsonSchema {
  const isText = name === "model" || name === "reasoning_effort" || (name === "stop" && !text.startsWith("["));
  return { type: isText ? "string" : "number" };
}

/** Sets and takes back values, checked against the active version. Gives all that are then set. */
export async function setValues(
  { backend, prefix }: Store,
  name: string,
  texts: Readonly<Record<string, string>>,
  unset: readonly string[],
) {
  const preset = await readActive(backend, name, prefix);
  const typed = Object.entries(texts).map(([key, text]) => {
    const [group, ...path] = key.split(".");
    const schema = group === "inputs" ? schemaAt(preset, path) : schemaOfParam(path[0], text);
    return [key, inputFromText(text, schema, preset.inputSchema)];
  });
  const key = keysOf(name, prefix).params;
  let values: DataMap = {};
  await update(backend, key, (current) => {
    const before = parseOverrides(current, key);
    const absent = unset.find((gone) => !Object.hasOwn(before, gone));
    if (absent)
      throw new IoriPromptError(
        "USAGE",
        lines(`"${absent}" is not set for ${name}`, suggest(absent, Object.keys(before))),
      );
    // A value goes last, so that it wins over an earlier one for the map that holds it.
    const left = Object.entries(before).filter(([known]) => !unset.includes(known) && !Object.hasOwn(texts, known));
    values = Object.fromEntries([...left, ...typed]);
    withOverrides(preset, values);
    return JSON.stringify({ format_version: formatOfValues(Object.keys(values)), values });
  });
  return values;
}

export async function listStored({ backend, prefix = DEFAULT_PREFIX }: Store) {
  const start = `${prefix}:prompts:`;
  const keys = (await backend.keys(start))
    .map((key) => key.slice(start.length).split(":"))
    .filter(({ length }) => length === 2);
  const names = [...new Set(keys.map(([name]) => name as string))].sort(byText);
  return Promise.all(
    names.map(async (name) => ({
      name,
      versions: semver.sort(keys.flatMap(([owner, last = ""]) => (owner === name && semver.valid(last) ? last : []))),
      active: await backend.get(`${start}${name}:active`),
      values: parseOverrides(await backend.get(`${start}${name}:params`), `${start}${name}:params`),
    })),
  );
}

/** Every key with its text. What is active comes last, so that a copy that stops halfway points at nothing missing. */
export async function entriesOf({
  backend,
  prefix = DEFAULT_PREFIX,
}: Store): Promise<{ key: string; value: string }[]> {
  const isPointer = (key: string) => Number(key.endsWith(":active"));
  const keys = (await backend.keys(`${prefix}:prompts:`)).sort((a, b) => isPointer(a) - isPointer(b) || byText(a, b));
  const values = await Promise.all(keys.map((key) => backend.get(key)));
  return keys.flatMap((key, place) => (values[place] == null ? [] : { key, value: values[place] }));
}
