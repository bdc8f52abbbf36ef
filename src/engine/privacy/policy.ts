import { IoriPromptError, lines, type OnWarning } from "../../core/base/error.js";
import { expectOption } from "../../core/schema/options.js";
import type { Hazard, SecretPattern } from "./secrets.js";

export type SecretsMode = "redact" | "fail" | "allow";

/** What counts as a secret, and what to do with one. */
export interface Privacy {
  readonly secrets: SecretsMode;
  readonly secretPatterns: readonly SecretPattern[];
  readonly warn: OnWarning;
}

export type PlacedHazard = Hazard & { readonly file: string };

const MOST_TOLD = 20;

/** Warns of what was masked or, where secrets must fail, throws. */
export function report(
  secrets: readonly PlacedHazard[],
  invisible: readonly PlacedHazard[],
  { secrets: mode, warn }: Privacy,
): void {
  const places = secrets.slice(0, MOST_TOLD).map(({ file, line, kind }) => `${file}:${line} (${kind})`);
  if (secrets.length > MOST_TOLD) places.push(`and ${secrets.length - MOST_TOLD} more`);
  if (mode === "fail" && secrets.length > 0)
    throw new IoriPromptError("SECRET_FOUND", lines("a key or a password would be sent", ...places));
  if (secrets.length > 0) warn(`masked ${secrets.length > 1 ? "secrets" : "a secret"} at ${places.join(", ")}`);
  for (const { file, line, kind } of invisible.slice(0, MOST_TOLD)) {
    warn(`${file}:${line} has invisible ${kind} characters, so a model may read what you do not see`);
  }
}

/** The settings, with what an option says of secrets. */
export function withSecretsMode<Settings extends Privacy>(
  settings: Settings,
  secrets: SecretsMode | undefined,
): Settings {
  expectOption("secrets", secrets, ["redact", "fail", "allow"].includes(`${secrets}`), "redact, fail or allow");
  return secrets ? { ...settings, secrets } : settings;
}
