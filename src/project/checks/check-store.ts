// Where the presets in the files, those in a store and those of a fallback disagree.
import { canonical, isMap } from "../../core/base/data.js";
import { attempt, IoriPromptError, lines, raise } from "../../core/base/error.js";
import { listOf } from "../../core/base/near-match.js";
import { fieldsOf } from "../../prompt/presets/provenance.js";
import type { Registry } from "../../prompt/presets/registry.js";
import { type ResolvedPreset, resolveLayers } from "../../prompt/presets/resolve.js";
import { storedLayers } from "../../prompt/presets/stored.js";
import { keysOf } from "../../prompt/store/keys.js";
import { readActive, readServed, readVersion, type StoreReader } from "../../prompt/store/load-preset.js";
import type { CheckFinding } from "./finding.js";

export interface Disagreement extends CheckFinding {
  /** `store`, or the name of the export's file. */
  readonly place: string;
}

function changedFields(ours: ResolvedPreset, theirs: ResolvedPreset): string[] {
  const [a, b] = [ours, theirs].map(
    (preset) => new Map(fieldsOf(preset).map(({ key, value }) => [key, JSON.stringify(value, canonical)])),
  ) as [Map<string, string>, Map<string, string>];
  return [...new Set([...a.keys(), ...b.keys()])].filter((key) => a.get(key) !== b.get(key));
}

function differenceOf(ours: ResolvedPreset, theirs: ResolvedPreset, where: string) {
  if (ours.hash === theirs.hash) return undefined;
  if (ours.version !== theirs.version) {
    return { kind: "version", fault: `is ${theirs.version} in ${where}, and ${ours.version} in the files` };
  }
  const fields = changedFields(ours, theirs);
  const what = fields.length > 0 ? listOf(fields) : "what it inherits";
  return { kind: "text", fault: `has another text in ${where} than in the files: ${what}` };
}

const finderFor =
  (preset: string, place: string) =>
  (kind: string, fault: string, advice?: string): Disagreement => ({
    kind,
    preset,
    place,
    message: lines(`preset ${preset} ${fault}`, advice),
  });

const expected = (error: unknown) => (error instanceof IoriPromptError ? error : raise(error));

/** How a store differs from one preset of the files. `place` is `store`, or the file of a copy of one. */
export async function checkStored(
  ours: ResolvedPreset,
  store: StoreReader,
  prefix: string | undefined,
  place: string,
): Promise<Disagreement[]> {
  const { name, version } = ours;
  const [found, where] = [finderFor(name, place), place === "store" ? "the store" : place];
  const push = `Run "iori-prompt store push ${name} --activate".`;
  if ((await store.get(keysOf(name, prefix).active)) == null)
    return [found("missing", `has no active version in ${where}`, push)];
  const served = await readServed(store, name, prefix).catch(expected);
  if (served instanceof IoriPromptError) return [found("corrupt", `cannot be served from ${where}`, served.message)];

  const active = await readActive(store, name, prefix);
  // After a rollback, the version of the files is there too, and may be activated again.
  const waiting =
    version && version !== active.version ? await readVersion(store, name, version, prefix).catch(expected) : undefined;
  return [active, waiting].flatMap((theirs) => {
    const difference = theirs && !(theirs instanceof IoriPromptError) && differenceOf(ours, theirs, where);
    if (!difference) return [];
    return found(
      difference.kind,
      difference.fault,
      difference.kind === "text" ? `A version never changes: give the preset a new one. ${push}` : push,
    );
  });
}

/** How the entries of `presets --export` differ from the files, in the presets that `names` has. */
export function checkExported(
  entries: readonly unknown[],
  names: readonly string[],
  registry: Registry,
  file: string,
): Disagreement[] {
  const advice = `Run "iori-prompt presets --export ${file}".`;
  return names.flatMap((name) => {
    const found = finderFor(name, file);
    const ours = attempt(
      () => registry.get(name),
      () => {},
    );
    const entry = entries.find((each) => isMap(each) && each.name === name);
    if (!ours) return found("extra", `is in ${file}, and not in the files`, advice);
    if (!entry) return found("missing", `is not in ${file}`, advice);
    try {
      const difference = differenceOf(ours, resolveLayers(storedLayers(entry, file), raise), file);
      return difference ? found(difference.kind, difference.fault, advice) : [];
    } catch (error) {
      return found("corrupt", `cannot be served from ${file}`, expected(error).message);
    }
  });
}

/** A preset that a store serves and the files lack has no fallback. */
export function onlyStored(name: string, place: string): Disagreement {
  return finderFor(name, place)(
    "extra",
    `is active in ${place === "store" ? "the store" : place}, and is not in the files, so it has no fallback`,
  );
}
