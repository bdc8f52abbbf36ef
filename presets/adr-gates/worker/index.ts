import {
  buildPromptBundle,
  type ContextBundle,
  createPresetLoader,
  createRegistry,
  IoriPromptError,
  type PresetLoader,
} from "iori-prompt";
import type { Env } from "./env.js";
import { GateError, openGates } from "./gates.js";
import { review, type Submission } from "./pipeline.js";
import exported from "./presets.json" with { type: "json" };

// Parsed at start, so that a broken fallback stops the deploy.
const fallback = createRegistry(exported);
let loader: PresetLoader | undefined;

const refusal = (status: number, error: string, gate?: string) => Response.json({ error, gate }, { status });

/** Digests are compared, so that the time it takes tells nothing of the token. */
async function isAuthorized(request: Request, { ACCESS_TOKEN }: Env): Promise<boolean> {
  const digestOf = async (text: string) =>
    `${new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text)))}`;
  return (
    Boolean(ACCESS_TOKEN) &&
    (await digestOf(`${request.headers.get("authorization")}`)) === (await digestOf(`Bearer ${ACCESS_TOKEN}`))
  );
}

async function submissionOf(request: Request): Promise<(Submission & { language?: string }) | undefined> {
  const given = (await request.json().catch(() => null)) as Submission | null;
  return given && [given.title, given.context, given.options].every((part) => typeof part === "string")
    ? given
    : undefined;
}

/** It is tried before any model is paid for. While the store cannot be reached, a review goes without it. */
async function existingIn({ PROMPTS }: Env): Promise<ContextBundle | null> {
  const existing = JSON.parse((await PROMPTS.get("adr:existing").catch(() => null)) ?? "null");
  if (existing !== null) buildPromptBundle(existing, { preset: { name: "trial", userTemplate: "." } });
  return existing;
}

export default {
  async fetch(request: Request, env: Env): Promise<Response> {
    if (!(await isAuthorized(request, env))) return refusal(401, "send the access token as a bearer token");
    const submission = await submissionOf(request);
    if (!submission) return refusal(400, "POST JSON with three texts: title, context and options");

    loader ??= createPresetLoader({
      store: env.PROMPTS,
      fallback,
      ttlMs: Number(env.TTL_MS ?? 60_000),
      onWarning: console.warn,
    });
    const gates = openGates(loader, env, submission.language);
    const existing = await existingIn(env).catch((error: Error) => error);
    if (existing instanceof Error) {
      const advice = 'Write it again from "iori-prompt context FOLDER --format json", or delete it.';
      return refusal(
        500,
        `the key adr:existing holds no ContextBundle: ${existing.message}. ${advice}`,
        "adr.consistency",
      );
    }
    try {
      return Response.json({ ...(await review(submission, existing, gates)), presets: gates.used });
    } catch (error) {
      if (error instanceof GateError) return refusal(502, error.message, error.gate);
      const isCallers = error instanceof IoriPromptError && ["INPUT_INVALID", "LANGUAGE_MISSING"].includes(error.code);
      if (isCallers) return refusal(400, error.message);
      throw error;
    }
  },
};
