import { type PromptBundle, toRequest } from "iori-prompt";
import type { Env } from "./env.js";

const TIMEOUT_MS = 120_000;
/** A Worker may have six connections. A later one would wait while its timeout runs. */
const CALLS_AT_ONCE = 6;
const RETRY = { times: 2, firstMs: 250, longestMs: 10_000 };

interface Answer {
  choices?: { message?: { content?: string | null } }[];
  content?: { type: string; text?: string }[];
}

const VENDORS = {
  openai: {
    url: "https://api.openai.com/v1/chat/completions",
    keyName: "OPENAI_API_KEY" as const,
    headers: (key: string) => ({ authorization: `Bearer ${key}` }),
    textsOf: ({ choices = [] }: Answer) => choices.map(({ message }) => message?.content ?? ""),
  },
  anthropic: {
    url: "https://api.anthropic.com/v1/messages",
    keyName: "ANTHROPIC_API_KEY" as const,
    headers: (key: string) => ({ "x-api-key": key, "anthropic-version": "2023-06-01" }),
    textsOf: ({ content = [] }: Answer) => [content.map(({ text }) => text ?? "").join("")],
  },
};

/** A reviewer's own model wins, and then a gate's stored `params.model`. The default provider's key goes to no other. */
function routeFor({ preset: gate, metadata }: PromptBundle, reviewer: string | undefined, env: Env) {
  const own = reviewer === undefined ? undefined : env.MODELS[`${gate}:${reviewer}`];
  const choice = own ?? env.MODELS[gate] ?? env.MODELS.default;
  const {
    provider = env.PROVIDER,
    model,
    url,
  } = typeof choice === "object" ? choice : { model: choice, provider: undefined, url: undefined };
  if (!Object.hasOwn(VENDORS, provider))
    throw new Error(`the provider must be openai or anthropic, and not "${provider}"`);
  const { keyName, url: vendorsUrl } = VENDORS[provider];
  const isDefault = provider === env.PROVIDER;
  const key = env[keyName] ?? (isDefault ? env.API_KEY : undefined);
  if (key === undefined) throw new Error(`the secret ${isDefault ? "API_KEY" : keyName} is not set`);
  return {
    provider,
    key,
    model: own ? model : (metadata.params?.model ?? model),
    url: url ?? (isDefault ? env.MODEL_URL : vendorsUrl),
  };
}

/** Runs each piece of work once fewer than `most` others are running. */
function limiter(most: number): <Result>(work: () => Promise<Result>) => Promise<Result> {
  const waiting: (() => void)[] = [];
  let free = most;
  return async (work) => {
    if (free-- <= 0) await new Promise<void>((resolve) => waiting.push(resolve));
    return work().finally(() => {
      free++;
      waiting.shift()?.();
    });
  };
}

/** The models, for one review: a Worker may not share a promise between requests. */
export function openModels(env: Env): (bundle: PromptBundle, reviewer?: string) => Promise<string[]> {
  const inTurn = limiter(CALLS_AT_ONCE);

  async function call(bundle: PromptBundle, samples: number, route: ReturnType<typeof routeFor>): Promise<string[]> {
    const { headers, textsOf } = VENDORS[route.provider];
    const sampled = { ...bundle, metadata: { ...bundle.metadata, params: { ...bundle.metadata.params, samples } } };
    const body = JSON.stringify(toRequest(sampled, route.provider, { model: route.model }));
    const request = { method: "POST", headers: { "content-type": "application/json", ...headers(route.key) }, body };
    for (let retry = 0; ; retry++) {
      const { response, text } = await inTurn(async () => {
        const response = await fetch(route.url, { ...request, signal: AbortSignal.timeout(TIMEOUT_MS) });
        return { response, text: await response.text() };
      });
      if (response.ok) return textsOf(JSON.parse(text) as Answer);
      const mayPass = response.status === 429 || response.status >= 500;
      if (!mayPass || retry === RETRY.times) throw new Error(`the model answered with status ${response.status}`);
      const wait = 1000 * Number(response.headers.get("retry-after")) || RETRY.firstMs * 4 ** retry;
      await new Promise((resolve) => setTimeout(resolve, Math.min(wait, RETRY.longestMs)));
    }
  }

  // A reply for each of the bundle's samples, less those whose call fails. Anthropic has no `n`, and many an endpoint of
  // OpenAI's form ignores it, so what one call does not give comes from separate ones.
  return async (bundle, reviewer) => {
    const route = routeFor(bundle, reviewer, env);
    const wanted = bundle.metadata.params?.samples ?? 1;
    const together = route.provider === "openai" ? await call(bundle, wanted, route) : [];
    const apart = await Promise.allSettled(
      Array.from({ length: wanted - together.length }, () => call(bundle, 1, route)),
    );
    const replies = [...together, ...apart.flatMap((result) => (result.status === "fulfilled" ? result.value : []))];
    if (replies.length > 0) return replies;
    throw apart.find((result) => result.status === "rejected")?.reason ?? new Error("the model gave no reply");
  };
}
