import { join } from "node:path";
import semver from "semver";
import { canonical, hashOf, own } from "../base/data.js";
import { lines } from "../base/error.js";
import { statOf } from "../files/paths.js";
import { writeWhole } from "../files/write.js";
import { readData } from "../files/yaml.js";
import { type Lock, type LockedPreset, validate } from "../generated/lock.js";
import { BUILT_IN } from "../presets/layer.js";
import type { Registry } from "../presets/registry.js";
import { layerData, type ResolvedPreset, templatesOf } from "../presets/resolve.js";
import { checkFormat, FORMAT_VERSION } from "../presets/stored.js";
import { checked } from "../schema/faults.js";
import type { Finding } from "./finding.js";
import { hashOfFunctions } from "./hash-functions.js";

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

function lockedPreset(preset: ResolvedPreset): LockedPreset {
  const { version, inputSchema, outputSchema, layers, hash } = preset;
  const packs = [...new Set(layers.flatMap(({ pack }) => pack ?? []))];
  return {
    version,
    contract: hashOf({ input_schema: inputSchema ?? null, output_schema: outputSchema ?? null }),
    wording: hashOf(wordingOf(preset)),
    ...(hash === null ? { opaque: true, packs, functions: hashOfFunctions(preset) } : {}),
  };
}

export function lockOf(registry: Registry): Lock {
  return {
    format_version: FORMAT_VERSION,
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

const RELOCK = 'If that is meant, run "iori-prompt lock".';

function changesOf(preset: string, before: LockedPreset | undefined, now: LockedPreset | undefined): Finding[] {
  const finding = (kind: string, fault: string, advice = RELOCK) => ({
    kind,
    preset,
    message: lines(`preset ${preset} ${fault}`, advice),
  });
  if (!before) return [finding("lock", `is not in ${LOCK_FILE}`)];
  if (!now) return [finding("lock", `is in ${LOCK_FILE}, and is gone from the project`)];
  const owed = owedVersion(before, now);
  const packs = ({ packs = [] }: LockedPreset) => JSON.stringify(packs, canonical);
  // A lock of an earlier release has no such hash, and another pack is reported as that.
  const hasOtherFunctions = (before.functions ?? now.functions) !== now.functions && packs(before) === packs(now);
  const findings = [
    before.contract !== now.contract &&
      finding(
        "contract",
        "changed its contract (its input or output schema)",
        owed && `Give it a new major version, ${owed}, and run "iori-prompt lock".`,
      ),
    (before.wording !== now.wording || hasOtherFunctions) && finding("wording", "changed its wording"),
    packs(before) !== packs(now) &&
      finding("lock", `holds functions, and their pack or its options changed: ${packs(before)} → ${packs(now)}`),
  ].filter((found) => found !== false);
  const versions = `${before.version} → ${now.version}`;
  return findings.length === 0 && before.version !== now.version
    ? [finding("version", `changed its version: ${versions}`)]
    : findings;
}

/** How the presets differ from the lock file. Those that are `broken` have been reported already. */
export function driftOf(before: Lock, now: Lock, broken: ReadonlySet<string | null>): Finding[] {
  const names = Object.keys({ ...before.presets, ...now.presets }).filter((name) => !broken.has(name));
  return names.sort().flatMap((name) => changesOf(name, own(before.presets, name), own(now.presets, name)));
}
