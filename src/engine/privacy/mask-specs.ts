// All that is taken from the project's files passes through here on its way out.

import { groupBy, remember } from "../../core/base/data.js";
import { IoriPromptError } from "../../core/base/error.js";
import { isProse } from "../../core/base/names.js";
import { cleanText, MASK } from "../../core/base/text.js";
import { type SpecFile, specFileOf } from "../documents/spec.js";
import { type PlacedHazard, type Privacy, report } from "./policy.js";
import { type Hazard, invisibleIn, maskSecrets } from "./secrets.js";

export interface SpecPrivacy extends Privacy {
  /** Gives what is read in the place of a file: its masked copy, where it needs one. */
  readonly substitute?: (spec: SpecFile) => SpecFile;
  /** Hears of files that are sure to be shown. If one has a secret, the work ends here and starts again on a masked copy. */
  readonly willShow?: (specs: readonly SpecFile[]) => void;
}

/** Some of a result, from one spec. With no lines, it is only the spec's title or the like. */
export interface ShownText {
  readonly spec: SpecFile;
  readonly lines: readonly { readonly start_line?: number; readonly end_line?: number }[];
  /** All that the result says of it. */
  readonly data: unknown;
}

interface Scan {
  /** The patterns that it was made with. */
  readonly key: string;
  readonly masked: SpecFile;
  readonly original: SpecFile;
  readonly secrets: readonly Hazard[];
  readonly values: readonly string[];
  readonly invisible: readonly Hazard[];
}

const scans = new WeakMap<Buffer, Scan>();

/** A file is scanned once, for as long as it and the patterns are the same. */
export function scanOf(spec: SpecFile, { secretPatterns }: Privacy): Scan {
  const key = secretPatterns.map(({ kind, pattern }) => `${kind} ${pattern}`).join("\n");
  if (scans.get(spec.bytes)?.key !== key) scans.delete(spec.bytes);
  return remember(scans, spec.bytes, () => {
    const whole = cleanText(spec.bytes.toString());
    const { text, secrets, values } = maskSecrets(whole, { secretPatterns, isCode: !isProse(spec.file) });
    const masked = text === whole ? spec : specFileOf(spec.file, Buffer.from(text));
    const scan = { key, masked, original: spec, secrets, values, invisible: invisibleIn(whole) };
    // The masked copy answers for what was found in the file.
    scans.set(masked.bytes, scan);
    return scan;
  });
}

/** The file as it is on the disk, for what must not depend on whether it was masked. */
export const unmasked = (spec: SpecFile): SpecFile => scans.get(spec.bytes)?.original ?? spec;

/** The hazards that are in a result: by their lines, or in a title or a task, which has none. */
function hazardsIn(shown: readonly ShownText[], which: "secrets" | "invisible", privacy: Privacy): PlacedHazard[] {
  return [...groupBy(shown, ({ spec }) => [spec.bytes]).values()].flatMap((parts) => {
    const { spec } = parts[0] as ShownText;
    const all = scanOf(spec, privacy)[which];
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

class StartAgain extends Error {}

interface Outcome<Result> {
  readonly result: Result;
  readonly shown: readonly ShownText[];
}

/**
 * Runs some work on the files, and scans the few that are in its result. If any has a secret, the work runs again on a
 * masked copy, so that no piece of the value is left in a title, a term or a warning. An error may quote any file, so
 * after one it runs again with all of them masked. To scan each file that is parsed would cost every run more than this costs a few.
 */
export async function withSecretsMasked<Settings extends SpecPrivacy, Result>(
  settings: Settings,
  work: (settings: Settings) => Promise<Outcome<Result>> | Outcome<Result>,
): Promise<Result> {
  const isAllowed = settings.secrets === "allow";
  const maskedText = (text: string) => (isAllowed ? text : maskSecrets(text, settings).text);
  const maskedCopy = (spec: SpecFile) => scanOf(spec, settings).masked;
  const exposed = new Set<string>();
  let masksAll = false;
  // All that is parsed hangs on a file's bytes, so with the same ones a second run parses only what it has masked.
  const read = new Map<string, SpecFile>();
  const substitute = (given: SpecFile) => {
    const spec = remember(read, given.file, () => given);
    return masksAll || exposed.has(spec.file) ? maskedCopy(spec) : spec;
  };
  /** True if some of these have yet to be masked. */
  const expose = (specs: readonly SpecFile[]) => {
    const bare = isAllowed ? [] : specs.filter((spec) => maskedCopy(spec).bytes !== spec.bytes);
    for (const { file } of bare) exposed.add(file);
    return bare.length > 0;
  };
  const willShow = (specs: readonly SpecFile[]) => {
    if (expose(specs)) throw new StartAgain();
  };
  for (;;) {
    const warnings = new Set<string>();
    const tell = () => {
      for (const message of warnings) settings.warn(maskedText(message));
    };
    let outcome: Outcome<Result>;
    try {
      outcome = await work({ ...settings, substitute, willShow, warn: (message: string) => warnings.add(message) });
    } catch (error) {
      if (error instanceof StartAgain) continue;
      if (!(error instanceof IoriPromptError)) throw error;
      if (!isAllowed && !masksAll) {
        masksAll = true;
        continue;
      }
      tell();
      throw Object.assign(error, { message: maskedText(error.message) });
    }
    const { result, shown } = outcome;
    if (expose(shown.map(({ spec }) => spec))) continue;
    tell();
    report(isAllowed ? [] : hazardsIn(shown, "secrets", settings), hazardsIn(shown, "invisible", settings), settings);
    return result;
  }
}

/**
 * Masks a text that may quote some files, such as a model's answer about them. A quote can lack the lines that gave a
 * secret away, so each secret of those files is also looked for by its value.
 */
export function maskQuotes(text: string, files: readonly SpecFile[], privacy: Privacy): string {
  const values = files.flatMap((file) => scanOf(file, privacy).values).filter(({ length }) => length > 3);
  const known = values.reduce((rest, value) => rest.replaceAll(value, MASK), text);
  return maskSecrets(known, { ...privacy, isCode: true }).text;
}
