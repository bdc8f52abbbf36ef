import { present } from "../../core/base/data.js";
import { IoriPromptError, lines, messageOf, onlyOnce } from "../../core/base/error.js";
import { listOf } from "../../core/base/near-match.js";
import type { ReadContext, WorkTask } from "../../core/contracts/context.js";
import { withDefaults } from "../../core/contracts/with-defaults.js";
import type { Diff, LeftOutFile } from "../../core/diff/diff.js";
import { leftOutNames, withoutLongLines } from "../../core/diff/diff.js";
import { expectOption } from "../../core/schema/options.js";
import { isAttachment } from "../../core/select/via.js";
import { DIFF_ID, DIFF_SHARE } from "../../core/select/work.js";
import { withSecretsMode } from "../../engine/privacy/policy.js";
import { buildContext, type ContextOptions } from "../../engine/queries/context/build-context.js";
import { isUnseenWork } from "../../engine/work/omissions.js";
import { readDiff } from "../../engine/work/read-diff.js";
import { toText } from "../../prompt/bundle/to-text.js";
import { defaultBudget } from "../default-budget.js";
import { askForJson, expectAsk, presetFor } from "../model/ask-for-json.js";
import { rootPathsOf } from "../model/cited-places.js";
import type { Ask } from "../model/model-ranker.js";
import { checkedOptions } from "../work-options.js";
import type { PromptOptions, Workspace } from "../workspace.js";
import { partsOf } from "./diff-parts.js";
import type { Finding, Severity, StaleSpec } from "./findings.js";
import { checkedFindings, FINDINGS_PRESET, type Findings, isAsSevere, SEVERITIES } from "./findings.js";

/** The budget of each prompt, and the least part of a diff that is worth one. */
const REVIEW = { tokens: 32_000, leastPart: 200 };

/** The result of `project.review`. */
export interface Review {
  /** Every part was reviewed, and no finding with true citations is as severe as `failOn`. */
  readonly ok: boolean;
  readonly tasks: readonly WorkTask[];
  /** How many prompts it took. */
  readonly parts: number;
  /** The changed files that no prompt had, each with the reason. */
  readonly left_out: readonly LeftOutFile[];
  /** Why a later part could not be reviewed. Its files, and those of the parts after it, are in `left_out`. */
  readonly failure?: string;
  /** The most severe first, and the unverified last. */
  readonly findings: readonly Finding[];
  readonly stale_specs: readonly StaleSpec[];
}

/** The options of `project.review`. It needs a `base` or a `diff`, and `maxTokens` is the budget of each prompt. */
export interface ReviewOptions extends ContextOptions, PromptOptions {
  /** Takes each prompt to your model. */
  ask: Ask;
  /** The tasks that the change does, or specs to add. The default is the tasks that the diff ticks or resembles. */
  seeds?: readonly string[];
  /** The least severe finding that makes `ok` false. The default is `blocker`. */
  failOn?: Severity;
  /** Is told of each part before the model is asked about it. */
  onPart?(part: number, parts: number): void;
}

const FORM = { preset: FINDINGS_PRESET, key: "findings", work: "review" };

/** The tokens that a diff may take, so that the specs have room too. */
async function roomForDiff(workspace: Workspace, context: ReadContext, prompt: PromptOptions & { maxTokens: number }) {
  const items = context.items.filter((item) => isAttachment(item) && item.id !== DIFF_ID);
  const bare = await workspace.build(
    { ...context, items },
    { ...prompt, maxTokens: Number.MAX_SAFE_INTEGER },
    { expectsCuts: true },
  );
  const instructions = (await workspace.counter())(toText(bare.texts));
  const room = Math.floor((prompt.maxTokens - instructions) * DIFF_SHARE);
  // A default budget has room for instructions of a usual length already.
  if (room >= REVIEW.leastPart) return { room, instructions: Math.max(instructions - 1000, 0) };
  const least = Math.ceil(prompt.maxTokens + (REVIEW.leastPart - room) / DIFF_SHARE);
  const headline = `a budget of ${prompt.maxTokens} tokens is too small for a review`;
  throw new IoriPromptError("BUDGET_TOO_SMALL", lines(headline, `The least that would work is ${least}.`));
}

