import { isMap, type JsonSchema, present, toList } from "../../core/base/data.js";
import { attempt, IoriPromptError } from "../../core/base/error.js";
import { html } from "../../core/base/html.js";
import type { ReadContext } from "../../core/contracts/context.js";
import type { PromptBundle } from "../../core/generated/prompt-bundle.js";
import { faultLine } from "../../core/schema/faults.js";
import { inputsFromText, typesOf } from "../../core/schema/inputs.js";
import { noteWarning } from "../../project/request-warnings.js";
import type { Workspace } from "../../project/workspace.js";
import { explanationOf } from "../../prompt/bundle/explanation.js";
import { toText } from "../../prompt/bundle/to-text.js";
import { inputsOf, isRequiredInput, presetValueOf } from "../../prompt/presets/input-fields.js";
import { type ResolvedPreset, trialLanguages } from "../../prompt/presets/resolve.js";
import { type Provider, toRequest } from "../../prompt/providers/to-request.js";
import { checkReply } from "../../prompt/replies/validate-reply.js";
import type { Environment } from "../../prompt/templates/environment.js";
import { traceView } from "../views/trace-page.js";
import { commandFor } from "./command.js";
import { forPage } from "./messages.js";
import type { Answer, Choices, Field, Question, Remark } from "./protocol.js";
import { viewOf } from "./view.js";

/** What a question is answered with. */
export interface Answering {
  readonly workspace: Workspace;
  readonly environment: Environment;
  /** The flags that led to this project, for the command. */
  readonly projectFlags: readonly string[];
  contextFor(choices: Choices): Promise<ReadContext | null>;
}

const asTyped = (value: unknown) => (typeof value === "string" ? value : (JSON.stringify(value) ?? ""));

function fieldOf(preset: ResolvedPreset, name: string, given: JsonSchema): Field {
  const schema = isMap(given) ? given : {};
  const types = typesOf(schema, preset.inputSchema).filter((type) => type !== "null");
  const isAll = (pattern: RegExp) => types.length > 0 && types.every((type) => pattern.test(`${type}`));
  const options = (schema.enum ? toList(schema.enum) : isAll(/boolean/) ? [true, false] : []).map(asTyped);
  return {
    name,
    description: asTyped(schema.description),
    required: isRequiredInput(preset, name),
    standing: asTyped(presetValueOf(preset, name)),
    control:
      options.length > 0 ? "choice" : isAll(/number|integer/) ? "number" : isAll(/array|object/) ? "json" : "text",
    options,
  };
}

function formOf(preset: ResolvedPreset): Answer["preset"] {
  const { name, description, params } = preset;
  const fields = Object.entries(inputsOf(preset)).map(([key, schema]) => fieldOf(preset, key, schema));
  return { name, description, languages: [...trialLanguages(preset)], model: params.model ?? "", fields };
}

function verdictOf(judge: () => Remark): Remark {
  let text = "";
  return (
    attempt(judge, ({ message }) => {
      text = message;
    }) ?? { ok: false, text }
  );
}

function requestOf(bundle: PromptBundle, { provider, model }: NonNullable<Question["request"]>): Remark {
  const options = { model: model || bundle.metadata.params?.model || "MODEL", onWarning: noteWarning };
  return { ok: true, text: JSON.stringify(toRequest(bundle, provider as Provider, options), null, 2) };
}

function replyOf({ name, outputSchema }: ResolvedPreset, reply: string): Remark {
  if (!outputSchema) return { text: `The preset ${name} has no output schema to check a reply against.` };
  const result = checkReply(name, outputSchema, reply);
  return {
    ok: result.ok,
    text: result.ok ? asTyped(JSON.stringify(result.value, null, 2)) : result.faults.map(faultLine).join("\n"),
  };
}

