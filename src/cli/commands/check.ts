import { plural } from "../../base/text.js";
import { checkProject } from "../../checks/check.js";
import type { Result, Shell } from "../shell.js";

export async function check({ open }: Shell): Promise<Result> {
  const { presets, locked, findings } = await checkProject((onFault) => open({ onFault }));
  const summary = `${plural(presets, "preset")} checked${locked ? " against the lock file" : ", with no lock file"}: ${plural(findings.length, "fault")}`;
  return {
    json: { ok: findings.length === 0, presets, locked, findings },
    text: () => `${findings.map(({ kind, message }) => `${kind}: ${message}\n`).join("")}${summary}\n`,
    failed: findings.length > 0,
  };
}
