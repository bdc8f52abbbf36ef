import { IoriPromptError, lines } from "../../core/base/error.js";
import { globMatcher } from "../../core/base/glob.js";
import { suggest } from "../../core/base/near-match.js";
import type { Item, Work } from "../../core/contracts/context.js";
import type { SelectRule } from "../../core/generated/config.js";
import { WORK } from "../../core/select/work.js";
import { DEFAULT_PRESET } from "../../prompt/presets/built-ins.js";
import { type FoundConfig, fileThat } from "./find-config.js";

/** A rule that does not name the work is for these. */
export const UNNAMED_WORK = ["spec", "task"];

/** Where a rule is written. */
export function placeOfRule({ files }: FoundConfig, rule: SelectRule): string {
  const file = files.find(({ data }) => data.prompt?.select?.includes(rule));
  return `${file?.name}, prompt.select[${file?.data.prompt?.select?.indexOf(rule)}]`;
}

const placeOfDefault = (config: FoundConfig) =>
  `${fileThat(config, (prompt) => prompt.default_preset)}, prompt.default_preset`;

/** The preset for a prompt that names none, and what decided it. */
export function selectPreset(
  config: FoundConfig,
  seed: Item | undefined,
  kind: Work["kind"] = "spec",
): { name: string; why: string } {
  const { select = [], default_preset } = config.data.prompt ?? {};
  const matches = ({ when: { work, ...ofSeed } }: SelectRule) =>
    globMatcher(work ?? UNNAMED_WORK)(kind) &&
    (seed || work) &&
    Object.entries(ofSeed).every(([key, globs]) => seed && globMatcher(globs)(seed[key as keyof typeof ofSeed]));
  const rule = select?.find(matches);
  if (rule) {
    const why = `${placeOfRule(config, rule)}: ${seed?.id ?? `the ${kind}`} matches ${JSON.stringify(rule.when)}`;
    return { name: rule.preset, why };
  }
  const { preset } = WORK[kind];
  if (preset) return { name: preset, why: `the default for a ${kind}` };
  return default_preset
    ? { name: default_preset, why: placeOfDefault(config) }
    : { name: DEFAULT_PRESET, why: "the default" };
}

/** An error for each place where the config chooses a preset that is not among `names`. */
export function unknownChoices(config: FoundConfig, names: readonly string[]): IoriPromptError[] {
  const { data } = config;
  const choices = [
    ...(data.prompt?.select ?? []).map((rule) => ({ preset: rule.preset, key: `${placeOfRule(config, rule)}.preset` })),
    { preset: data.prompt?.default_preset ?? DEFAULT_PRESET, key: placeOfDefault(config) },
  ];
  return choices
    .filter(({ preset }) => !names.includes(preset))
    .map(
      ({ preset, key }) =>
        new IoriPromptError(
          "PRESET_NOT_FOUND",
          lines(`${key} names the unknown preset "${preset}"`, suggest(preset, names)),
        ),
    );
}
