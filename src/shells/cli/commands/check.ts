import { plural, printable } from "../../../core/base/text.js";
import { checkProject } from "../../../project/checks/check.js";
import type { Result, Shell } from "../shell.js";

export async function check({ open, warn, flags }: Shell<{ requireLock?: boolean }>): Promise<Result> {
  const { presets, locked, findings, warnings } = await checkProject((onFault) => open({ onFault }), flags.requireLock);
  for (const warning of warnings) warn(warning);
  const summary = `${plural(presets, "preset")} checked${locked ? " against the lock file" : ", with no lock file"}: ${plural(findings.length, "fault")}`;
  return {
    json: { ok: findings.length === 0, presets, locked, findings, warnings },
    text: () => printable(`${findings.map(({ kind, message }) => `${kind}: ${message}\n`).join("")}${summary}\n`),
    failed: findings.length > 0,
  };
}
