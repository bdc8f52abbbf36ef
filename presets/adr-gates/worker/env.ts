/** The Worker's bindings, variables and secrets. */
export interface Env {
  /** The presets, and under `adr:existing` a ContextBundle of the ADRs so far. */
  readonly PROMPTS: { get(key: string): Promise<string | null> };
  readonly PROVIDER: "openai" | "anthropic";
  readonly MODEL_URL: string;
  /** By gate, and a `default`. A gate's stored `params.model` wins over these. */
  readonly MODELS: Readonly<Record<string, string>>;
  readonly API_KEY: string;
  /** What callers must send as their bearer token. */
  readonly ACCESS_TOKEN: string;
  /** How long a preset is cached, in milliseconds. */
  readonly TTL_MS?: number | string;
}
