import { type DataMap, isMap } from "../../core/base/data.js";
import { IoriPromptError, lines } from "../../core/base/error.js";
import { parseJson } from "../../core/base/text.js";
import type { ReadContext } from "../../core/contracts/context.js";
import { readContext } from "../../core/contracts/read-context.js";
import type { OffsetUnit, Turn } from "../../core/generated/prompt-bundle.js";
import { inputsFromText } from "../../core/schema/inputs.js";
import { maskContext } from "../../engine/privacy/mask-context.js";
import type { SecretsMode } from "../../engine/privacy/policy.js";
import { withSecretsMode } from "../../engine/privacy/policy.js";
import type { ContextOptions } from "../../engine/queries/context/build-context.js";
import { selectPreset } from "../../project/config/choose-preset.js";
import type { PromptOptions, Workspace } from "../../project/workspace.js";
import type { Build } from "../../prompt/bundle/build.js";
import type { ResolvedPreset } from "../../prompt/presets/resolve.js";
import {
  type DiffFlags,
  diffOptionsOf,
  environmentOf,
  HelpWanted,
  readArgument,
  type Shell,
  splitPair,
} from "./shell.js";
import { isTerminal, readStandardInput, STANDARD_INPUT } from "./streams.js";

export interface ContextFlags extends DiffFlags {
  query?: string[];
  terms?: string[];
  next?: boolean;
  withCode?: boolean;
  codeMap?: boolean;
  depth?: number;
  radius?: number;
  roles?: string[];
  sections?: "all" | "schema";
  always?: string[];
  attach?: string[];
  secrets?: SecretsMode;
  maxTokens?: number;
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

/** False where the context must come from a ContextBundle. */
export const namesWork = (seeds: readonly string[], { query, diff, base, next }: ContextFlags): boolean =>
  seeds.length > 0 || query !== undefined || diff !== undefined || base !== undefined || next === true;

export async function contextOptionsOf({
  query,
  terms,
  diff,
  base,
  depth,
  radius,
  roles,
  sections,
  always,
  attach = [],
  next,
  withCode,
  codeMap,
  secrets,
}: ContextFlags) {
  const attachments = attach.map(async (path) =>
    path === "-" ? { name: "stdin", text: await readStandardInput() } : path,
  );
  return {
    query,
    terms,
    ...(await diffOptionsOf({ diff, base })),
    depth: depth ?? radius,
    roles,
    sections,
    always,
    next,
    withCode,
    codeMap,
    secrets,
    attach: await Promise.all(attachments),
  } satisfies ContextOptions;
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
  return readContext(parseJson(text, name, hint), name);
}

/** From the seeds, else from a ContextBundle, which a preset that needs no context does not wait for. */
async function contextOf({ args, flags }: Shell<PromptFlags>, workspace: Workspace, needsContext: boolean) {
  if (namesWork(args, flags) && flags.context !== undefined)
    throw new IoriPromptError("USAGE", "give seeds, --query and --diff, or else --context, not both");
  if (namesWork(args, flags)) return readContext(await workspace.context(args, await contextOptionsOf(flags)));

  const idle = (
    ["depth", "radius", "roles", "sections", "always", "withCode", "codeMap", "terms", "ranker", "assist"] as const
  ).find((name) => flags[name] !== undefined);
  if (idle)
    throw new IoriPromptError(
      "USAGE",
      `--${idle.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`)} needs a seed: it has no effect on a ContextBundle that is already made`,
    );
  const source = flags.context ?? (needsContext ? "-" : undefined);
  if (source && flags.context === undefined && isTerminal(0)) throw new HelpWanted();
  if (source === "-" && flags.attach?.includes("-"))
    throw new IoriPromptError("USAGE", "--attach - needs a seed or --context FILE");
  const context = source
    ? maskContext(await readBundle(source), withSecretsMode(workspace.privacy, flags.secrets))
    : null;
  if (!flags.attach) return context;
  const { readAttachments } = await import("../../engine/queries/context/attachments.js");
  const attached = readContext({
    items: await readAttachments(
      (await contextOptionsOf(flags)).attach,
      withSecretsMode(await workspace.specSettings(), flags.secrets),
    ),
  });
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
