import { type PromptBundle, toRequest } from "iori-prompt";
import type { Env } from "./env.js";

const TIMEOUT_MS = 120_000;

interface Answer {
  choices?: { message?: { content?: string | null } }[];
  content?: { type: string; text?: string }[];
}

const VENDORS = {
  openai: {
    headers: (key: string) => ({ authorization: `Bearer ${key}` }),
    textsOf: ({ choices = [] }: Answer) => choices.map(({ message }) => message?.content ?? ""),
  },
  anthropic: {
    headers: (key: string) => ({ "x-api-key": key, "anthropic-version": "2023-06-01" }),
    textsOf: ({ content = [] }: Answer) => [content.map(({ text }) => text ?? "").join("")],
  },
};

async function call(bundle: PromptBundle, samples: number, env: Env): Promise<string[]> {
  const { headers, textsOf } = VENDORS[env.PROVIDER];
  const { params } = bundle.metadata;
  const model = params?.model ?? env.MODELS[bundle.preset] ?? env.MODELS.default;
  const request = toRequest(
    { ...bundle, metadata: { ...bundle.metadata, params: { ...params, samples } } },
    env.PROVIDER,
    { model },
  );
  const response = await fetch(env.MODEL_URL, {
    method: "POST",
    headers: { "content-type": "application/json", ...headers(env.API_KEY) },
    body: JSON.stringify(request),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  if (!response.ok) throw new Error(`the model answered with status ${response.status}`);
  return textsOf((await response.json()) as Answer);
}

/**
 * A reply for each of the bundle's samples, less those whose call fails. Anthropic has no `n`, and many an endpoint of
 * OpenAI's form ignores it, so what one call does not give comes from separate ones.
 */
export async function repliesTo(bundle: PromptBundle, env: Env): Promise<string[]> {
  const wanted = bundle.metadata.params?.samples ?? 1;
  const together = env.PROVIDER === "openai" ? await call(bundle, wanted, env) : [];
  const apart = await Promise.allSettled(Array.from({ length: wanted - together.length }, () => call(bundle, 1, env)));
  const replies = [...together, ...apart.flatMap((result) => (result.status === "fulfilled" ? result.value : []))];
  if (replies.length > 0) return replies;
  throw apart.find((result) => result.status === "rejected")?.reason ?? new Error("the model gave no reply");
}