async function promptOf(
  question: Question,
  context: ReadContext | null,
  preset: ResolvedPreset,
  answering: Answering,
): Promise<Answer["prompt"]> {
  const { language, budget, request } = question;
  if (!/^\d{0,15}$/.test(budget))
    throw new IoriPromptError("USAGE", `the budget must be a whole number, not "${budget}"`);
  // An address may have the inputs of a preset as it once was.
  const known = inputsOf(preset);
  const inputs = Object.fromEntries(
    Object.entries(question.inputs).filter(([name, text]) => text !== "" && Object.hasOwn(known, name)),
  );
  const countTokens = await answering.workspace.counter();
  const build = await answering.workspace.build(context, {
    ...present({ language: language || undefined, maxTokens: budget ? Number(budget) : undefined }),
    ...{ preset, countTokens, inputs: inputsFromText(inputs, preset.inputSchema), environment: answering.environment },
  });
  const { bundle } = build;
  const explanation = explanationOf(build, countTokens);
  const { head, body } = viewOf(build, explanation);
  const { now } = bundle.metadata;
  return {
    head: head.markup,
    body: body.markup,
    text: toText(bundle),
    hasGuess: context?.work.tasks?.[0]?.by === "guessed",
    command: commandFor({ ...question, inputs }, [...answering.projectFlags, ...(now ? ["--now", now] : [])]),
    budget: build.maxTokens ?? explanation.tokens.total,
    request: request && verdictOf(() => requestOf(bundle, request)),
  };
}

/** The trace of what was typed, and else of the work. */
async function traceFor({ trace, seeds, query, diff, base }: Question, workspace: Workspace): Promise<Remark> {
  const targets = trace?.trim() ? [trace.trim()] : seeds;
  const change = present({ diff: diff || undefined, base: base || undefined });
  try {
    const linesAt = await workspace.lineReader();
    const viewFor = async (target?: string) =>
      traceView((await workspace.trace(target, target ? {} : change)).result, linesAt);
    const views = await Promise.all(
      targets.map(async (target) => html`${targets.length > 1 && html`<h2>${target}</h2>`}${await viewFor(target)}`),
    );
    const note =
      !diff &&
      !base &&
      html`<p class="hint">${query && "A question has no trace of its own. "}This is the whole project.</p>`;
    return { ok: true, text: html`${views.length > 0 ? views : [note, await viewFor()]}`.markup };
  } catch (error) {
    if (!(error instanceof IoriPromptError)) throw error;
    return { ok: false, text: forPage(error.message) };
  }
}

/** As much as can be made of the choices. The form of inputs comes even where the prompt cannot. */
export async function answerTo(asked: Question, answering: Answering): Promise<Omit<Answer, "warnings">> {
  // The command gives a diff as a here-document, which always ends a line.
  const question = {
    ...asked,
    diff: asked.diff.trim() && asked.diff.replace(/\n?$/, "\n"),
    query: asked.query.trim(),
    budget: asked.budget
      .normalize("NFKC")
      .trim()
      .replace(/(?<=\d)[,、 _](?=\d{3}(?!\d))/g, ""),
  };
  const errors: string[] = [];
  const note = (error: unknown) => {
    if (!(error instanceof IoriPromptError)) throw error;
    errors.push(error.message);
    return undefined;
  };
  const context = await answering.contextFor(question).catch(note);
  const preset = await answering.workspace.preset(question.preset || undefined, context).catch(note);
  const trace = question.trace === undefined ? undefined : await traceFor(question, answering.workspace);
  // While the work is unknown, so is the preset that it would choose, and the form stays as it is.
  if (!preset || (context === undefined && !question.preset)) return { errors, trace };
  const canBuild = context || (context === null && !preset.needsContext);
  const prompt = canBuild ? await promptOf(question, context, preset, answering).catch(note) : undefined;
  const { reply } = question;
  return {
    errors,
    trace,
    preset: formOf(preset),
    prompt,
    reply: reply?.trim() ? verdictOf(() => replyOf(preset, reply)) : undefined,
  };
}
