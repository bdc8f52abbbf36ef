// All text passes through here on its way out of the tree.

import { groupBy, lazily, remember } from "../base/data.js";
import { IoriPromptError, lines } from "../base/error.js";
import { cleanText } from "../base/text.js";
import type { SecretsMode, SpecSettings } from "../graph/settings.js";
import { expectOption } from "../schema/options.js";
import { placesInFiles } from "../specs/diff.js";
import type { SpecFile } from "../specs/spec.js";
import { specFileOf } from "../specs/spec.js";
import type { Hazard } from "./secrets.js";
import { invisibleIn, MASK, maskSecrets } from "./secrets.js";

type Placed = Hazard & { readonly file: string };

const MOST_TOLD = 20;

function report(secrets: readonly Placed[], invisible: readonly Placed[], { secrets: mode, warn }: SpecSettings): void {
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
export function withSecretsMode(settings: SpecSettings, secrets: SecretsMode | undefined): SpecSettings {
  expectOption("secrets", secrets, ["redact", "fail", "allow"].includes(`${secrets}`), "redact, fail or allow");
  return secrets ? { ...settings, secrets } : settings;
}

/** An attachment or a diff, masked. A place in a diff is given as that in its file. */
export function maskText(name: string, text: string, settings: SpecSettings): string {
  const isDiff = /^@@+ -\d/m.test(text);
  // The mark of a removed line would hide a key of several lines.
  const scanned = isDiff ? text.replace(/^[-+](?!-{4}[A-Z])/gm, " ") : text;
  const masked = settings.secrets === "allow" ? { text, secrets: [] } : maskSecrets(text, name, scanned);
  const places = lazily(() => (isDiff ? placesInFiles(text) : []));
  const placed = (hazard: Hazard): Placed => ({
    file: name,
    ...hazard,
    ...places()[hazard.line - 1],
  });
  report(masked.secrets.map(placed), invisibleIn(text).map(placed), settings);
  return masked.text;
}

/** Some of a result, from one spec. With no lines, it is only the spec's title or the like. */
export interface ShownText {
  readonly spec: SpecFile;
  readonly lines: readonly { readonly start_line?: number; readonly end_line?: number }[];
  /** All that the result says of it. */
  readonly data: unknown;
}

const scans = new WeakMap<Buffer, { masked: SpecFile; secrets: Hazard[]; invisible: Hazard[] }>();

function scanOf(spec: SpecFile) {
  return remember(scans, spec.bytes, () => {
    const whole = cleanText(spec.bytes.toString());
    const { text, secrets } = maskSecrets(whole, spec.file);
    const scan = {
      masked: secrets.length > 0 ? specFileOf(spec.file, Buffer.from(text)) : spec,
      secrets,
      invisible: invisibleIn(whole),
    };
    // The masked copy answers for what was found in the file.
    scans.set(scan.masked.bytes, scan);
    return scan;
  });
}

/** The hazards that are in a result: by their lines, or in a title or a task, which has none. */
function hazardsIn(shown: readonly ShownText[], which: "secrets" | "invisible"): Placed[] {
  return [...groupBy(shown, ({ spec }) => [spec.bytes]).values()].flatMap((parts) => {
    const { spec } = parts[0] as ShownText;
    const all = scanOf(spec)[which];
    if (all.length === 0) return [];
    const ranges = parts.flatMap(({ lines: own }) => own);
    const inLines = all.filter(({ line }) =>
      ranges.some(({ start_line = 0, end_line = 0 }) => start_line <= line && line <= end_line),
    );
    const text = JSON.stringify(parts.map(({ data }) => data));
    const isElsewhere = which === "secrets" ? text.includes(MASK) : invisibleIn(text).length > 0;
    return (inLines.length === 0 && isElsewhere ? all : inLines).map((hazard) => ({ ...hazard, file: spec.file }));
  });
}

/**
 * Runs some work on the specs, and scans the few that are in its result. If any has a secret, the work runs again on a
 * masked copy, so that no piece of the value is left in a title, a trail or a term.
 */
export async function withSecretsMasked<Result>(
  settings: SpecSettings,
  work: (
    settings: SpecSettings,
  ) => Promise<{ result: Result; shown: readonly ShownText[] }> | { result: Result; shown: readonly ShownText[] },
): Promise<Result> {
  const masked = new Map<string, SpecFile>();
  const told = new Set<string>();
  const warn = (message: string) => {
    const text = settings.secrets === "allow" ? message : maskSecrets(message, "").text;
    if (!told.has(text)) settings.warn(text);
    told.add(text);
  };
  for (;;) {
    const { result, shown } = await work({ ...settings, masked, warn });
    const exposed =
      settings.secrets === "allow" ? [] : shown.filter(({ spec }) => scanOf(spec).masked.bytes !== spec.bytes);
    for (const { spec } of exposed) masked.set(spec.file, scanOf(spec).masked);
    if (exposed.length > 0) continue;
    report(settings.secrets === "allow" ? [] : hazardsIn(shown, "secrets"), hazardsIn(shown, "invisible"), settings);
    return result;
  }
}
