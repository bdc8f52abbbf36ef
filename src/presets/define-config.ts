import type { Config, PresetData } from "../generated/config.js";
import type { Schema } from "../schema/standard.js";
import type { PresetDefinition } from "./registry.js";

type Prompt = NonNullable<Config["prompt"]>;

/** A config in code. It has the keys of `iori_spec_config.yaml`, and may also hold presets and Standard Schemas. */
export interface UserConfig extends Omit<Config, "prompt"> {
  prompt?: Omit<Prompt, "plugins" | "presets"> & {
    plugins?: readonly (NonNullable<Prompt["plugins"]>[number] | PresetDefinition | readonly PresetDefinition[])[];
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
export function defineConfig(config: UserConfig): UserConfig {
  return config;
}