export async function reviewChange(workspace: Workspace, given: ReviewOptions): Promise<Review> {
  const { ask, seeds = [], failOn = "blocker", onPart, ...options } = checkedOptions(given);
  expectAsk(ask);
  expectOption("failOn", failOn, SEVERITIES.includes(failOn), "blocker, major or minor");
  const preset = await presetFor(workspace, options.preset, FORM);
  const prompt = { ...options, preset, maxTokens: options.maxTokens ?? workspace.budgetFor("diff") ?? REVIEW.tokens };
  // Each part would say the same again.
  const settings = { ...(await workspace.specSettings()), warn: onlyOnce(workspace.warn) };
  const whole = readDiff(options, withSecretsMode(settings, options.secrets));
  if (!whole) throw new IoriPromptError("USAGE", "a review needs a base or a diff");
  if (whole.files.length === 0 && whole.leftOut.some(isUnseenWork))
    throw new IoriPromptError(
      "NOTHING_FOUND",
      `the review could not run, as the diff has only ${listOf(leftOutNames(whole.leftOut))}`,
    );
  const tell = (left: readonly LeftOutFile[]) =>
    left.length > 0 && workspace.warn(`left out of the review: ${listOf(leftOutNames(left))}`);
  tell(whole.leftOut);
  if (whole.files.length === 0)
    return { ok: true, tasks: [], parts: 0, left_out: whole.leftOut, findings: [], stale_specs: [] };

  const contextOf = async (diff: Diff, tasks?: readonly WorkTask[], more?: ContextOptions) =>
    withDefaults(await buildContext(seeds, { ...options, ...more, maxTokens: undefined }, settings, { diff, tasks }));
  const ofWhole = await contextOf({ ...whole, leftOut: [] });
  const { tasks = [] } = ofWhole.work;
  const [{ room, instructions }, count] = [await roomForDiff(workspace, ofWhole, prompt), await workspace.counter()];
  const fitting = withoutLongLines(
    { ...whole, leftOut: [] },
    (row) => row.length > room / 4 && count(row) > room * 0.8,
  );
  tell(fitting.leftOut);
  const parts = partsOf(fitting, room, count);
  const results: Findings[] = [];
  let failure: string | undefined;
  for (const part of parts) {
    onPart?.(results.length + 1, parts.length);
    const note =
      parts.length > 1 &&
      `This is part ${results.length + 1} of ${parts.length} of the diff. The others are reviewed separately, so do not report as missing what they may have.`;
    const extraInstruction = [prompt.extraInstruction, note].filter(Boolean).join("\n\n");
    // A ranker that failed on the whole diff is not waited for again.
    const isWhole = parts.length === 1 && fitting.files === whole.files;
    try {
      const context = isWhole ? ofWhole : await contextOf(part, tasks, ofWhole.work.ranker ? {} : { ranker: false });
      const deserved =
        (options.maxTokens ?? workspace.budgetFor("diff")) === undefined
          ? defaultBudget(context, options.history, count)
          : undefined;
      const maxTokens = Math.min(prompt.maxTokens, deserved === undefined ? prompt.maxTokens : deserved + instructions);
      const { bundle, value } = await askForJson<Findings>(
        workspace,
        context,
        { ...prompt, extraInstruction, maxTokens },
        ask,
        FORM,
      );
      results.push(checkedFindings(bundle, value, rootPathsOf(workspace.config.root)));
    } catch (error) {
      if (results.length === 0) throw error;
      failure = `part ${results.length + 1} of ${parts.length} could not be reviewed: ${messageOf(error)}`;
      break;
    }
  }
  const unreviewed = new Set(parts.slice(results.length).flatMap(({ files }) => files.map(({ file }) => file)));
  const once = <Each>(all: readonly Each[]) => [...new Map(all.map((each) => [JSON.stringify(each), each])).values()];
  const placeOf = ({ severity, unverified }: Findings["findings"][number]) =>
    SEVERITIES.indexOf(severity) + (unverified ? SEVERITIES.length : 0);
  return {
    ok:
      !failure &&
      !results.some(({ findings }) => findings.some((each) => !each.unverified && isAsSevere(failOn, each))),
    tasks,
    parts: parts.length,
    left_out: [
      ...whole.leftOut,
      ...fitting.leftOut,
      ...Array.from(unreviewed, (file) => ({ file, why: "its part failed" })),
    ],
    ...present({ failure }),
    findings: once(results.flatMap(({ findings }) => findings)).sort((a, b) => placeOf(a) - placeOf(b)),
    stale_specs: once(results.flatMap(({ stale_specs }) => stale_specs)),
  };
}
