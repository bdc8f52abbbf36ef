import type { ErrorCode } from "../../core/base/error.js";
import type { ResolvedPreset } from "../../prompt/presets/resolve.js";
import type { OnLoadFault } from "../packs/load-registry.js";
import type { Workspace } from "../workspace.js";
import { checkPreset, doubtsAbout } from "./check-preset.js";
import { checkSelect } from "./check-select.js";
import { driftOf } from "./drift.js";
import type { CheckFinding } from "./finding.js";
import { LOCK_FILE, lockOf, projectPresets, readLock } from "./lock.js";

const KINDS: Partial<Record<ErrorCode, string>> = {
  TEMPLATE_SYNTAX: "syntax",
  TEMPLATE_FORBIDDEN: "syntax",
  VARIABLE_UNKNOWN: "variable",
};

/** Loads a project without stopping at a fault, and finds all that is wrong with its presets. */
export async function checkProject(open: (onFault: OnLoadFault) => Promise<Workspace>, needsLock = false) {
  const findings: CheckFinding[] = [];
  const broken = new Set<ResolvedPreset>();
  const { registry, config } = await open(({ code, message }, name, partly) => {
    findings.push({ kind: KINDS[code] ?? "load", preset: name ?? null, message });
    if (partly) broken.add(partly);
  });
  const failed = new Set(findings.map(({ preset }) => preset));
  const presets = [...projectPresets(registry), ...broken];
  for (const preset of presets) {
    const parsed = !findings.some(({ kind, preset: name }) => kind === "syntax" && name === preset.name);
    findings.push(...checkPreset(preset, parsed));
  }
  const lock = readLock(config.root);
  findings.push(...checkSelect(config), ...(lock ? driftOf(lock, lockOf(registry, config), registry, failed) : []));
  if (!lock && needsLock)
    findings.push({
      kind: "lock",
      preset: null,
      message: `there is no ${LOCK_FILE}. Run "iori-prompt lock", and commit it.`,
    });

  // A fault in a template is met again by each preset that inherits it.
  const seen = new Set<string>();
  return {
    presets: presets.length,
    locked: lock !== undefined,
    findings: findings.filter(({ message }) => !seen.has(message) && seen.add(message)),
    warnings: [...new Set(presets.flatMap(doubtsAbout))],
  };
}
