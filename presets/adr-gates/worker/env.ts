export type Provider = "openai" | "anthropic";

/** A model of the default provider by its name, or any model. With no `url`, it is at its provider's own address. */
export type ModelChoice = string | { readonly provider?: Provider; readonly model: string; readonly url?: string };

/** The Worker's bindings, variables and secrets. */
export interface Env {
  /** The presets, and under `adr:existing` a ContextBundle of the ADRs so far. */
  readonly PROMPTS: { get(key: string): Promise<string | null> };
  /** The default provider, with its address and its key. */
  readonly PROVIDER: Provider;
  readonly MODEL_URL: string;
  readonly API_KEY: string;
  /** By `adr.review:ROLE` for one reviewer, by gate, and a `default`. */
  readonly MODELS: Readonly<Record<string, ModelChoice>>;
  /** For a provider that is not the default. */
  readonly OPENAI_API_KEY?: string;
  readonly ANTHROPIC_API_KEY?: string;
  /** What callers must send as their bearer token. */
  readonly ACCESS_TOKEN: string;
  /** How long a preset is cached, in milliseconds. */
  readonly TTL_MS?: number | string;
}
