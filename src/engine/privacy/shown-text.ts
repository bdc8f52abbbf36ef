// The last step of a request: it says which secrets were masked in the result, or refuses the result.
import { groupBy } from "../../core/base/data.js";
import { IoriPromptError } from "../../core/base/error.js";
import { MASK } from "../../core/base/text.js";
import { type PlacedHazard, type Privacy, report } from "./policy.js";
import { invisibleIn, maskSecrets } from "./secrets.js";
import { scanOf, type TextFile } from "./text-file.js";

/** The part of a result that comes from one file. With no lines, it is only the file's title or the like. */
export interface ShownText {
  readonly spec: TextFile;
  readonly lines: readonly { readonly start_line?: number; readonly end_line?: number }[];
  /** All that the result says of the file. */
  readonly data: unknown;
}

/** The hazards that are in a result: by their lines, or in a title or a task, which has no lines. */
function hazardsIn(shown: readonly ShownText[], which: "secrets" | "invisible"): PlacedHazard[] {
  return [...groupBy(shown, ({ spec }) => [spec.bytes]).values()].flatMap((parts) => {
    const { spec } = parts[0] as ShownText;
    const all = which === "secrets" ? scanOf(spec).secrets : invisibleIn(scanOf(spec).text);
    if (all.length === 0) return [];
    const ranges = parts.flatMap(({ lines }) => lines);
    const inLines = all.filter(({ line }) =>
      ranges.some(({ start_line = 0, end_line = 0 }) => start_line <= line && line <= end_line),
    );
    const text = JSON.stringify(parts.map(({ data }) => data));
    const isElsewhere = which === "secrets" ? text.includes(MASK) : invisibleIn(text).length > 0;
    return (inLines.length === 0 && isElsewhere ? all : inLines).map((hazard) => ({ ...hazard, file: spec.file }));
  });
}

export function reportHazards(shown: readonly ShownText[], privacy: Privacy): void {
  report(privacy.secrets === "allow" ? [] : hazardsIn(shown, "secrets"), hazardsIn(shown, "invisible"), privacy);
}

export interface Outcome<Result> {
  readonly result: Result;
  readonly shown: readonly ShownText[];
}

/** Runs some work with its warnings and errors masked, and reports the secrets in its result. */
export async function withSecretsReported<Settings extends Privacy, Result>(
  settings: Settings,
  work: (settings: Settings) => Promise<Outcome<Result>> | Outcome<Result>,
): Promise<Result> {
  const masked = (text: string) => (settings.secrets === "allow" ? text : maskSecrets(text, settings).text);
  const warnings = new Set<string>();
  const giveWarnings = () => {
    for (const message of warnings) settings.warn(masked(message));
  };
  let outcome: Outcome<Result>;
  try {
    outcome = await work({ ...settings, warn: (message: string) => warnings.add(message) });
  } catch (error) {
    if (!(error instanceof IoriPromptError)) throw error;
    giveWarnings();
    throw Object.assign(error, { message: masked(error.message) });
  }
  giveWarnings();
  reportHazards(outcome.shown, settings);
  return outcome.result;
}

/**
 * Masks a text that may quote some files, such as a model's answer about them. A quote can lack the lines that gave a
 * secret away, so each secret of those files is also looked for by its value.
 */
export function maskQuotes(text: string, files: readonly TextFile[], privacy: Privacy): string {
  const values = files.flatMap((file) => scanOf(file).values).filter(({ length }) => length > 3);
  const known = values.reduce((rest, value) => rest.replaceAll(value, MASK), text);
  return maskSecrets(known, { ...privacy, isCode: true }).text;
}
