// How a project differs from its lock file.

import { structuredPatch } from "diff";
import { canonical, own } from "../../core/base/data.js";
import { lines } from "../../core/base/error.js";
import type { Lock, LockedPreset } from "../../core/generated/lock.js";
import type { Registry } from "../../prompt/presets/registry.js";
import type { CheckFinding } from "./finding.js";
import { installedPackOf, LOCK_FILE, owedVersion } from "./lock.js";

const RELOCK = 'If that is meant, run "iori-prompt lock".';

type Parts = Readonly<Record<string, unknown>>;

/** A diff of each part that has changed. An older lock has no parts to show. */
function shownChanges(before: Parts | undefined, now: Parts = {}): string[] {
  const textOf = (value: unknown) =>
    value == null
      ? ""
      : `${typeof value === "string" ? value.replace(/\n$/, "") : JSON.stringify(value, canonical, 2)}\n`;
  return Object.keys(before ? { ...before, ...now } : {}).flatMap((key) => {
    const { hunks } = structuredPatch("", "", textOf(own(before, key)), textOf(own(now, key)), "", "", { context: 2 });
    const rows = hunks.flatMap((hunk, place) => [...(place > 0 ? ["…"] : []), ...hunk.lines]);
    return rows.length > 0 ? [`${key}:`, ...rows.map((row) => `  ${row}`)] : [];
  });
}

function changesOf(
  preset: string,
  before: LockedPreset | undefined,
  now: LockedPreset | undefined,
  pack: string | undefined,
): CheckFinding[] {
  const finding = (kind: string, fault: string, shown: readonly string[] = [], advice = RELOCK) => ({
    kind,
    preset,
    message: lines(`preset ${preset} ${fault}`, ...shown, advice),
  });
  if (!before) return [finding("lock", `is not in ${LOCK_FILE}`)];
  if (!now) return [finding("lock", `is in ${LOCK_FILE}, and is gone from the project`)];
  const owed = owedVersion(before, now);
  const adviceOnContract = pack
    ? `It comes from ${pack}. See that your programs still fit it, and run "iori-prompt lock".`
    : owed && `Give it a new major version, ${owed}, and run "iori-prompt lock".`;
  const packs = ({ packs = [] }: LockedPreset) => JSON.stringify(packs, canonical);
  // A lock of an earlier release has no such hashes, and another pack is reported as that.
  const differs = (hash: "functions" | "hooks") =>
    (before[hash] ?? now[hash]) !== now[hash] && packs(before) === packs(now);
  const wording = shownChanges(before.templates, now.templates);
  const ofHelper =
    before.templates && wording.length === 0
      ? ["Its functions give other text, so something that they use has changed."]
      : [];
  const findings = [
    before.contract !== now.contract &&
      finding(
        "contract",
        "changed its contract (its input or output schema)",
        shownChanges(before.schemas, now.schemas),
        adviceOnContract,
      ),
    (before.wording !== now.wording || differs("functions") || differs("hooks")) &&
      finding("wording", "changed its wording", [...wording, ...ofHelper]),
    packs(before) !== packs(now) &&
      finding(
        "lock",
        `holds functions, and their pack or its options changed: ${packs(before)} → ${packs(now)}`,
        before.wording === now.wording ? wording : [],
      ),
  ].filter((found) => found !== false);
  const versions = `${before.version} → ${now.version}`;
  return findings.length === 0 && before.version !== now.version
    ? [finding("version", `changed its version: ${versions}`)]
    : findings;
}

/** The presets that are `broken` have been reported already. */
export function driftOf(
  before: Lock,
  now: Lock,
  registry: Registry,
  broken: ReadonlySet<string | null>,
): CheckFinding[] {
  const names = Object.keys({ ...before.presets, ...now.presets }).filter((name) => !broken.has(name));
  const ofConfig = shownChanges(before.config && { ...before.config }, { ...now.config });
  return [
    ...names.sort().flatMap((name) => {
      const preset = own(now.presets, name);
      return changesOf(name, own(before.presets, name), preset, preset && installedPackOf(registry.get(name)));
    }),
    ...(ofConfig.length > 0
      ? [{ kind: "config", preset: null, message: lines("the config changed", ...ofConfig, RELOCK) }]
      : []),
  ];
}
