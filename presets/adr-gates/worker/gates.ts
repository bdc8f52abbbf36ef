import {
  type BuildOptions,
  buildPromptBundle,
  type ContextBundle,
  type PresetLoader,
  type ResolvedPreset,
  validateReply,
} from "iori-prompt";
import type { Env } from "./env.js";
import { openModels } from "./model.js";

/** The model could not be reached, or its reply breaks the gate's contract. */
export class GateError extends Error {
  readonly gate: string;

  constructor(gate: string, message: string) {
    super(message);
    this.gate = gate;
  }
}

type Asking = Pick<BuildOptions, "params"> & { context?: ContextBundle; reviewer?: string };

/** The gates, for one review. */
export interface Gates {
  /** One review sees one version of each. */
  preset(gate: string): Promise<ResolvedPreset>;
  /** The replies that keep the contract. They are more than half of the samples, or this throws. */
  ask<Value>(gate: string, inputs: object, asking?: Asking): Promise<[Value, ...Value[]]>;
  /** Which version of each gate served, and from where. */
  readonly used: Record<string, { version: string | null; source: string | undefined }>;
}

export function openGates(loader: PresetLoader, env: Env, language: string | undefined): Gates {
  const presets = new Map<string, Promise<ResolvedPreset>>();
  const used: Gates["used"] = {};
  const repliesTo = openModels(env);
  const preset = (gate: string) => {
    const loading = presets.get(gate) ?? loader.get(gate);
    presets.set(gate, loading);
    return loading;
  };

  async function ask<Value>(gate: string, inputs: object, { context, params, reviewer }: Asking = {}) {
    const bundle = buildPromptBundle(context ?? null, {
      preset: await preset(gate),
      inputs: { ...inputs },
      language,
      params,
    });
    const { preset_version: version, source, output_schema: schema, params: { samples = 1 } = {} } = bundle.metadata;
    used[gate] = { version, source };
    const replies = await repliesTo(bundle, reviewer).catch((error) =>
      Promise.reject(new GateError(gate, error.message)),
    );

    const [values, faults] = [[] as Value[], [] as string[]];
    for (const reply of replies) {
      const result = schema && validateReply<Value>(bundle, reply);
      if (result?.ok) values.push(result.value);
      else if (result) faults.push(...result.faults.map(({ path, message }) => `${path} ${message}`.trim()));
      else if (reply.trim()) values.push(reply as Value);
    }
    if (values.length > samples / 2) return values as [Value, ...Value[]];
    throw new GateError(
      gate,
      [`${values.length} of ${samples} replies keep the contract`, ...new Set(faults)].join("; "),
    );
  }
  return { preset, ask, used };
}
