import { IoriPromptError, lines } from "../../core/base/error.js";
import { listOf } from "../../core/base/near-match.js";
import { clipped } from "../../core/base/text.js";
import type { ReadContext, WorkTask } from "../../core/contracts/context.js";
import { readContext } from "../../core/contracts/read-context.js";
import type { Diff } from "../../core/diff/diff.js";
import { faultLine } from "../../core/schema/faults.js";
import { propertiesOf } from "../../core/schema/inputs.js";
import { isAttachment } from "../../core/select/via.js";
import { REVIEW } from "../../core/select/weights.js";
import { DIFF_ID } from "../../core/select/work.js";
import { withSecretsMode } from "../../engine/privacy/policy.js";
import { buildContext, type ContextOptions } from "../../engine/queries/context/build-context.js";
import { reasonToOmit } from "../../engine/ranking/brief.js";
import { readDiff } from "../../engine/work/read-diff.js";
import { toText } from "../../prompt/bundle/to-text.js";
import { inert } from "../model/ask.js";
import type { Ask } from "../model/model-ranker.js";
import type { PromptOptions, Workspace } from "../workspace.js";
import { partsOf } from "./diff-parts.js";
import { FINDINGS_PRESET, type Findings, findingsIn, SEVERITIES } from "./findings.js";

export interface Review extends Findings {
  readonly tasks: readonly WorkTask[];
  /** How many prompts it took. */
  readonly parts: number;
  /** The changed files that no prompt had, each with the reason. */
  readonly left_out: readonly { readonly file: string; readonly why: string }[];
}

export interface ReviewOptions {
  readonly seeds: readonly string[];
  readonly context: ContextOptions;
  readonly prompt: PromptOptions;
  readonly ask: Ask;
  onPart(part: number, parts: number): void;
}

/** The model is asked once more after a reply that breaks the schema, and is told what was wrong. */
async function findingsFor(
  workspace: Workspace,
  context: ReadContext,
  { prompt, ask }: ReviewOptions,
): Promise<Findings> {
  const attempt = async (...added: string[]) => {
    const extraInstruction = [prompt.extraInstruction, ...added].filter(Boolean).join("\n\n");
    const { bundle } = await workspace.build(context, { ...prompt, extraInstruction }, { expectsCuts: true });
    const result = findingsIn(bundle, await ask(bundle));
    return {
      result,
      faults: result.ok ? [] : result.faults.slice(0, 5).map((fault) => clipped(inert(faultLine(fault)), 160)),
    };
  };
  const first = await attempt();
  const { result, faults } = first.result.ok
    ? first
    : await attempt(
        lines("Your last reply to this was refused. Reply again, with the JSON alone. Its faults:", ...first.faults),
      );
  if (result.ok) return result.value;
  throw new IoriPromptError(
    "MODEL_FAILED",
    lines("no review was had: twice, the reply did not have the form of findings", ...faults),
  );
}

/** The tokens that a diff may take, so that the specs have room too. */
async function roomForDiff(workspace: Workspace, context: ReadContext, prompt: PromptOptions & { maxTokens: number }) {
  const items = context.items.filter((item) => isAttachment(item) && item.id !== DIFF_ID);
  const bare = await workspace.build(
    { ...context, items },
    { ...prompt, maxTokens: Number.MAX_SAFE_INTEGER },
    { expectsCuts: true },
  );
  const room = Math.floor((prompt.maxTokens - (await workspace.counter())(toText(bare.texts))) * REVIEW.diffShare);
  if (room >= REVIEW.leastPart) return room;
  const least = Math.ceil(prompt.maxTokens + (REVIEW.leastPart - room) / REVIEW.diffShare);
  const headline = `a budget of ${prompt.maxTokens} tokens is too small for a review`;
  throw new IoriPromptError("BUDGET_TOO_SMALL", lines(headline, `The least that would work is ${least}.`));
}

export async function review(workspace: Workspace, given: ReviewOptions): Promise<Review> {
  const preset = await workspace.preset(given.prompt.preset ?? FINDINGS_PRESET);
  if (!("findings" in propertiesOf(preset.outputSchema ?? {}))) {
    const hint = `Give a preset that extends ${FINDINGS_PRESET}.`;
    throw new IoriPromptError("USAGE", lines(`preset ${preset.name} does not ask for findings`, hint));
  }
  const options = {
    ...given,
    prompt: {
      ...given.prompt,
      preset,
      maxTokens: given.prompt.maxTokens ?? workspace.budgetFor("diff") ?? REVIEW.tokens,
    },
  };
  const settings = await workspace.specSettings();
  const whole = readDiff(options.context, withSecretsMode(settings, options.context.secrets)) as Diff;
  const left_out = whole.files.flatMap((change) => {
    const why = reasonToOmit(change, settings.conventions);
    return why ? { file: change.file, why } : [];
  });
  const diff = { ...whole, files: whole.files.filter((change) => !reasonToOmit(change, settings.conventions)) };
  const omitted = listOf(left_out.map(({ file, why }) => `${file} (${why})`));
  if (diff.files.length === 0 && left_out.some(({ why }) => why === "not UTF-8"))
    throw new IoriPromptError("NOTHING_FOUND", `no review was had, as the diff has only ${omitted}`);
  if (left_out.length > 0) workspace.warn(`left out of the review: ${omitted}`);
  if (diff.files.length === 0) return { tasks: [], parts: 0, left_out, findings: [], stale_specs: [] };

  const contextOf = async (text: string, tasks?: readonly WorkTask[], more?: ContextOptions) =>
    readContext(
      await buildContext(options.seeds, { ...options.context, ...more, base: undefined, diff: text }, settings, {
        tasks,
      }),
    );
  const [text = ""] = partsOf(diff, Number.POSITIVE_INFINITY, () => 0);
  const ofWhole = await contextOf(text);
  const { tasks = [] } = ofWhole.work;
  const parts = partsOf(diff, await roomForDiff(workspace, ofWhole, options.prompt), await workspace.counter());
  const results: Findings[] = [];
  for (const part of parts) {
    options.onPart(results.length + 1, parts.length);
    const note =
      parts.length > 1
        ? `This is part ${results.length + 1} of ${parts.length} of the diff. The others are reviewed separately, so do not report as missing what they may have.`
        : "";
    const extraInstruction = [options.prompt.extraInstruction, note].filter(Boolean).join("\n\n");
    // A ranker that failed on the whole diff is not waited for again.
    const context =
      parts.length > 1 ? await contextOf(part, tasks, ofWhole.work.ranker ? {} : { ranker: false }) : ofWhole;
    results.push(
      await findingsFor(workspace, context, { ...options, prompt: { ...options.prompt, extraInstruction } }),
    );
  }
  const once = <Each>(all: readonly Each[]) => [...new Map(all.map((each) => [JSON.stringify(each), each])).values()];
  const placeOf = ({ severity, unverified }: Findings["findings"][number]) =>
    SEVERITIES.indexOf(severity) + (unverified ? SEVERITIES.length : 0);
  return {
    tasks,
    parts: parts.length,
    left_out,
    findings: once(results.flatMap(({ findings }) => findings)).sort((a, b) => placeOf(a) - placeOf(b)),
    stale_specs: once(results.flatMap(({ stale_specs }) => stale_specs)),
  };
}
