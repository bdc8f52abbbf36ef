import type { Work } from "../../core/contracts/context.js";
import type { Config, PresetData } from "../../core/generated/config.js";
import type { Schema } from "../../core/schema/standard.js";
import type { Pack } from "./pack.js";
import type { PresetDefinition } from "./registry.js";

type Prompt = NonNullable<Config["prompt"]>;

type Rule = NonNullable<Prompt["select"]>[number];

type Plugin = PresetDefinition | readonly PresetDefinition[] | Pack;

/** Those of some texts that may match a kind of work: the kinds themselves, and globs. */
export type WorkGlob<Text extends string> = string extends Text
  ? Text
  : Text extends Work["kind"] | `${string}${"*" | "?" | "!" | "{" | "[" | "(" | "|"}${string}`
    ? Text
    : never;

/** A config whose `select` rules have these as `work`. */
export interface ConfigForWork<Text> {
  prompt?: {
    select?:
      | readonly (Omit<Rule, "when"> & { when: Omit<Rule["when"], "work"> & { work?: Text | readonly Text[] } })[]
      | null;
  };
}

/** A config in code. It has the keys of `iori_spec_config.yaml`, and may also hold presets and Standard Schemas. */
export interface UserConfig extends Omit<Config, "prompt"> {
  prompt?: Omit<Prompt, "plugins" | "presets"> & {
    plugins?: readonly (
      | NonNullable<Prompt["plugins"]>[number]
      | Plugin
      | ((options: never) => Plugin | Promise<Plugin>)
    )[];
    presets?: Record<
      string,
      Omit<PresetData, `${string}_schema`> & Partial<Record<"input_schema" | "output_schema", Schema | null>>
    >;
  };
}

/**
 * Returns its argument, typed, for `iori-prompt.config.ts`.
 *
 * @example
 * ```ts
 * export default defineConfig({ prompt: { plugins: ["./presets/security.ts"], default_preset: "acme.security" } });
 * ```
 */
export function defineConfig<Text extends string = string>(
  config: UserConfig & ConfigForWork<Text> & ConfigForWork<WorkGlob<Text>>,
): UserConfig {
  return config;
}
