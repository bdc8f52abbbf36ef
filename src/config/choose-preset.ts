import { IoriPromptError, lines } from "../base/error.js";
import { globMatcher } from "../base/glob.js";
import { suggest } from "../base/near-match.js";
import type { Item, Work } from "../contracts/context.js";
import type { SelectRule } from "../generated/config.js";
import { DEFAULT_PRESET } from "../presets/built-ins.js";
import { WORK } from "../select/work.js";
import type { FoundConfig } from "./find-config.js";

/** A rule that does not name the work is for these. */
export const UNNAMED_WORK = ["spec", "task"];

/** The preset for a prompt that names none, and what decided it. */
export function selectPreset(
  { name: file, data }: FoundConfig,
  seed: Item | undefined,
  kind: Work["kind"] = "spec",
): { name: string; why: string } {
  const { select = [], default_preset } = data.prompt ?? {};
  const matches = ({ when: { work, ...ofSeed } }: SelectRule) =>
    globMatcher(work ?? UNNAMED_WORK)(kind) &&
    (seed || work) &&
    Object.entries(ofSeed).every(([key, globs]) => seed && globMatcher(globs)(seed[key as keyof typeof ofSeed]));
  const rule = select?.find(matches);
  if (rule) {
    const why = `${file}, prompt.select[${select?.indexOf(rule)}]: ${seed?.id ?? `the ${kind}`} matches ${JSON.stringify(rule.when)}`;
    return { name: rule.preset, why };
  }
  const { preset } = WORK[kind];
  if (preset) return { name: preset, why: `the default for a ${kind}` };
  return default_preset
    ? { name: default_preset, why: `${file}, prompt.default_preset` }
    : { name: DEFAULT_PRESET, why: "the default" };
}

/** An error for each place where the config chooses a preset that is not among `names`. */
export function unknownChoices({ name: file, data }: FoundConfig, names: readonly string[]): IoriPromptError[] {
  const choices = [
    ...(data.prompt?.select ?? []).map(({ preset }, index) => ({ preset, key: `select[${index}].preset` })),
    { preset: data.prompt?.default_preset ?? DEFAULT_PRESET, key: "default_preset" },
  ];
  return choices
    .filter(({ preset }) => !names.includes(preset))
    .map(
      ({ preset, key }) =>
        new IoriPromptError(
          "PRESET_NOT_FOUND",
          lines(`${file}, prompt.${key} names the unknown preset "${preset}"`, suggest(preset, names)),
        ),
    );
}
