import { IoriPromptError, lines } from "../base/error.js";
import { globMatcher } from "../base/glob.js";
import { suggest } from "../base/near-match.js";
import type { Item } from "../contracts/context.js";
import type { SelectRule } from "../generated/config.js";
import { DEFAULT_PRESET } from "../presets/built-ins.js";
import type { FoundConfig } from "./config.js";

type SelectKey = keyof SelectRule["when"];

/** The preset for a prompt that names none, and what decided it. */
export function selectPreset({ name: file, data }: FoundConfig, seed: Item | undefined): { name: string; why: string } {
  const { select, default_preset } = data.prompt ?? {};
  const matches = ({ when }: SelectRule) =>
    seed && Object.entries(when).every(([key, globs]) => globMatcher(globs)(seed[key as SelectKey]));
  const rule = select?.find(matches);
  if (rule)
    return {
      name: rule.preset,
      why: `${file}, prompt.select[${select?.indexOf(rule)}]: ${seed?.id} matches ${JSON.stringify(rule.when)}`,
    };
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
