import { type DataMap, isMap } from "../../core/base/data.js";
import { IoriPromptError, lines } from "../../core/base/error.js";
import { parseJson } from "../../core/base/text.js";
import type { ReadContext } from "../../core/contracts/context.js";
import { withDefaults } from "../../core/contracts/with-defaults.js";
import { readAnyBytes } from "../../core/files/read.js";
import type { OffsetUnit, Turn } from "../../core/generated/prompt-bundle.js";
import { inputsFromText } from "../../core/schema/inputs.js";
import { selectPreset } from "../../project/config/choose-preset.js";
import type { ContextOptions } from "../../project/index.js";
import { CONTEXT_NAMES, namesWork, spelt, workOptionsIn } from "../../project/work-options.js";
import type { PromptOptions, Workspace } from "../../project/workspace.js";
import type { Build } from "../../prompt/bundle/build.js";
import type { ResolvedPreset } from "../../prompt/presets/resolve.js";
import { environmentOf, HelpWanted, readArgument, type Shell, splitPair } from "./shell.js";
import { isTerminal, readStandardBytes, readStandardInput, STANDARD_INPUT } from "./streams.js";

export interface ContextFlags extends Omit<ContextOptions, "diff" | "attach" | "ranker"> {
  diff?: string;
  attach?: string[];
  radius?: number;
}

export interface PromptFlags extends ContextFlags {
  context?: string;
  preset?: string;
  language?: string;
  extraInstruction?: string;
  input?: string[];
  inputs?: string;
  history?: string;
  offsetUnit?: OffsetUnit;
  now?: string;
  model?: string;
}

/** The options of the work, with the files that the flags name. A diff stays in bytes, for one of its files may not be UTF-8. */
export async function contextOptionsOf(flags: ContextFlags): Promise<ContextOptions> {
  const { diff, depth = flags.radius, attach = [] } = flags;
  const attachments = attach.map(async (path) =>
    path === "-" ? { name: "stdin", text: await readStandardInput() } : path,
  );
  const bytes =
    diff === "-" ? await readStandardBytes() : diff === undefined ? undefined : readAnyBytes(diff, diff, "rawDiff");
  return { ...workOptionsIn(flags), depth, diff: bytes, attach: await Promise.all(attachments) };
}

async function readBundle(path: string): Promise<ReadContext> {
  const name = path === "-" ? STANDARD_INPUT : path;
  const text = await readArgument(path, "json");
  if (text.trim() === "") {
    const hint = "Give a seed, such as a spec's ID or path, or a ContextBundle with --context or on standard input.";
    throw new IoriPromptError("USAGE", lines(`${name} is empty`, hint));
  }
  const hint = /^\s*[{[]/.test(text)
    ? undefined
    : 'A ContextBundle comes from "iori-prompt context SEED --format json".';
  const { readContext } = await import("../../core/contracts/read-context.js");
  return readContext(parseJson(text, name, hint), name);
}

/** From the seeds, else from a ContextBundle, which a preset that needs no context does not wait for. */
async function contextOf({ args, flags }: Shell<PromptFlags>, workspace: Workspace, needsContext: boolean) {
  if (namesWork(args, flags) && flags.context !== undefined)
    throw new IoriPromptError("USAGE", "give seeds, --query and --diff, or else --context, not both");
  if (namesWork(args, flags)) return withDefaults(await workspace.context(args, await contextOptionsOf(flags)));

  const idle = [...CONTEXT_NAMES, "radius", "ranker", "assist"].find(
    (name) => name in flags && name !== "attach" && name !== "secrets",
  );
  if (idle)
    throw new IoriPromptError(
      "USAGE",
      `--${spelt(idle, "-")} needs a seed: it has no effect on a ContextBundle that is already made`,
    );
  const source = flags.context ?? (needsContext ? "-" : undefined);
  if (source && flags.context === undefined && isTerminal(0)) throw new HelpWanted();
  if (source === "-" && flags.attach?.includes("-"))
    throw new IoriPromptError("USAGE", "--attach - needs a seed or --context FILE");
  const context = source ? workspace.masked(await readBundle(source), flags.secrets) : null;
  if (!flags.attach) return context;
  const { attach = [] } = await contextOptionsOf(flags);
  const attached = withDefaults({ items: await workspace.attachments(attach, flags.secrets) });
  return { ...(context ?? { ...attached, seedIds: [] }), items: [...(context?.items ?? []), ...attached.items] };
}

async function readDataArgument(file: string): Promise<unknown> {
  if (file === "-") return parseJson(await readStandardInput(), STANDARD_INPUT);
  return (await import("../../core/files/yaml.js")).readOwnData(file, file);
}

async function readInputs({
  inputs: file,
  input = [],
}: PromptFlags): Promise<{ values: DataMap; texts: Record<string, string> }> {
  const values = file ? ((await readDataArgument(file)) ?? {}) : {};
  if (!isMap(values)) throw new IoriPromptError("INPUT_INVALID", `${file} must hold a map from names to inputs`);
  const texts = input.map(async (pair) => {
    const [name, value] = splitPair(pair, "--input");
    // `@@` starts a text that begins with `@`.
    return [name, /^@(?!@)/.test(value) ? await readArgument(value.slice(1), "file") : value.replace(/^@/, "")];
  });
  return { values, texts: Object.fromEntries(await Promise.all(texts)) };
}

export async function promptOptionsOf(flags: PromptFlags, preset: ResolvedPreset): Promise<PromptOptions> {
  const { language, extraInstruction, maxTokens, offsetUnit = "codepoint", model, now } = flags;
  const { values, texts } = await readInputs(flags);
  return {
    preset,
    language,
    extraInstruction,
    inputs: { ...values, ...inputsFromText(texts, preset.inputSchema) },
    history: flags.history ? (((await readDataArgument(flags.history)) ?? []) as Turn[]) : undefined,
    params: model === undefined ? undefined : { model },
    environment: environmentOf(now),
    maxTokens,
    offsetUnit,
  };
}

/** The prompt that the arguments of `prompt` and `explain` ask for. */
export async function buildFromFlags(shell: Shell<PromptFlags>, overrides?: PromptOptions): Promise<Build> {
  const { preset: name } = shell.flags;
  const workspace = await shell.open();
  const named = name === undefined ? undefined : await workspace.preset(name);
  const { needsContext } = named ?? workspace.registry.get(selectPreset(workspace.config, undefined).name);
  const context = await contextOf(shell, workspace, needsContext);
  const preset = named ?? (await workspace.preset(undefined, context));
  return workspace.build(context, { ...(await promptOptionsOf(shell.flags, preset)), ...overrides });
}
