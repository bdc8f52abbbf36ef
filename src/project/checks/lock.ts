import { join } from "node:path";
import semver from "semver";
import { canonical, hashOf, isMap, present } from "../../core/base/data.js";
import { cleanText } from "../../core/base/text.js";
import { statOf } from "../../core/files/paths.js";
import { writeWhole } from "../../core/files/write.js";
import { readData } from "../../core/files/yaml.js";
import { type Lock, type LockedPreset, validate } from "../../core/generated/lock.js";
import { checked } from "../../core/schema/faults.js";
import { BUILT_IN } from "../../prompt/presets/layer.js";
import type { Registry } from "../../prompt/presets/registry.js";
import { layerData, type ResolvedPreset, templatesOf } from "../../prompt/presets/resolve.js";
import { checkFormat, FORMAT_VERSION } from "../../prompt/presets/stored.js";
import type { FoundConfig } from "../config/find-config.js";
import { hashOfFunctions, hashOfHooks } from "./hash-functions.js";

export const LOCK_FILE = "iori-prompt.lock.json";

/** The project's own and installed presets, and the built-ins that it adjusts. */
export function projectPresets(registry: Registry): ResolvedPreset[] {
  return registry.list().filter(({ layers }) => layers.some(({ origin }) => origin !== BUILT_IN));
}

/** All that shapes the prompt, less the schemas. A partial that the preset shares and never includes does not. */
function wordingOf(preset: ResolvedPreset) {
  const included = new Set(templatesOf(preset).flatMap(({ partials }) => [...partials]));
  return layerData(preset.layers)
    .map(({ name: _n, version: _v, description: _d, input_schema: _i, output_schema: _o, partials, ...rest }) => {
      const used = Object.entries(partials ?? {}).filter(([name]) => included.has(name));
      return used.length > 0 ? { ...rest, partials: Object.fromEntries(used) } : rest;
    })
    .filter((layer) => Object.keys(layer).some((key) => key !== "adjusts"));
}

/** The same as texts, each under its layer's name and its key, such as `team.api user_template.en`. */
function templatesIn(preset: ResolvedPreset): Record<string, string> {
  const included = new Set(templatesOf(preset).flatMap(({ partials }) => [...partials]));
  const textsOf = (value: unknown, key: string): [string, string][] =>
    typeof value === "string" || typeof value === "function"
      ? [[key, cleanText(String(value))]]
      : isMap(value) || (Array.isArray(value) && value.some(isMap))
        ? Object.entries(value).flatMap(([name, member]) => textsOf(member, `${key}.${name}`))
        : value === undefined
          ? []
          : [[key, JSON.stringify(value, null, 1)]];
  const seen = new Map<string, number>();
  const entries = preset.layers.flatMap(({ name, fields }) => {
    const { name: _n, version: _v, description: _d, input_schema: _i, output_schema: _o, partials, ...rest } = fields;
    const count = seen.get(name) ?? 0;
    seen.set(name, count + 1);
    const used = Object.fromEntries(Object.entries(partials ?? {}).filter(([partial]) => included.has(partial)));
    const layer = count === 0 ? name : `${name} (adjustment ${count})`;
    return Object.entries({ ...rest, partials: used }).flatMap(([key, value]) => textsOf(value, `${layer} ${key}`));
  });
  return Object.fromEntries(entries);
}

function lockedPreset(preset: ResolvedPreset): LockedPreset {
  const { version, inputSchema, outputSchema, layers, hash } = preset;
  const packs = [...new Set(layers.flatMap(({ pack }) => pack ?? []))];
  const schemas = { input_schema: inputSchema ?? null, output_schema: outputSchema ?? null };
  return {
    version,
    contract: hashOf(schemas),
    schemas,
    templates: templatesIn(preset),
    wording: hashOf(wordingOf(preset)),
    ...(hash === null
      ? { opaque: true, packs, functions: hashOfFunctions(preset), ...present({ hooks: hashOfHooks(preset) }) }
      : {}),
  };
}

export function lockOf(registry: Registry, { files, data }: FoundConfig): Lock {
  const { secrets: policy = "redact", secret_patterns: patterns = {} } = data.prompt?.context ?? {};
  return {
    format_version: FORMAT_VERSION,
    config: {
      extends: Object.fromEntries(files.slice(0, -1).map(({ name, version }) => [name, version ?? null])),
      select: (data.prompt?.select ?? []).map((rule) => ({ ...rule })),
      secrets: { policy, patterns },
    },
    presets: Object.fromEntries(projectPresets(registry).map((preset) => [preset.name, lockedPreset(preset)])),
  };
}

export function readLock(root: string): Lock | undefined {
  const path = join(root, LOCK_FILE);
  if (!statOf(path)) return undefined;
  return checked(
    validate,
    checkFormat(readData(path, LOCK_FILE), LOCK_FILE, "CONFIG_INVALID"),
    "CONFIG_INVALID",
    `${LOCK_FILE} is not valid`,
  );
}

export function writeLock(root: string, lock: Lock): void {
  writeWhole(join(root, LOCK_FILE), `${JSON.stringify(lock, canonical, 2)}\n`);
}

/** The version that a change of contract still lacks, or nothing if it has it. */
export function owedVersion(before: LockedPreset, now: LockedPreset): string | undefined {
  const major = (version: string | null) => semver.parse(version)?.major ?? 0;
  const owed = major(before.version) + 1;
  return before.contract !== now.contract && major(now.version) < owed ? `${owed}.0.0` : undefined;
}

/** The package that defines a preset, if the project only installs it and so cannot give it a new version. */
export const installedPackOf = ({ layers }: ResolvedPreset): string | undefined =>
  layers.findLast(({ adjusts }) => !adjusts)?.installed;
