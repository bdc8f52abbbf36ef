// A ranker like anyone's: it has only what the `Ranker` type gives.

import type { DataMap } from "../../core/base/data.js";
import type { RankedPassage, RankedWork, Ranker } from "../../core/contracts/plugins.js";
import type { PromptBundle } from "../../core/generated/prompt-bundle.js";
import { checkSchema } from "../../core/schema/user-schema.js";
import { LEAST_SCORE, RAISED_SCORE } from "../../core/select/work.js";
import { buildPrompt } from "../../prompt/bundle/build.js";
import { toText } from "../../prompt/bundle/to-text.js";
import { builtIns } from "../../prompt/presets/built-ins.js";
import { validateReply } from "../../prompt/replies/validate-reply.js";
import { passageOutline, SNIPPET_LENGTH, subjectOf, tokensAbout } from "./outline.js";

/** A model's picks go from 1 down to the score of what is raised. The rest keep this share of their scores. */
const UNPICKED_WEIGHT = 0.5;
/** The prompt that it picks from. */
const PICK_TOKENS = 8000;

/** Takes a prompt to a model, and resolves to the text of its reply. `signal` fires when the reply is no longer wanted. */
export type Ask = (bundle: PromptBundle, options?: { signal?: AbortSignal }) => Promise<string>;

/** What makes the two prompts. A loaded project is one. */
export interface Prompter {
  prompt(
    context: null,
    options: { preset: string; inputs: Record<string, unknown>; maxTokens: number },
  ): Promise<PromptBundle>;
}

const BUILT_IN: Prompter = {
  prompt: async (_, { preset, inputs }) => buildPrompt(null, builtIns.get(preset), { inputs }, checkSchema).bundle,
};

/** A config's budget is for the prompt that the user asked for, and not for these. */
const promptOf = (prompter: Prompter, preset: string, inputs: DataMap) =>
  prompter.prompt(null, { preset, inputs, maxTokens: Number.MAX_SAFE_INTEGER });

const FAULTS = {
  no_json: "holds no JSON",
  cut_off: "is cut off",
  malformed: "is not valid JSON",
  ambiguous: "holds several answers",
  schema: "does not have the form that was asked for",
};

/** Rows get shorter until the prompt fits, and only then fewer. */
async function pickPrompt(prompter: Prompter, work: RankedWork, passages: readonly RankedPassage[]) {
  const subject = subjectOf(work);
  for (let [length, count] = [SNIPPET_LENGTH, passages.length]; ; ) {
    const inputs = { kind: work.kind, subject, outline: passageOutline(passages.slice(0, count), length) };
    const bundle = await promptOf(prompter, "default.pick", inputs);
    if (tokensAbout(toText(bundle)) <= PICK_TOKENS || count <= 10) return { bundle, count };
    if (length > 30) length = Math.floor(length * 0.9);
    else count = Math.floor(count * 0.9);
  }
}

/**
 * A ranker that asks your own model: for the words of a question, with `default.terms`, and for the passages that a
 * task or a diff needs, with `default.pick`.
 *
 * @param project - Makes the two prompts, so that its config's changes to those presets count.
 * @example
 * ```ts
 * const ranker = modelRanker((bundle) => callMyModel(toText(bundle)), project);
 * const context = await project.context([], { query: "how do I undo a release?", ranker });
 * ```
 */
export function modelRanker(ask: Ask, project: Prompter = BUILT_IN): Ranker {
  async function replyTo<Value>(bundle: PromptBundle, signal: AbortSignal): Promise<Value> {
    const result = validateReply<Value>(bundle, await ask(bundle, { signal }));
    if (result.ok) return result.value;
    throw new Error(`the reply to ${bundle.preset} ${FAULTS[result.reason]}`);
  }

  return {
    name: "assist",

    async terms({ work, languages, signal }) {
      if (work.kind !== "question") return [];
      const inputs = { question: subjectOf(work), languages };
      const bundle = await promptOf(project, "default.terms", inputs);
      return (await replyTo<{ terms: string[] }>(bundle, signal)).terms;
    },

    async score({ work, passages, signal }) {
      const scores = passages.map(({ score }) => score);
      if (work.kind === "question") return scores;
      const { bundle, count } = await pickPrompt(project, work, passages);
      const given = (await replyTo<{ picks: number[] }>(bundle, signal)).picks;
      const picks = [...new Set(given)].filter((number) => number >= 1 && number <= count);
      if (given.length === 0) return scores;
      if (picks.length === 0) throw new Error(`the reply to ${bundle.preset} has no number of the outline`);
      const least = LEAST_SCORE;
      return scores.map((score, place) => {
        const pick = picks.indexOf(place + 1);
        if (pick >= 0) return 1 - ((1 - RAISED_SCORE) * pick) / picks.length;
        // What counted before still counts, where there is room for it.
        return Math.min(score, least + (score - least) * UNPICKED_WEIGHT);
      });
    },
  };
}
